"""What a site says about its text: robots.txt, robots tags, text-mining reservations, licences.

Follows RFC 9309, the W3C's TDM Reservation Protocol, and the drafts behind `Content-Usage` and
`Content-Signal`. Header names are in lower case, and a repeated header has a value on each line.
"""

import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress

import orjson
from protego import Protego

from bitext.records import Page
from miner.link_header import header_links

AGENT = "twinmine"
RESERVED = "text mining is reserved"

_ROBOTS_BYTES = 2**20
_MOST_TDM_RULES = 1_000
_TRAINING = re.compile(r"\b(?:train-ai|ai-train)\s*=\s*(y|n)", re.IGNORECASE)
_USAGE_FIELDS = ("content-usage", "content-signal")
_DIRECTIVES_WITH_VALUES = ("max-", "unavailable_after")


class HostTerms:
    """A host's robots.txt and `/.well-known/tdmrep.json`."""

    def __init__(self, robots_txt: bytes = b"", tdmrep_json: bytes = b"") -> None:
        lines = list(_fields(robots_txt))
        ours = _our_group(lines)
        self.sitemaps = [value for field, value in lines if field == "sitemap"]
        self.licence = next((value for field, value in lines if field == "license"), "")
        self._access = _rules(ours) if ours else None
        delay = self._access.crawl_delay(AGENT) if self._access else None
        self.crawl_delay = delay if delay and delay > 0 else 0.0
        usage = list(_usage_rules(ours))
        self._training = _rules(usage) if usage else None
        self._tdm_rules = _tdm_rules(tdmrep_json)

    def allows(self, url: str) -> bool:
        return self._access is None or bool(self._access.can_fetch(url, AGENT))

    def forbids_training(self, url: str) -> bool:
        return self._training is not None and not self._training.can_fetch(url, AGENT)

    def reserves(self, url: str) -> bool:
        """What the first matching TDM rule says."""
        matches = (said for place, said in self._tdm_rules if not place.can_fetch(url, AGENT))
        return next(matches, False)


def _fields(robots_txt: bytes) -> Iterator[tuple[str, str]]:
    for line in robots_txt[:_ROBOTS_BYTES].decode("utf-8-sig", "replace").splitlines():
        field, colon, value = line.partition("#")[0].partition(":")
        if colon:
            yield field.strip().lower(), value.strip()


def _our_group(lines: Iterable[tuple[str, str]]) -> list[tuple[str, str]]:
    """The lines for our product token, or else for `*`. Protego would take a prefix for a match."""
    groups: dict[str, list[tuple[str, str]]] = {"*": []}
    agents, naming = {"*"}, False
    for field, value in lines:
        if field.replace("-", "").replace(" ", "") == "useragent":
            agents = agents if naming else set()
            naming = True
            if (token := re.split(r"[/\s]", value.lower())[0]) in ("*", AGENT):
                agents.add(token)
                groups.setdefault(token, [])
        elif field not in ("sitemap", "license"):
            naming = False
            for agent in agents:
                groups[agent].append((field, value))
    return groups.get(AGENT, groups["*"])


def _rules(lines: Iterable[tuple[str, str]]) -> Protego:
    return Protego.parse("\n".join(["user-agent: *", *map(": ".join, lines)]))


def _usage_rules(lines: Iterable[tuple[str, str]]) -> Iterator[tuple[str, str]]:
    """Preferences about training, as access rules: their paths match in the same way."""
    for field, value in lines:
        if field in _USAGE_FIELDS and (said := _TRAINING.search(value)):
            path = value.split()[0] if value.startswith("/") else "/"
            yield "allow" if said[1].lower() == "y" else "disallow", path


def _tdm_rules(tdmrep_json: bytes) -> list[tuple[Protego, bool]]:
    rules = []
    with suppress(ValueError):
        rules = orjson.loads(tdmrep_json.decode("utf-8-sig"))
    return [
        (_rules([("disallow", rule["location"])]), rule.get("tdm-reservation") in (1, "1"))
        for rule in (rules[:_MOST_TDM_RULES] if isinstance(rules, list) else [])
        if isinstance(rule, dict) and isinstance(rule.get("location"), str)
    ]


NO_TERMS = HostTerms()


def _directives(page: Page, headers: Mapping[str, str]) -> set[str]:
    """The robots directives that are meant for everybody, or for us."""
    lines = [page.meta.get("robots", ""), page.meta.get(AGENT, "")]
    found: set[str] = set()
    for line in filter(None, lines + headers.get("x-robots-tag", "").split("\n")):
        agent = AGENT
        for item in line.lower().split(","):
            name, colon, rest = item.strip().partition(":")
            if name.startswith(_DIRECTIVES_WITH_VALUES):
                continue
            if colon and " " not in name:
                agent, item = name, rest
            if agent in (AGENT, "*"):
                found.update(item.split())
    return found


def may_follow(page: Page, headers: Mapping[str, str]) -> bool:
    return not _directives(page, headers) & {"nofollow", "none"}


def refusal(
    page: Page, headers: Mapping[str, str], terms: HostTerms = NO_TERMS, research: bool = False
) -> str:
    """Why the page must be kept out; empty if it may be used.

    `research` is for bodies that the law exempts from text-mining reservations.
    """
    if tags := _directives(page, headers) & {"noindex", "none", "noai"}:
        return f"robots tag: {min(tags)}"
    if research:
        return ""
    said = page.meta.get("tdm-reservation") or headers.get("tdm-reservation", "").strip()
    if said == "1" or (said != "0" and terms.reserves(page.url)):
        return RESERVED
    usage = _TRAINING.findall(" ".join(headers.get(field, "") for field in _USAGE_FIELDS).lower())
    return RESERVED if "n" in usage or terms.forbids_training(page.url) else ""


def licence_of(page: Page, headers: Mapping[str, str], terms: HostTerms = NO_TERMS) -> str:
    """The address of the page's licence; empty if unknown, which does not mean open."""
    linked = (
        url
        for url, parameters in header_links(page.url, headers.get("link", ""))
        if "license" in parameters.get("rel", "")
    )
    return page.licence or next(linked, terms.licence)
