"""What a few pages of a site show: STRAND's anchor and length tests (Resnik and Smith 2003)."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

from bitext.identify import could_be, identify
from bitext.records import Page
from miner.markers import language_of_link, neutral_address

_LEAST_TEXT = 60  # bytes of running text; less says nothing about a page's language
ENOUGH_ALONE = 300  # for a page with no twin; notices and soft errors are shorter
_WIDEST_RATIO = 2.5  # of twins' lengths, in characters or in bytes
_BLOCKS_IDENTIFIED = 40
_SIZEABLE_SHARE = 0.3


def wanted_language(language: str, languages: Sequence[str]) -> str:
    order = sorted(languages, key=lambda code: code != language)
    return next((code for code in order if language and could_be(language, code)), "")


def running_text(page: Page) -> list[str]:
    blocks = (block for block in page.blocks if not block.navigation and not block.code)
    return [block.text for block in blocks if block.tag != "title"]


@dataclass(frozen=True)
class Sighting:
    """What is kept of a page."""

    url: str
    language: str  # empty unless the page has enough text in a wanted language
    characters: int
    size: int
    text_hash: int
    stem: str
    twins: frozenset[str]  # the addresses that it links to by hreflang or by a language's name
    is_mixed: bool  # it has sizeable parts in two of the languages

    @classmethod
    def of(cls, page: Page, languages: tuple[str, ...]) -> "Sighting":
        texts = running_text(page)
        size = sum(len(text.encode(errors="replace")) for text in texts)
        return cls(
            page.url,
            wanted_language(page.language, languages) if size >= _LEAST_TEXT else "",
            sum(map(len, texts)),
            size,
            hash(tuple(texts)),
            neutral_address(page.url, languages, initials=True),
            frozenset(link.url for link in page.links if language_of_link(link, languages)),
            _is_mixed(texts, languages),
        )

    def is_twin_of(self, other: "Sighting") -> bool:
        return self.stem == other.stem or other.url in self.twins or self.url in other.twins

    def is_as_long_as(self, other: "Sighting") -> bool:
        lengths = (self.characters, other.characters), (self.size, other.size)
        return any(max(pair) <= _WIDEST_RATIO * min(pair) for pair in lengths)


def _is_mixed(texts: list[str], languages: tuple[str, ...]) -> bool:
    sizes: dict[str, list[int]] = defaultdict(list)
    for text in texts[:: len(texts) // _BLOCKS_IDENTIFIED // 2 * 2 + 1]:  # odd, as they alternate
        sizes[wanted_language(identify(text), languages)].append(len(text.encode(errors="replace")))
    least = max(ENOUGH_ALONE / 2, _SIZEABLE_SHARE * sum(map(sum, sizes.values())))
    # A single block in another language is a quotation.
    return sum(len(own) > 1 and sum(own) >= least for code, own in sizes.items() if code) > 1


@dataclass(frozen=True)
class Verdict:
    score: float
    evidence: str
    translations: int = 0


def judge(sightings: Sequence[Sighting]) -> Verdict:
    """Links and names only propose: a site counts as bilingual once its text has shown it."""
    readable = [sighting for sighting in sightings if sighting.language]
    twins = [(one, other) for one, other in combinations(readable, 2) if one.is_twin_of(other)]
    crossing = [(one, other) for one, other in twins if one.language != other.language]
    # One short text at the twins of several different pages is a notice, such as a soft 404.
    partners: dict[int, set[int]] = defaultdict(set)
    for one, other in crossing:
        partners[one.text_hash].add(other.text_hash)
        partners[other.text_hash].add(one.text_hash)
    notices = {text for text, others in partners.items() if len(others) > 1}
    readable = [one for one in readable if one.text_hash not in notices or one.size >= ENOUGH_ALONE]
    good = [
        (one, other)
        for one, other in crossing
        if one.is_as_long_as(other) and one in readable and other in readable
    ]
    if good:
        one, other = good[0]
        count = len({min(one.stem, other.stem) for one, other in good})
        example = f"{one.url} ({one.language}) and {other.url} ({other.language})"
        return Verdict(min(1.0, 0.7 + 0.1 * count), f"translated pages: {example}", count)
    if mixed := [sighting for sighting in sightings if sighting.is_mixed]:
        return Verdict(0.7, f"two languages on one page: {mixed[0].url}")
    long = {one.language: one.url for one in readable if one.size >= ENOUGH_ALONE}
    if len(long) > 1:
        examples = " and ".join(f"{url} ({language})" for language, url in long.items())
        return Verdict(0.6, f"pages in two languages, no twins seen: {examples}")
    if crossing:
        return Verdict(0.0, "the other language has only short notices")
    if any(one.url != other.url for one, other in twins):
        return Verdict(0.0, "the other versions are untranslated copies")
    return Verdict(0.0, "only one of the languages" if readable else "none of the languages")
