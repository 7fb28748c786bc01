"""The corpus in a store: its pairs after thresholds, filters and reviews, each of them once."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import orjson

from bitext.corpus import DEFAULT_MIN_SCORE, LOW_SCORE, LOWEST_SCORE, MOST_SOURCES, CorpusPair
from bitext.errors import TwinmineError
from bitext.languages import LanguagePair
from bitext.licences import licence_matches
from bitext.records import PagePair
from bitext.store.database import Store
from bitext.store.page_pairs import mined_languages, read_page_pairs
from bitext.store.reviews import JOIN_REVIEW, edited_texts
from bitext.store.sentence_pairs import PAIR_COLUMNS, orientations, pair_of_row
from bitext.store.sites import read_sites

REJECTED_IN_REVIEW = "rejected in review"

# What is exported, of `sentence_pairs s` with JOIN_REVIEW, at the threshold `:min_score`.
IS_KEPT = f"coalesce(r.verdict != 'reject', s.score >= max(:min_score, {LOWEST_SCORE}))"

_REASON = (
    f"CASE WHEN {IS_KEPT} THEN '' WHEN r.verdict IS NOT NULL THEN '{REJECTED_IN_REVIEW}' "
    f"WHEN s.reason != '' THEN s.reason ELSE '{LOW_SCORE}' END"
)
_PLACES = f"""
    FROM json_each(:pages) page
    CROSS JOIN sentence_places p ON p.page_pair = page.value
    CROSS JOIN sentence_pairs s ON s.number = p.pair {JOIN_REVIEW}
    WHERE +s.languages IN (SELECT value FROM json_each(:languages))"""
# Of each group of near duplicates, SQLite takes the bare columns from the row that has the min().
_MERGED = f"""
    SELECT {PAIR_COLUMNS}, s.languages, g.page, g.pages, g.why, g.verdict, g.edit FROM (
        SELECT s.number, page.key AS page, p.position, group_concat(page.key) AS pages,
            {_REASON} AS why, r.verdict, r.texts AS edit,
            min(printf('%d%.4f%9d%9d', r.id IS NOT s.id, 1 - s.score, page.key, p.position))
        {_PLACES} AND {IS_KEPT} = :kept GROUP BY s.near, r.number
    ) g JOIN sentence_pairs s USING (number) ORDER BY g.page, g.position"""


@dataclass(frozen=True)
class Selection:
    min_score: float | None = None  # None for the default
    sites: tuple[str, ...] = ()  # empty for all
    licences: tuple[str, ...] = ()  # empty for any
    machine_translated: bool = False

    def __post_init__(self) -> None:
        if not 0 <= self.threshold <= 1:
            raise TwinmineError(f"A score is between 0 and 1, so not {self.min_score}.")

    @property
    def threshold(self) -> float:
        return DEFAULT_MIN_SCORE if self.min_score is None else self.min_score


class Source(NamedTuple):
    """A page pair that gives sentence pairs."""

    pair: PagePair
    site: str
    licences: tuple[str, str]
    left_out: str  # why the selection does not take it; empty if it does

    @property
    def licence(self) -> str:
        """Empty unless both pages state one."""
        return " AND ".join(sorted(set(self.licences))) if all(self.licences) else ""


def read_sources(store: Store, languages: LanguagePair, selection: Selection) -> list[Source]:
    """Every kept page pair of these languages, in order of site and URL."""
    names = [site.name for site in read_sites(store)]
    if unknown := [name for name in selection.sites if name not in names]:
        listed = ", ".join(names[:10]) + (", ..." if len(names) > 10 else "")
        raise TwinmineError(f"The store has no site {unknown[0]!r}. Its sites are: {listed}.")
    licence_of = dict(store.execute("SELECT id, licence FROM pages WHERE licence != ''").fetchall())
    sources = []
    for site in names:
        for pair in read_page_pairs(store, languages, site=site, machine_translated=True):
            licences = licence_of.get(pair.pages[0], ""), licence_of.get(pair.pages[1], "")
            left_out = ""
            if selection.sites and site not in selection.sites:
                left_out = "another site"
            elif pair.evidence.get("machine_translation") and not selection.machine_translated:
                left_out = "machine translation"
            elif selection.licences and not all(
                any(licence_matches(licence, wanted) for wanted in selection.licences)
                for licence in licences
            ):
                left_out = "another licence, or none"
            sources.append(Source(pair, site, licences, left_out))
    if not sources:
        mined = "; ".join(",".join(pair) for pair in mined_languages(store))
        raise TwinmineError(
            f"The store has no page pairs in {languages[0]} and {languages[1]}. "
            + (f"It was mined for {mined}. " if mined else "")
            + "`twinmine status` shows where its pages were lost."
        )
    return sources


def read_corpus(
    store: Store,
    languages: LanguagePair,
    selection: Selection | None = None,
    *,
    sources: Sequence[Source] | None = None,
    rejected: bool = False,
) -> Iterator[CorpusPair]:
    """The kept pairs in page order, or with `rejected` the others, each with its reason.

    Near duplicates are merged across sites into the one that scores best. `sources` narrows the
    corpus to some of `read_sources`.
    """
    selection = selection or Selection()
    if sources is None:
        sources = read_sources(store, languages, selection)
    taken = [source for source in sources if not source.left_out]
    reversed_in = orientations(store, languages)
    parameters = _parameters(store, languages, selection, taken) | {"kept": not rejected}
    for *row, joined, page, pages, reason, verdict, edit in store.execute(_MERGED, parameters):
        source = taken[page]
        pair = pair_of_row(row, source.pair.urls, reversed_in[joined])
        edited = edited_texts(orjson.loads(edit), languages) if verdict == "edit" else None
        score = pair.score if verdict is None else float(verdict != "reject")
        copies = sorted(map(int, pages.split(",")))
        urls = tuple(taken[n].pair.urls for n in [*dict.fromkeys([page, *copies])][:MOST_SOURCES])
        yield CorpusPair(
            *(edited or pair.texts, pair.urls, score, pair.shape, pair.scores, reason),
            *(len(copies), urls, source.site, source.licence),
        )


def count_outcomes(
    store: Store, languages: LanguagePair, selection: Selection, sources: Sequence[Source]
) -> Counter[str]:
    """How many aligned pairs, copies included, are lost for each reason. The rest are under ""."""
    outcomes: Counter[str] = Counter()
    for left_out in sorted({source.left_out for source in sources}):
        own = [source for source in sources if source.left_out == left_out]
        query = f"SELECT {_REASON}, count(*) {_PLACES} GROUP BY 1"
        for reason, count in store.execute(query, _parameters(store, languages, selection, own)):
            outcomes[left_out or reason] += count
    return outcomes


def _parameters(
    store: Store, languages: LanguagePair, selection: Selection, sources: Sequence[Source]
) -> dict[str, str | float]:
    return {
        "pages": orjson.dumps([source.pair.id for source in sources]).decode(),
        "languages": orjson.dumps(list(orientations(store, languages))).decode(),
        "min_score": selection.threshold,
    }
