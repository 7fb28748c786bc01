"""Finding words and phrases in sentence pairs, with SQLite's full-text search.

The index is a private temporary database. So it costs `mine` nothing, works on a store that cannot
be written, and leaves no copy of a site's words behind.
"""

import sqlite3
import threading
from collections.abc import Mapping, Sequence
from contextlib import closing

import numpy as np
import regex

from bitext.errors import TwinmineError
from bitext.phrases import VOWEL_POINTS
from bitext.ragged import Ints
from bitext.store.browsing import texts_from
from bitext.store.database import Store
from bitext.tokens import is_unspaced, is_word

Span = tuple[int, int]

_SHORTEST_PREFIX = 3
_TOKENIZER = "tokenize = \"unicode61 remove_diacritics 2 categories 'L* N* M*'\""
_OPEN, _CLOSE, _GAP = "\x02", "\x03", "\x1f"
_CONTROLS = regex.compile(f"[\0{_OPEN}{_CLOSE}{_GAP}]")
_is_vowel_point = regex.compile(VOWEL_POINTS).match


class _Readings(dict[int, str]):
    """How the index reads each character."""

    def __missing__(self, code: int) -> str:
        reading = chr(code)
        if _is_vowel_point(reading):
            reading = "\u0301"  # the tokenizer ignores accents, but not Arabic or Hebrew points
        elif is_unspaced(reading):
            reading = _GAP + reading + _GAP  # a token of its own, so that any run can be found
        self[code] = reading
        return reading


_READINGS = _Readings()


def _prepared(text: str) -> str:
    return text if text.isascii() else text.translate(_READINGS)


def _phrase(query: str) -> str:
    """The query as one quoted phrase, in which only a final `*` means anything."""
    if not is_word(query):
        raise TwinmineError("Give a word or phrase to search for: punctuation is not indexed.")
    text = _prepared(_CONTROLS.sub(" ", query)).strip()
    is_prefix = text.endswith("*")
    if is_prefix and not regex.search(rf"[\p{{L}}\p{{N}}\p{{M}}]{{{_SHORTEST_PREFIX}}}\*$", text):
        raise TwinmineError(f"Give at least {_SHORTEST_PREFIX} letters before the *.")
    return '"' + text.replace('"', '""') + '"' + "*" * is_prefix


def locate(query: str, texts: Sequence[str]) -> list[list[Span]]:
    """Where the query stands in each text, by the same rules as in the index."""
    spans: list[list[Span]] = [[] for _ in texts]
    with closing(sqlite3.connect(":memory:")) as scratch:
        scratch.execute(f"CREATE VIRTUAL TABLE texts USING fts5(text, {_TOKENIZER})")
        rows = enumerate(_prepared(_CONTROLS.sub(" ", text)) for text in texts)
        scratch.executemany("INSERT INTO texts (rowid, text) VALUES (?, ?)", rows)
        for place, marked in scratch.execute(
            "SELECT rowid, highlight(texts, 0, ?, ?) FROM texts(?)", [_OPEN, _CLOSE, _phrase(query)]
        ):
            found = regex.finditer(f"{_OPEN}[^{_CLOSE}]*", marked.replace(_GAP, ""))
            spans[place] = [(m.start() - 2 * n, m.end() - 2 * n - 1) for n, m in enumerate(found)]
    return spans


class TextIndex:
    """Grows with the store. One thread extends it while others search."""

    def __init__(self) -> None:
        self._database = sqlite3.connect("", check_same_thread=False)
        self._database.execute("PRAGMA journal_mode = OFF")
        self._lock = threading.Lock()
        self._tables: dict[str, str] = {}
        self._last = 0, ""  # the number and id of the last pair indexed

    @property
    def last_number(self) -> int:
        return self._last[0]

    def close(self) -> None:
        self._database.close()

    def extend(self, store: Store) -> bool:
        """Index one more batch of pairs, and tell whether there was any."""
        rows = texts_from(store, self.last_number)
        if self.last_number:
            if not rows or rows[0][:2] != self._last:
                self._clear()  # mined again, or another store under the same name
                return True
            del rows[0]
        batches: dict[str, list[tuple[int, str, str]]] = {}
        for number, _, languages, first, second in rows:
            batches.setdefault(languages, []).append((number, _prepared(first), _prepared(second)))
        with self._lock, self._database:
            for languages, batch in batches.items():
                insert = f"INSERT INTO {self._table(languages)} (rowid, side0, side1)"
                self._database.executemany(f"{insert} VALUES (?, ?, ?)", batch)
            self._last = rows[-1][:2] if rows else self._last
        return bool(rows)

    def find(self, queries: Mapping[int, str], languages: str, limit: int) -> Ints:
        """The numbers of the first pairs that hold each side's query. Some may be gone by now."""
        wanted = " AND ".join(f"side{side}: {_phrase(query)}" for side, query in queries.items())
        with self._lock:
            found = f"SELECT rowid FROM {self._table(languages)}(?) LIMIT ?"
            (listed,) = self._database.execute(
                f"SELECT group_concat(rowid) FROM ({found})", [wanted, limit]
            ).fetchone()
        return np.fromstring(listed or "", np.int64, sep=",")

    def _table(self, languages: str) -> str:
        if languages not in self._tables:
            self._tables[languages] = name = f"pairs{len(self._tables)}"
            self._database.execute(
                f"CREATE VIRTUAL TABLE {name} "
                f"USING fts5(side0, side1, content = '', columnsize = 0, {_TOKENIZER})"
            )
        return self._tables[languages]

    def _clear(self) -> None:
        with self._lock, self._database:
            for name in self._tables.values():
                self._database.execute(f"INSERT INTO {name} ({name}) VALUES ('delete-all')")
            self._last = 0, ""
