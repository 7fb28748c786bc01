"""Likely sentence pairs, found without aligning, that show where to look."""

import numpy as np

from aligner.boxes import Boxes
from aligner.records import Layout
from aligner.side import Sides
from aligner.terms import TermPair
from bitext.ragged import Ints, Ragged, offsets_of
from bitext.vocabulary import number_distinct

_MOST_OCCURRENCES = 5
_TERM_WEIGHT, _MOST_WEIGHT = 0.5, 1.5


def word_seeds(sides: Sides, terms: TermPair, partners: Ints) -> Boxes:
    """Sentences that hold a rare term and its partner."""
    first = terms[0].rows.mapped(partners)
    return _pair_rare_keys(sides, first.where(first.values >= 0), terms[1].rows)


def layout_seeds(sides: Sides) -> Boxes:
    """Sentences that come first under the same anchor, or after the same landmark."""
    names: list[str] = []
    offsets = []
    for side in sides:
        counts = np.zeros(len(side), np.int64)
        firsts = np.flatnonzero(np.diff(side.passage_numbers, prepend=-1)).tolist()
        previous = Layout()
        for first, passage in zip(firsts, side.passages, strict=True):
            new = [name for name in passage.layout[1:] if name and name not in previous]
            counts[first], previous = len(new), passage.layout
            names += new
        offsets.append(offsets_of(counts))
    keys = np.split(number_distinct(names)[0], [offsets[0][-1]])
    return _pair_rare_keys(sides, Ragged(keys[0], offsets[0]), Ragged(keys[1], offsets[1]))


def _pair_rare_keys(sides: Sides, first: Ragged, second: Ragged) -> Boxes:
    """Where a key occurs a few times in a document, equally often on both sides, pair in order."""
    size = max(int(rows.values.max(initial=0)) for rows in (first, second)) + 1
    keys0, places0 = _occurrences(first, sides[0].documents, size)
    keys1, places1 = _occurrences(second, sides[1].documents, size)
    _, shared0, shared1 = np.intersect1d(keys0, keys1, assume_unique=True, return_indices=True)
    counts = places0.lengths[shared0]
    even = (counts == places1.lengths[shared1]) & (counts <= _MOST_OCCURRENCES)
    pairs = places0.take(shared0[even]).values * len(sides[1]) + places1.take(shared1[even]).values
    pairs, groups = np.unique(pairs, return_inverse=True)
    weights = np.bincount(groups, np.repeat(_TERM_WEIGHT / counts[even], counts[even]))
    return Boxes.of_sentences(*np.divmod(pairs, len(sides[1])), np.minimum(weights, _MOST_WEIGHT))


def _occurrences(rows: Ragged, documents: Ints, key_count: int) -> tuple[Ints, Ragged]:
    """A number for each key in each document, and the sentences that hold it."""
    sentences = rows.row_numbers()
    keys = documents[sentences] * key_count + rows.values
    keys, places = np.divmod(np.sort(keys * len(rows) + sentences), len(rows))
    starts = np.flatnonzero(np.diff(keys, prepend=-1))
    return keys[starts], Ragged(places, np.append(starts, len(keys)))
