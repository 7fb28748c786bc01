"""Versions that share one address, chosen by `Accept-Language` or by a cookie.

A variant is named like `Cookie: fr`. It is first tried on a page that is known in another language.
If that comes back in the variant's language, every unmarked address is asked for in it too.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from bitext.store.frontier import Entry, Rank

HEADER, COOKIE = "Accept-Language: ", "Cookie: "

_TRIALS = 3
_MISSES_IN_A_ROW = 50
_HEADER_TAGS = {"zh-Hans": "zh-CN,zh;q=0.9", "zh-Hant": "zh-TW,zh;q=0.9", "no": "nb,no;q=0.9"}


def language_of_variant(variant: str) -> str:
    return variant.partition(": ")[2]


def headers_for(variant: str) -> dict[str, str]:
    language = language_of_variant(variant)
    if not variant.startswith(HEADER):
        return {}
    return {"Accept-Language": _HEADER_TAGS.get(language, language)}


def in_variant(entry: Entry, variant: str, rank: Rank = Rank.TWIN) -> Entry:
    return Entry(entry.url, variant, "", rank, entry.depth, stem=entry.stem)


@dataclass
class Variants:
    active: dict[str, int] = field(default_factory=dict)  # with the misses in a row of each
    trials: dict[str, int] = field(default_factory=dict)
    switches: dict[str, str] = field(default_factory=dict)  # the address that sets each cookie
    redirecting: list[str] = field(default_factory=list)  # variants whose switch is no page
    samples: dict[str, str] = field(default_factory=dict)  # an unmarked page, by its language

    def _serves(self, language: str) -> bool:
        return language in map(language_of_variant, self.active)

    def _try(self, entry: Entry, variant: str, most: int = _TRIALS) -> Iterator[Entry]:
        if self.trials.get(variant, 0) < most and not self._serves(language_of_variant(variant)):
            self.trials[variant] = self.trials.get(variant, 0) + 1
            yield in_variant(entry, variant, Rank.START)

    def after_page(
        self, entry: Entry, language: str, others: Sequence[str], *, varies: bool
    ) -> Iterator[Entry]:
        """What to ask for after a plain request gave a page in `language`, and not in `others`."""
        if language and not entry.claim:
            self.samples.setdefault(language, entry.url)
        for other in others:
            if language:
                yield from self._try(entry, HEADER + other, _TRIALS if varies else 1)
            if language and not entry.claim and COOKIE + other in self.switches:
                yield from self._try(entry, COOKIE + other)
        yield from self.versions(entry, others)

    def versions(self, entry: Entry, languages: Sequence[str]) -> Iterator[Entry]:
        for variant, misses in self.active.items():
            if misses < _MISSES_IN_A_ROW and language_of_variant(variant) in languages:
                yield in_variant(entry, variant)

    def after_switch(self, entry: Entry, *, redirects: bool) -> Iterator[Entry]:
        """What to try after a link to a language has set cookies."""
        variant = COOKIE + entry.claim
        if variant not in self.switches:
            self.switches[variant] = entry.url
            self.redirecting += [variant] * redirects
            others = [url for language, url in self.samples.items() if language != entry.claim]
            for url in others[:1]:
                yield from self._try(Entry(url), variant)

    def is_spent_switch(self, entry: Entry) -> bool:
        """Whether this only sets a cookie that is known to work, as `/setlang?next=...` does."""
        variant = COOKIE + entry.claim
        return (
            variant in self.active
            and variant in self.redirecting
            and entry.url.partition("?")[0] == self.switches[variant].partition("?")[0]
        )

    def observe(self, variant: str, *, hit: bool) -> bool:
        """Note whether a variant gave its language. True if that shows for the first time."""
        is_new = hit and variant not in self.active
        if hit or variant in self.active:
            self.active[variant] = 0 if hit else self.active[variant] + 1
        return is_new
