"""Reading a store a screenful at a time, as the workbench does."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import orjson

from bitext.languages import LanguagePair
from bitext.store.database import Store
from bitext.store.reviews import JOIN_REVIEW, edited_texts

_COLUMNS = """s.number, s.id, s.languages, s.text1, s.text2, s.score, s.reason, s.scores, s.count,
    s.site, s.page_pair, s.position, r.id, r.verdict, r.texts"""
_BATCH = 1_000


@dataclass(frozen=True, slots=True)
class StoredPair:
    """A sentence pair with the review that governs it."""

    number: int
    id: str
    languages: LanguagePair
    mined: tuple[str, str]
    texts: tuple[str, str]  # as edited, or else as mined
    score: float
    reason: str
    scores: Mapping[str, float]
    count: int
    site: str
    page_pair: str  # its first place
    position: int
    reviewed_as: str  # the id that the review names: its own or a near duplicate's
    verdict: str


class ListedPagePair(NamedTuple):
    id: str
    url1: str
    url2: str
    score: float
    reason: str
    machine_translation: str
    sentence_pairs: int


def _pair(row: Sequence[Any]) -> StoredPair:
    languages, mined = tuple(row[2].split(",")), (row[3], row[4])
    reviewed_as, verdict, edit = row[12:]
    edited = edited_texts(orjson.loads(edit), languages) if verdict == "edit" else None
    described = row[0], row[1], languages, mined, edited or mined
    scored = row[5], row[6], orjson.loads(row[7])
    placed = row[8], row[9], row[10], row[11]
    return StoredPair(*described, *scored, *placed, reviewed_as or "", verdict or "")


def _pairs(store: Store, source: str, rest: str, parameters: Sequence[Any]) -> list[StoredPair]:
    rows = store.execute(f"SELECT {_COLUMNS} FROM {source} {JOIN_REVIEW} {rest}", parameters)
    return list(map(_pair, rows))


def pairs_numbered(store: Store, numbers: Sequence[int]) -> list[StoredPair]:
    """Those of the pairs that still exist, in the given order."""
    source = "json_each(?) wanted CROSS JOIN sentence_pairs s ON s.number = wanted.value"
    return _pairs(store, source, "ORDER BY wanted.key", [orjson.dumps(numbers).decode()])


def pair_with_id(store: Store, pair_id: str) -> StoredPair | None:
    return next(iter(_pairs(store, "sentence_pairs s", "WHERE s.id = ? LIMIT 1", [pair_id])), None)


def pairs_of_page_pair(store: Store, page_pair: str, languages: str) -> list[StoredPair]:
    source = "sentence_places p CROSS JOIN sentence_pairs s ON s.number = p.pair"
    rest = "WHERE p.page_pair = ? AND +s.languages = ? ORDER BY p.position"
    return _pairs(store, source, rest, [page_pair, languages])


def decided_pairs(store: Store, languages: str, limit: int, offset: int = 0) -> list[StoredPair]:
    """The reviewed pairs, the latest decision first."""
    rows = store.execute(
        "SELECT max(s.number) FROM reviews r CROSS JOIN sentence_pairs s ON s.id = r.id "
        "WHERE +s.languages = ? AND r.number = (SELECT max(number) FROM reviews WHERE id = r.id) "
        "GROUP BY r.number ORDER BY r.number DESC LIMIT ? OFFSET ?",
        [languages, limit, offset],
    )
    return pairs_numbered(store, [number for (number,) in rows])


def latest_verdicts(store: Store) -> dict[int, str]:
    """The latest verdict on each group of near duplicates."""
    return dict(store.execute("SELECT near, verdict FROM reviews ORDER BY number").fetchall())


def edition(store: Store) -> tuple[int, str, int]:
    """The last pair's number and id, and how many there are. Any mining changes one of them."""
    query = "SELECT number, id FROM sentence_pairs ORDER BY number DESC LIMIT 1"
    number, pair_id = store.execute(query).fetchone() or (0, "")
    return number, pair_id, store.execute("SELECT count(*) FROM sentence_pairs").fetchone()[0]


def scored_rows(store: Store, languages: str) -> Iterator[tuple[int, int, float, str]]:
    """Each pair's number, near key, score and reason, unless only machine translation holds it."""
    yield from store.execute(
        """SELECT number, near, score, reason FROM sentence_pairs
        WHERE +languages = ? AND number NOT IN (
            SELECT p.pair FROM page_pairs made CROSS JOIN sentence_places p ON p.page_pair = made.id
            WHERE made.machine_translation != '' AND NOT EXISTS (
                SELECT 1 FROM sentence_places other CROSS JOIN page_pairs human
                ON human.id = other.page_pair
                WHERE other.pair = p.pair AND human.machine_translation = ''))""",
        [languages],
    )


def texts_from(store: Store, number: int) -> list[tuple[int, str, str, str, str]]:
    """The number, id, languages and texts of a batch of pairs, from this number on."""
    query = "SELECT number, id, languages, text1, text2 FROM sentence_pairs WHERE number >= ?"
    return list(store.execute(f"{query} ORDER BY number LIMIT {_BATCH}", [number]))


def page_pair_scores(store: Store, languages: LanguagePair) -> list[tuple[float, str]]:
    query = "SELECT score, reason FROM page_pairs WHERE language1 = ? AND language2 = ?"
    return list(store.execute(query, languages))


def list_page_pairs(
    store: Store,
    languages: LanguagePair,
    *,
    rejected: bool,
    site: str,
    reason: str,
    address: str,
    doubtful_first: bool,
    limit: int,
    offset: int,
) -> list[ListedPagePair]:
    """Kept or rejected page pairs. An empty `site`, `reason` or part of an `address` admits all."""
    by_doubt = "score DESC, " if rejected else "score, "
    rows = store.execute(
        f"""SELECT *, (SELECT count(*) FROM sentence_places WHERE page_pair = listed.id) FROM (
            SELECT id, url1, url2, score, reason, machine_translation FROM page_pairs
            WHERE language1 = ?1 AND language2 = ?2 AND (reason != '') = ?3 AND ?4 IN ('', site)
                AND ?5 IN ('', reason) AND (instr(url1, ?6) OR instr(url2, ?6))
            ORDER BY {by_doubt * doubtful_first} site, url1, url2 LIMIT ?7 OFFSET ?8) listed""",
        [*languages, rejected, site, reason, address, limit, offset],
    )
    return [ListedPagePair(*row) for row in rows]
