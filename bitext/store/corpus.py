"""The corpus in a store: its pairs after thresholds, filters and reviews, each of them once."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import orjson

from bitext.corpus import LOW_SCORE, LOWEST_SCORE, MOST_SOURCES, CorpusPair, threshold_of
from bitext.errors import TwinmineError
from bitext.languages import LanguagePair
from bitext.licences import licence_matches
from bitext.records import PagePair, SentencePair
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

    @property
    def threshold(self) -> float:
        return threshold_of(self.min_score)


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


def read_sources(
    store: Store, languages: LanguagePair, selection: Selection, *, rejected: bool = False
) -> list[Source]:
    """Every kept page pair of these languages, or every other one, in order of site and URL."""
    names = [site.name for site in read_sites(store)]
    if unknown := [name for name in selection.sites if name not in names]:
        listed = ", ".join(names[:10]) + (", ..." if len(names) > 10 else "")
        raise TwinmineError(f"The store has no site {unknown[0]!r}. Its sites are: {listed}.")
    licence_of = dict(store.execute("SELECT id, licence FROM pages WHERE licence != ''").fetchall())
    sources = []
    for site in names:
        pairs = read_page_pairs(
            store, languages, site=site, rejected=rejected, machine_translated=True
        )
        for pair in (pair for pair in pairs if bool(pair.reason) == rejected):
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
    if not sources and not rejected:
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
    parameters = _parameters(store, languages, selection, [source.pair.id for source in taken])
    parameters["kept"] = not rejected
    for *row, joined, page, pages, reason, verdict, edit in store.execute(_MERGED, parameters):
        source = taken[page]
        pair = pair_of_row(row, source.pair.urls, reversed_in[joined])
        texts, score = _reviewed(pair, verdict, edit, languages)
        copies = sorted(map(int, pages.split(",")))
        urls = tuple(taken[n].pair.urls for n in [*dict.fromkeys([page, *copies])][:MOST_SOURCES])
        yield CorpusPair(
            *(texts, pair.urls, score, pair.shape, pair.scores, reason),
            *(len(copies), urls, source.site, source.licence),
        )


def judged_on_page(
    store: Store, page_pair: str, languages: LanguagePair, selection: Selection
) -> Iterator[tuple[tuple[str, str], SentencePair]]:
    """A page pair's texts as mined, in order, each with the pair after reviews and threshold."""
    reversed_in = orientations(store, languages)
    columns = f"{PAIR_COLUMNS}, s.languages, {_REASON}, r.verdict, r.texts"
    for *row, joined, reason, verdict, edit in store.execute(
        f"SELECT {columns} {_PLACES} ORDER BY p.position",
        _parameters(store, languages, selection, [page_pair]),
    ):
        pair = pair_of_row(row, ("", ""), reversed_in[joined])
        texts, score = _reviewed(pair, verdict, edit, languages)
        yield pair.texts, replace(pair, texts=texts, score=score, reason=reason)


def count_outcomes(
    store: Store, languages: LanguagePair, selection: Selection, sources: Sequence[Source]
) -> Counter[str]:
    """How many aligned pairs, copies included, are lost for each reason. The rest are under ""."""
    outcomes: Counter[str] = Counter()
    for left_out in sorted({source.left_out for source in sources}):
        own = [source.pair.id for source in sources if source.left_out == left_out]
        query = f"SELECT {_REASON}, count(*) {_PLACES} GROUP BY 1"
        for reason, count in store.execute(query, _parameters(store, languages, selection, own)):
            outcomes[left_out or reason] += count
    return outcomes


def _reviewed(
    pair: SentencePair, verdict: str | None, edit: str, languages: LanguagePair
) -> tuple[tuple[str, str], float]:
    edited = edited_texts(orjson.loads(edit), languages) if verdict == "edit" else None
    return edited or pair.texts, pair.score if verdict is None else float(verdict != "reject")


def _parameters(
    store: Store, languages: LanguagePair, selection: Selection, page_pairs: list[str]
) -> dict[str, str | float]:
    return {
        "pages": orjson.dumps(page_pairs).decode(),
        "languages": orjson.dumps(list(orientations(store, languages))).decode(),
        "min_score": selection.threshold,
    }
