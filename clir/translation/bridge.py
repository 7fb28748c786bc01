"""A lexicon seen from one collection: translations between stems, in both directions."""

from collections import defaultdict
from collections.abc import Callable, Iterator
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

    def count(self, stem: str) -> float:
        """How often the stem was seen in training."""
        return float(self._counts[self.groups[stem]]) if stem in self.groups else 0.0

    def entries(self, word: int) -> range:
        return range(self.table.offsets[word], self.table.offsets[word + 1])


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

    def phrase_test(self) -> Callable[[str], bool] | None:
        """What tells whether a phrase is known; None if none is."""
        return self.knows if any(" " in stem for stem in self.source.groups) else None

    def count(self, text: str) -> float:
        return self.source.count(self.stem(text))

    def _stem(self, text: str) -> str:
        return self._analysis.phrase_stems([text])[0]

    def _candidates(self, text: str) -> list[Candidate]:
        """The translations of a folded word's stem, the highest `forward` first."""
        if not self.knows(text):
            return []
        words = self.source.members[self.source.groups[self.stem(text)]].tolist()
        own_share = _OWN_SHARE * any(self.source.words[word] == text for word in words)
        forward: dict[int, float] = defaultdict(float)
        backward: dict[int, float] = defaultdict(float)
        table, reverse = self.source.table, self.target.table
        for word in words:
            share = (1 - own_share) * float(self.source.shares[word])
            share += own_share * (self.source.words[word] == text)
            row = slice(table.offsets[word], table.offsets[word + 1])
            for target, weight in _pairs(table.generated[row], table.probabilities[row]):
                forward[target] += share * weight
            entries = self._entries_by_source[word]
            givers = self._givers[entries]
            for target, weight in _pairs(
                givers, reverse.probabilities[entries] * self.target.shares[givers]
            ):
                backward[target] += weight
        return self._by_stem(forward, backward)

    @cached_property
    def _givers(self) -> Ints:
        return self.target.table.given()

    @cached_property
    def _entries_by_source(self) -> Ragged:
        return grouped(self.target.table.generated, len(self.source.words))

    def _by_stem(self, forward: dict[int, float], backward: dict[int, float]) -> list[Candidate]:
        """The likeliest word of each stem stands for it."""
        words = [
            (-forward.get(word, 0), -backward.get(word, 0), word) for word in forward | backward
        ]
        stems: dict[int, tuple[float, float, int]] = {}
        for there, back, word in sorted(words):
            group = int(self.target.group_of[word])
            so_far = stems.get(group, (0, 0, word))
            stems[group] = so_far[0] + there, so_far[1] + back, so_far[2]
        return [
            Candidate(written(text), -there, -back, self.collection.pattern(text))
            for there, back, word in sorted(stems.values())[:_MOST_CANDIDATES]
            if -min(there, back) >= _LEAST_PROBABILITY and is_word(text := self.target.words[word])
        ]


def _pairs(words: Ints, weights: Floats) -> Iterator[tuple[int, float]]:
    return zip(words.tolist(), weights.tolist(), strict=True)
