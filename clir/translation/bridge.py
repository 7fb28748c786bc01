"""A lexicon seen from one collection: translations between stems, in both directions."""

from functools import cache, cached_property
from typing import NamedTuple

import numpy as np

from bitext.lexicon import Lexicon
from bitext.ragged import Floats, Ints, Ragged, offsets_of
from bitext.tokens import stems
from bitext.vocabulary import number_distinct
from clir.collection import Collection
from clir.query import Pattern

_LEAST_PROBABILITY = 0.002


class Candidate(NamedTuple):
    text: str
    forward: float  # p(this translation | the query's word)
    backward: float  # p(the query's word | this translation)
    pattern: Pattern | None  # None if no document holds it


class Side:
    """The words of one language of a lexicon, grouped by stem."""

    def __init__(self, lexicon: Lexicon, side: int, terms: list[str]) -> None:
        self.words, self.table = lexicon.words[side], lexicon.tables[side]
        self.counts = lexicon.counts[side]
        self.group_of, distinct = number_distinct(terms)
        self.groups = {term: number for number, term in enumerate(distinct)}
        self.members = _grouped(self.group_of, len(distinct))
        # A word that was never counted still has a say in its stem's translations.
        weights = self.counts + 1.0
        self.shares = weights / np.bincount(self.group_of, weights)[self.group_of]

    def rows(self, words: Ints) -> tuple[Ints, Ints]:
        """The entries of these words, and which of the words each belongs to."""
        rows = Ragged(self._entry_numbers, self.table.offsets).take(words)
        return rows.values, rows.row_numbers()

    @cached_property
    def _entry_numbers(self) -> Ints:
        return np.arange(len(self.table.generated), dtype=np.int32)


def _grouped(keys: Ints, count: int) -> Ragged:
    """The positions that hold each key."""
    places = np.sort(keys.astype(np.int64) << 32 | np.arange(len(keys))).astype(np.int32)
    return Ragged(places, offsets_of(np.bincount(keys, minlength=count)))


def stem_phrases(texts: list[str], language: str) -> list[str]:
    """The stem of each word, or of each word of a phrase."""
    found = stems(texts, language)
    for place, text in enumerate(texts):
        if " " in text:
            found[place] = " ".join(stems(text.split(), language))
    return found


class Bridge:
    def __init__(self, lexicon: Lexicon, language: str, collection: Collection) -> None:
        self.lexicon = lexicon.oriented((language, collection.language))
        self.language, self.collection = language, collection
        source_words, target_words = self.lexicon.words
        self.source = Side(self.lexicon, 0, stem_phrases(source_words, language))
        terms = collection.analysis.terms(target_words)
        for place, text in enumerate(target_words):
            if " " in text:
                terms[place] = " ".join(filter(None, collection.analysis.terms(text.split())))
        self.target = Side(self.lexicon, 1, terms)
        self.pattern = cache(collection.pattern)

    def group(self, text: str) -> int | None:
        return self.source.groups.get(stem_phrases([text], self.language)[0])

    def count(self, text: str) -> float:
        """How often the word's stem was seen in training."""
        group = self.group(text)
        return 0.0 if group is None else float(self.source.counts[self.source.members[group]].sum())

    def candidates(self, text: str, own_share: float = 0.5) -> list[Candidate]:
        """The translations of a folded word's stem, likeliest first.

        The word's own row gets `own_share` of the weight, besides its share by frequency.
        """
        group = self.group(text)
        if group is None:
            return []
        words = self.source.members[group]
        shares = self.source.shares[words]
        own = np.array([self.source.words[word] == text for word in words])
        if own.any():
            shares = (1 - own_share) * shares + own_share * own
        entries, owners = self.source.rows(words)
        targets = self.source.table.generated[entries]
        forward = self.source.table.probabilities[entries] * shares[owners]

        entries = self._entries_by_source.take(words).values
        reverse_targets = np.searchsorted(self.target.table.offsets, entries, "right") - 1
        backward = self.target.table.probabilities[entries] * self.target.shares[reverse_targets]
        return self._by_stem(
            np.append(targets, reverse_targets),
            np.append(forward, np.zeros(len(backward))),
            np.append(np.zeros(len(forward)), backward),
        )

    @cached_property
    def _entries_by_source(self) -> Ragged:
        return _grouped(self.target.table.generated, len(self.source.words))

    def _by_stem(self, targets: Ints, forward: Floats, backward: Floats) -> list[Candidate]:
        order = np.lexsort((-backward, -forward))
        groups = self.target.group_of[targets[order]]
        _, first, places = np.unique(groups, return_index=True, return_inverse=True)
        forward, backward = (np.bincount(places, one[order]) for one in (forward, backward))
        kept = np.flatnonzero(np.sqrt((forward + 1e-4) * (backward + 1e-4)) >= _LEAST_PROBABILITY)
        found = []
        for place in kept[np.lexsort((-backward[kept], -forward[kept]))].tolist():
            text = self.target.words[targets[order[first[place]]]]
            found.append(Candidate(text, forward[place], backward[place], self.pattern(text)))
        return found
