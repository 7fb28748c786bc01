"""A lexicon seen from one collection: translations between stems, in both directions."""

from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from bitext.lexicon import Lexicon
from bitext.phrases import written
from bitext.ragged import Floats, Ints, Ragged
from bitext.tokens import is_word
from bitext.vocabulary import number_distinct
from clir.analysis import Analysis
from clir.collection import Collection
from clir.grouping import grouped
from clir.query import Pattern

CACHED_WORDS = 50_000
_OWN_SHARE = 0.5  # of a word's translations comes from its own row, and the rest from its stem's
_LEAST_PROBABILITY = 0.003  # in either direction
_MOST_CANDIDATES = 60


class Candidate(NamedTuple):
    text: str
    forward: float  # p(this translation | the query's word)
    backward: float  # p(the query's word | this translation)
    pattern: Pattern | None  # None if no document holds it


class Side:
    """The words and phrases of one language of a lexicon, grouped by stem."""

    def __init__(self, lexicon: Lexicon, side: int, analysis: Analysis) -> None:
        self.words, self.table = lexicon.words[side], lexicon.tables[side]
        self.group_of, stems = number_distinct(analysis.phrase_stems(self.words))
        self.groups = dict(zip(stems, range(len(stems)), strict=True))
        self.members = grouped(self.group_of, len(stems))
        self._counts = np.bincount(self.group_of, lexicon.counts[side])
        self.total = float(self._counts.sum())
        # A word that was never counted still has a say in its stem's translations.
        self.shares = (lexicon.counts[side] + 1) / (self._counts + self.members.lengths)[
            self.group_of
        ]
        self._entries = Ragged(np.arange(len(self.table.generated)), self.table.offsets)

    def count(self, stem: str) -> float:
        """How often the stem was seen in training."""
        return float(self._counts[self.groups[stem]]) if stem in self.groups else 0.0

    def rows(self, words: Ints) -> tuple[Ints, Ints]:
        """The entries of these words, and which of the words each belongs to."""
        rows = self._entries.take(words)
        return rows.values, rows.row_numbers()


class Bridge:
    def __init__(self, lexicon: Lexicon, collection: Collection) -> None:
        """The lexicon's first language is that of the queries."""
        self.lexicon, self.collection = lexicon, collection
        self._analysis = Analysis(lexicon.languages[0])
        self.source = Side(lexicon, 0, self._analysis)
        self.target = Side(lexicon, 1, collection.analysis)
        self.stem = lru_cache(CACHED_WORDS)(self._stem)
        self.candidates = lru_cache(CACHED_WORDS)(self._candidates)

    def knows(self, text: str) -> bool:
        return self.stem(text) in self.source.groups

    def count(self, text: str) -> float:
        return self.source.count(self.stem(text))

    def _stem(self, text: str) -> str:
        return self._analysis.phrase_stems([text])[0]

    def _candidates(self, text: str) -> list[Candidate]:
        """The translations of a folded word's stem, the highest `forward` first."""
        if not self.knows(text):
            return []
        words = self.source.members[self.source.groups[self.stem(text)]]
        shares = self.source.shares[words]
        own = np.array([self.source.words[word] == text for word in words.tolist()])
        if own.any():
            shares = (1 - _OWN_SHARE) * shares + _OWN_SHARE * own
        entries, owners = self.source.rows(words)
        targets = self.source.table.generated[entries]
        forward = self.source.table.probabilities[entries] * shares[owners]

        entries = self._entries_by_source.take(words).values
        givers = np.searchsorted(self.target.table.offsets, entries, "right") - 1
        backward = self.target.table.probabilities[entries] * self.target.shares[givers]
        return self._by_stem(
            np.concatenate([targets, givers]),
            np.concatenate([forward, np.zeros(len(backward))]),
            np.concatenate([np.zeros(len(forward)), backward]),
        )

    @cached_property
    def _entries_by_source(self) -> Ragged:
        return grouped(self.target.table.generated, len(self.source.words))

    def _by_stem(self, targets: Ints, forward: Floats, backward: Floats) -> list[Candidate]:
        order = np.lexsort((-backward, -forward))
        groups = self.target.group_of[targets[order]]
        _, first, places = np.unique(groups, return_index=True, return_inverse=True)
        forward, backward = (
            np.bincount(places, one[order]).astype(float) for one in (forward, backward)
        )
        kept = np.flatnonzero(np.maximum(forward, backward) >= _LEAST_PROBABILITY)
        kept = kept[np.lexsort((-backward[kept], -forward[kept]))][:_MOST_CANDIDATES]
        texts = [self.target.words[word] for word in targets[order[first[kept]]].tolist()]
        found = zip(texts, forward[kept].tolist(), backward[kept].tolist(), strict=True)
        return [
            Candidate(written(text), there, back, self.collection.pattern(text))
            for text, there, back in found
            if is_word(text)
        ]
