"""Each site's distinct sentence pairs, rejected ones too, and the places where they stand."""

from collections.abc import Iterable, Sequence
from typing import Any

import orjson

from bitext.corpus import near_key
from bitext.languages import LanguagePair, compatible
from bitext.records import SentencePair
from bitext.store.database import Store, transaction

SCHEMA = """
CREATE TABLE sentence_pairs (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    id TEXT NOT NULL,             -- a hash of the two texts
    near INTEGER NOT NULL,        -- a hash that near duplicates share
    site TEXT NOT NULL REFERENCES sites ON DELETE CASCADE,
    languages TEXT NOT NULL,      -- such as 'en,fr', in the order of the texts
    score REAL NOT NULL,          -- 0 if a rule rejects the pair
    reason TEXT NOT NULL,         -- why the default threshold rejects it; empty if it does not
    count INTEGER NOT NULL,       -- how many places it has
    page_pair TEXT NOT NULL,      -- its first place
    position INTEGER NOT NULL,
    sentences1 INTEGER NOT NULL,  -- how many sentences each side joins
    sentences2 INTEGER NOT NULL,
    text1 TEXT NOT NULL,
    text2 TEXT NOT NULL,
    scores TEXT NOT NULL          -- JSON: the evidence behind the score
);
CREATE INDEX sentence_pairs_by_site ON sentence_pairs (site, languages);
CREATE INDEX sentence_pairs_by_id ON sentence_pairs (id);
CREATE INDEX sentence_pairs_by_score ON sentence_pairs (languages, score);
CREATE TABLE sentence_places (
    page_pair TEXT NOT NULL,
    position INTEGER NOT NULL,    -- among the page pair's sentence pairs, from 0
    pair INTEGER NOT NULL REFERENCES sentence_pairs ON DELETE CASCADE,
    PRIMARY KEY (page_pair, position, pair)
) WITHOUT ROWID;
CREATE INDEX sentence_places_by_pair ON sentence_places (pair);
"""


def replace_sentence_pairs(
    store: Store,
    site: str,
    languages: LanguagePair,
    pages: Iterable[tuple[str, Sequence[SentencePair]]],
) -> None:
    """Replace a site's pairs, given each page pair's id with its scored pairs in order.

    A pair that repeats is stored once, with the score of its first copy.
    """
    joined = ",".join(languages)
    with transaction(store):
        store.execute(
            "DELETE FROM sentence_pairs WHERE site = ? AND languages IN (?, ?)",
            [site, joined, ",".join(languages[::-1])],
        )
        last = store.execute("SELECT seq FROM sqlite_sequence WHERE name = 'sentence_pairs'")
        start = (last.fetchone() or [0])[0] + 1
        indexes: dict[tuple[str, str], int] = {}
        firsts: list[tuple[SentencePair, str, int]] = []
        counts, places = [], []
        for page_pair, pairs in pages:
            for position, pair in enumerate(pairs):
                index = indexes.setdefault(pair.texts, len(indexes))
                if index == len(firsts):
                    firsts.append((pair, page_pair, position))
                    counts.append(0)
                counts[index] += 1
                places.append((page_pair, position, start + index))
        store.executemany(
            "INSERT INTO sentence_pairs VALUES (?,?,?,?,?,?,?,?,?,?,?,?,?,?,?)",
            (
                (
                    *(start + index, pair.id, near_key(pair.texts), site, joined, pair.score),
                    *(pair.reason, counts[index], page_pair, position, *pair.shape, *pair.texts),
                    orjson.dumps(pair.scores).decode(),
                )
                for index, (pair, page_pair, position) in enumerate(firsts)
            ),
        )
        store.executemany("INSERT INTO sentence_places VALUES (?, ?, ?)", places)


def stored_languages(store: Store) -> list[str]:
    """Each value of `languages`, found by hopping along the index."""
    found = [""]
    query = "SELECT min(languages) FROM sentence_pairs WHERE languages > ?"
    while following := store.execute(query, found[-1:]).fetchone()[0]:
        found.append(following)
    return found[1:]


def orientations(store: Store, languages: LanguagePair) -> dict[str, bool]:
    """The values of `languages` that suit these two, each with whether its sides are reversed."""
    return {
        joined: reverse
        for joined in stored_languages(store)
        for reverse in (True, False)
        if all(map(compatible, joined.split(","), languages[::-1] if reverse else languages))
    }


def pair_of_row(row: Sequence[Any], urls: tuple[str, str], reverse: bool) -> SentencePair:
    """The pair in a row that holds `PAIR_COLUMNS`."""
    texts, shape = (row[0], row[1]), (row[2], row[3])
    if reverse:
        texts, shape = texts[::-1], shape[::-1]
    return SentencePair(texts, urls, row[4], shape, orjson.loads(row[5]), row[6])


PAIR_COLUMNS = "s.text1, s.text2, s.sentences1, s.sentences2, s.score, s.scores, s.reason"
