"""What punctuation and the page's layout say about where beads end and which sentences are alone.

Each is a log-likelihood ratio, estimated from beads weighted by their probabilities.
"""

from typing import NamedTuple

import numpy as np

from aligner.boxes import Boxes
from aligner.side import ENDING_COUNT, OPENING_COUNT, Side, Sides, share_in_document
from bitext.ragged import Floats, Ints
from bitext.vocabulary import number_distinct

_PRIOR_BEADS = 10
_MOST_AGREEMENT = 0.998
_PRIOR_EVENTS = 2.0
_BLOCK_JOINS = 0.3  # how much less often than sentences blocks are joined, until the text says
_LENGTH_CLASSES = (12, 30, 70)


class Mark(NamedTuple):
    """A property that the last sentences of a bead tend to share, such as a question mark."""

    values: tuple[Ints, Ints]
    chances: Floats  # of sharing it by accident, for each sentence of side 0

    def agreement(self, beads: Boxes) -> float:
        """The share of beads that agree for a reason."""
        same = self.values[0][beads.end0 - 1] == self.values[1][beads.end1 - 1]
        chances = self.chances[beads.end0 - 1]
        agreed = beads.weights @ (same - chances) + _PRIOR_BEADS / 2
        return float(
            np.clip(agreed / (beads.weights @ (1 - chances) + _PRIOR_BEADS), 0, _MOST_AGREEMENT)
        )

    def odds(self, agreement: float, last0: Ints, last1: Ints) -> Floats:
        same = self.values[0][last0] == self.values[1][last1]
        return np.asarray(1 - agreement + same * (agreement / self.chances[last0]))


def find_marks(sides: Sides) -> list[Mark]:
    first, second = sides
    columns = [np.concatenate([first.endings, second.endings])]
    if len(first.passages) > 2 * (len(first.starts) - 1):  # more than a block a document
        columns.append(np.concatenate([first.ends_block, second.ends_block]).astype(np.int64))
    passages = np.concatenate([first.passage_numbers, second.passage_numbers + len(first.passages)])
    for names in zip(
        *(passage.layout for passage in first.passages + second.passages), strict=True
    ):
        numbers, distinct = number_distinct(names)
        if len(distinct) > 1:
            columns.append(numbers[passages])
    documents = np.concatenate([first.documents, second.documents])
    size = len(first)
    return [
        Mark(
            (values[:size], values[size:]),
            share_in_document(values, documents, _PRIOR_BEADS)[:size],
        )
        for values in columns
    ]


def join_scores(side: Side, matched: Floats, joined: Floats) -> tuple[Floats, Floats]:
    """For each sentence: the scores if its bead goes on past it, and if it ends there."""
    classes = (side.ends_block * ENDING_COUNT + side.endings) * OPENING_COUNT
    classes += np.roll(side.openings, -1)
    leanings = np.where(side.ends_block & ~side.ends_block.all(), _BLOCK_JOINS, 1.0)
    join, cut = _class_scores(classes, joined, matched * ~side.walls, leanings)
    return join, cut * ~side.walls


def alone_scores(side: Side, alone: Floats, judged: Floats) -> tuple[Floats, Floats]:
    """For each sentence: the scores if it has no partner, as a caption often has, and if it has."""
    classes = side.endings // 2 * (len(_LENGTH_CLASSES) + 1)
    classes += np.digitize(side.lengths, _LENGTH_CLASSES)
    return _class_scores(classes, alone, judged, np.ones(len(side)))


def _class_scores(
    classes: Ints, events: Floats, trials: Floats, leanings: Floats
) -> tuple[Floats, Floats]:
    """For each item, log p(event | its class) / p(event), and the same for no event."""
    overall = (events.sum() + 1) / (trials.sum() + _PRIOR_BEADS)
    prior_trials = _PRIOR_EVENTS / overall
    rates = np.bincount(classes, events)[classes] + _PRIOR_EVENTS * leanings
    rates /= np.bincount(classes, trials)[classes] + prior_trials
    return np.log(rates / overall), np.log((1 - rates) / (1 - overall))
