"""Steering by language: which addresses come first, which are left, and when to give a site up.

An address that names an unwanted language is only doubted, since `/it/` may be a department and
`/ca/` a country. A few such pages are fetched last of all, and what they hold decides for the rest.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache

from bitext.identify import can_identify, could_be, language_shares
from bitext.languages import language_name
from bitext.records import Page
from bitext.store.frontier import Entry, Frontier, Rank
from miner.crawl.traps import REPEAT, hash_of
from miner.markers import languages_in_url, neutral_address

UNWANTED = "in a language that was not asked for"

_NAMED, _LINKED = "names ", "linked from "
_COPIES_TO_DECIDE = 3
_LINKED_PAGES_TO_DECIDE = 30
_HINTED_SAMPLE = 10  # times the usual sample, where there is any sign of a second language
_CLAIMS_TO_TRY = 50
_SIZEABLE_SHARE = 0.25


_languages_in_part = lru_cache(maxsize=20_000)(languages_in_url)


def _languages_in(url: str) -> list[str]:
    """The languages that an address names. Folders and file names repeat, so they are cached."""
    if "?" in url:
        return languages_in_url(url)
    folder, _, name = url.rpartition("/")
    return _languages_in_part(f"{folder}/") + _languages_in_part(f"/{name}")


@dataclass
class Tally:
    """What the pages of a site have turned out to be."""

    pages: dict[str, int] = field(default_factory=dict)  # by language
    found: list[str] = field(default_factory=list)  # wanted languages
    against: dict[str, int] = field(default_factory=dict)  # by doubt: pages that bore it out
    settled: list[str] = field(default_factory=list)  # doubts that hold
    lifted: list[str] = field(default_factory=list)  # doubts that proved wrong


class Steering:
    def __init__(self, languages: Sequence[str], tally: Tally, frontier: Frontier) -> None:
        self._languages = tuple(languages)
        self._tally = tally
        self._frontier = frontier
        self._wanted: dict[str, str] = {"": ""}

    def wanted(self, language: str) -> str:
        """The language that was asked for which this one can pass for; else empty."""
        if language not in self._wanted:
            order = sorted(self._languages, key=lambda code: code != language)
            self._wanted[language] = next((code for code in order if could_be(language, code)), "")
        return self._wanted[language]

    def stem(self, url: str, claim: str = "") -> int:
        languages = (
            self._languages if self.wanted(claim) or not claim else (*self._languages, claim)
        )
        return hash_of(neutral_address(url, languages, initials=True).encode(errors="replace"))

    def entry(self, url: str, depth: int, linked_as: str = "", doubt: str = "") -> Entry:
        """Rank an address. Its link names a language (`linked_as`), and its page casts `doubt`."""
        named = [linked_as] * bool(linked_as) + _languages_in(url)
        claim = next(filter(None, map(self.wanted, named)), "")
        if named and not claim and _NAMED + named[0] not in self._tally.lifted:
            return Entry(url, "", "", Rank.DOUBTFUL, depth, named[0], _NAMED + named[0])
        stem = self.stem(url)
        if doubt == REPEAT or (doubt and not claim):
            return Entry(url, "", "", Rank.DOUBTFUL, depth, claim, doubt, stem)
        is_twin = self.wanted(linked_as) or (self._tally.pages and self._frontier.has_page(stem))
        return Entry(url, "", "", Rank.TWIN if is_twin else Rank.PLAIN, depth, claim, "", stem)

    def doubt_cast_by(self, page: Page) -> str:
        return _LINKED + page.language if page.language and not self.wanted(page.language) else ""

    def observe(self, entry: Entry, page: Page) -> None:
        """Learn from a page, before it is marked as fetched."""
        tally, wanted = self._tally, self.wanted(page.language)
        tally.pages[page.language] = tally.pages.get(page.language, 0) + 1
        found = [wanted]
        if len(tally.found) < 2:  # a page may hold both languages
            shares = language_shares(page.text).items()
            found += [self.wanted(code) for code, share in shares if share >= _SIZEABLE_SHARE]
        new = sorted(set(found) - {"", *tally.found})
        tally.found += new
        if entry.doubt.startswith(_NAMED) and wanted in new:
            tally.lifted.append(entry.doubt)
            self._frontier.lift(entry.doubt)
        elif entry.doubt.startswith(_NAMED) and page.language:
            self._test_marker(entry, page)
        elif entry.doubt.startswith(_LINKED) and page.language:
            self._count(entry.doubt, not wanted, _LINKED_PAGES_TO_DECIDE)
        if entry.stem:
            self._frontier.promote_twins(entry.stem)

    def observe_missing(self, entry: Entry) -> None:
        if entry.doubt.startswith(_NAMED):
            self._count(entry.doubt, True, _COPIES_TO_DECIDE)

    def _test_marker(self, entry: Entry, page: Page) -> None:
        """A marker is what it seems if a page is in its language, or all are mere copies."""
        if could_be(page.language, entry.claim):
            self._tally.settled.append(entry.doubt)
            return
        is_copy = page.language in self._frontier.languages_at(self.stem(entry.url, entry.claim))
        self._count(entry.doubt, is_copy or not self.wanted(page.language), _COPIES_TO_DECIDE)

    def _count(self, doubt: str, borne_out: bool, enough: int) -> None:
        """One useful page outweighs as many useless ones as would settle the doubt."""
        score = self._tally.against.get(doubt, 0) + (1 if borne_out else -enough)
        self._tally.against[doubt] = score
        if score >= enough:
            self._tally.settled.append(doubt)

    def reason_to_give_up(self, sample: int) -> str:
        """After each `sample` pages with no second language, try its likeliest places or stop."""
        tally = self._tally
        seen = sum(count for language, count in tally.pages.items() if language)
        missing = [
            code for code in self._languages if can_identify(code) and code not in tally.found
        ]
        if not sample or not seen or seen % sample or len(self._languages) - len(missing) > 1:
            return ""
        hinted = False
        for claim, doubt in self._frontier.claims():
            if claim in missing or (doubt.startswith(_NAMED) and doubt not in tally.settled):
                size = _CLAIMS_TO_TRY if claim in missing else _COPIES_TO_DECIDE
                self._frontier.promote_sample(claim, size)
                hinted |= claim in missing or doubt not in tally.against
        # One odd page in a hundred is the identifier's error, not a sign of translation.
        hinted |= sum(n > seen / 100 for language, n in tally.pages.items() if language) > 1
        if hinted and seen < _HINTED_SAMPLE * sample:
            return ""
        names = " or ".join(map(language_name, missing))
        return f"given up: no {names} in a sample of {seen:,} pages"
