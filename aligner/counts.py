"""How often terms translate each other, and what is known of that before any text is aligned."""

from typing import NamedTuple, Self

import numpy as np

from aligner.matching import mutual_best, sum_by, sum_by_pair
from aligner.terms import TermPair, Terms, number_terms, terms_of_word
from bitext.cognates import find_cognates
from bitext.lexicon import Lexicon
from bitext.ragged import Floats, Ints, Ragged
from bitext.tokens import is_unspaced

# What each kind of likeness is worth, in sightings of the pair.
_SAME, _SIMILAR, _SAME_SOUND = 2.0, 1.0, 0.6
_DICTIONARY_ENTRY = 8.0
_LEAST_PROBABILITY = 0.02
_MOST_TERM_PAIRS = 8  # a longer entry is a definition, not a translation
_LEAST_DICE = 0.2


class Counts(NamedTuple):
    """Pairs of terms, each with a count, and how often each term was seen at all."""

    terms: tuple[Ints, Ints]
    counts: Floats
    seen: tuple[Floats, Floats]

    def plus(self, other: "Counts") -> Self:
        first, second = (np.concatenate([self.terms[k], other.terms[k]]) for k in (0, 1))
        seen = self.seen[0] + other.seen[0], self.seen[1] + other.seen[1]
        return type(self)((first, second), np.concatenate([self.counts, other.counts]), seen)

    def carried(self, own: TermPair, subset: TermPair) -> Self:
        """These counts, for a part of the text that numbers its terms differently."""
        places = [_numbers_of(subset[k].names, own[k]) for k in (0, 1)]
        first, second = (_numbers_of(own[k].names, subset[k])[self.terms[k]] for k in (0, 1))
        kept = (first < len(places[0])) & (second < len(places[1]))
        seen = self.seen[0][places[0]], self.seen[1][places[1]]
        return type(self)((first[kept], second[kept]), self.counts[kept], seen)

    def partners(self, least_count: float = 0.0) -> Ints:
        """For each term of side 0, the term of side 1 if each is the other's best; else -1."""
        dice = 2 * self.counts / (self.seen[0][self.terms[0]] + self.seen[1][self.terms[1]])
        good = np.flatnonzero((dice > _LEAST_DICE) & (self.counts >= least_count))
        best = good[mutual_best(self.terms[0][good], self.terms[1][good], dice[good])]
        partners = np.full(len(self.seen[0]), -1)
        partners[self.terms[0][best]] = self.terms[1][best]
        return partners


def cognate_counts(terms: TermPair) -> Counts:
    """Terms that look alike, trusted as far as they are about equally frequent."""
    names0, names1 = terms[0].names, terms[1].names
    pairs = list(find_cognates(names0, names1))
    first, second = np.array(pairs, np.int32).reshape(-1, 2).T
    worth = np.array([_likeness(names0[a], names1[b]) for a, b in pairs])
    own0, own1 = terms[0].counts[first] * worth, terms[1].counts[second] * worth
    all0, all1 = np.bincount(second, own0)[second], np.bincount(first, own1)[first]
    balance = np.minimum(all0, all1) / np.maximum(all0, all1)
    counts = worth * np.sqrt(balance * np.minimum(own0 / all0, own1 / all1))
    seen = sum_by(first, counts, len(names0)), sum_by(second, counts, len(names1))
    return Counts((first, second), counts, seen)


def _likeness(one: str, other: str) -> float:
    if one == other:
        return _SAME
    return _SAME_SOUND if is_unspaced(one + other) else _SIMILAR


def lexicon_counts(lexicon: Lexicon, terms: TermPair) -> Counts:
    """A lexicon's entries, from both of its tables, carried over to the terms of the text."""
    words: list[list[Ints]] = [[], []]
    weights = []
    for side, table in enumerate(lexicon.tables):
        likely = table.probabilities > _LEAST_PROBABILITY
        given = table.given()[likely]
        words[side].append(given)
        words[1 - side].append(table.generated[likely])
        sightings = np.maximum(lexicon.counts[side][given], _DICTIONARY_ENTRY)
        weights.append(table.probabilities[likely] * sightings / 2)
    rows0, rows1 = (
        _terms_of_entries(lexicon.words[k], terms[k]).take(np.concatenate(words[k])) for k in (0, 1)
    )
    counts = np.concatenate(weights) / np.maximum(np.minimum(rows0.lengths, rows1.lengths), 1)
    entries = rows0.row_numbers()
    short = (rows0.lengths * rows1.lengths <= _MOST_TERM_PAIRS)[entries]
    opposite = rows1.take(entries[short])
    first, second = np.repeat(rows0.values[short], opposite.lengths), opposite.values
    counts = np.repeat(counts[entries[short]], opposite.lengths)
    sizes = len(terms[0].names), len(terms[1].names)
    # Translations that the text lacks still count, or a word's rare senses would seem certain.
    seen0, seen1 = sum_by(first, counts, sizes[0]), sum_by(second, counts, sizes[1])
    present = (first < sizes[0]) & (second < sizes[1])
    first, second, merged = sum_by_pair(first[present], second[present], counts[present])
    return Counts((first, second), merged, (seen0[: sizes[0]], seen1[: sizes[1]]))


def _terms_of_entries(entries: list[str], terms: Terms) -> Ragged:
    def terms_of(entry: str) -> list[str]:
        # A Han character is part of hundreds of words, which would drown what it means here.
        words = entry.split()
        parts = [term for word in words for term in terms_of_word(word)]
        return parts if len(parts) == 1 or terms.words.issuperset(words) else []

    rows, names = number_terms(map(terms_of, entries))
    return rows.mapped(_numbers_of(names, terms))


def _numbers_of(names: list[str], terms: Terms) -> Ints:
    """The number of each name among the terms, or `len(terms.names)` if it is not one."""
    numbers = {name: number for number, name in enumerate(terms.names)}
    return np.array([numbers.get(name, len(numbers)) for name in names], np.int32)
