"""What a bead's form says, words aside: its shape, lengths, punctuation and layout.

The parameters start from broad defaults, and are estimated again from each round's beads.
"""

from typing import NamedTuple

import numpy as np

from aligner.band import Band
from aligner.boxes import Boxes
from aligner.lattice import LONGEST, SHAPE_NUMBERS, SHAPES, Gaps
from aligner.layout import Mark, alone_scores, join_scores
from aligner.lengths import STEPS_PER_ROOT, Lengths
from aligner.side import Side, Sides
from bitext.kernels import kernel
from bitext.ragged import Floats, Ints

_PRIOR_BEADS = 30
_SHAPE_DECAY = 0.15  # for each sentence beyond one a side
_PRIOR_OPENING, _PRIOR_CHANCES = 0.01, 100
_PRIOR_EXTENSION, _PRIOR_GAPS = 0.6, 10
_MOST_OPENING, _MOST_EXTENSION = 0.2, 0.9


class _Runs(NamedTuple):
    """For each node of one side, and each number of sentences that end there."""

    roots: Floats  # the square root of their length
    scores: Floats
    reach: Ints  # the most sentences that may be joined

    def after(self, node: int) -> "_Runs":
        return _Runs(self.roots[node:], self.scores[node:], self.reach[node:])


class Form:
    def __init__(self, sides: Sides, marks: list[Mark], beads: Boxes, longest: int) -> None:
        """Estimate from beads weighted by their probabilities. There may be none.

        `longest` is the most sentences that a bead may have on one side.
        """
        total = float(beads.weights.sum())
        prior = _SHAPE_DECAY ** SHAPES.sum(axis=1)
        shapes = SHAPE_NUMBERS[beads.end0 - beads.start0, beads.end1 - beads.start1]
        seen = np.bincount(shapes, beads.weights, len(SHAPES)) + _PRIOR_BEADS * prior / prior.sum()
        self._shape_scores = np.log(seen / seen.sum())
        self._lengths = Lengths.estimate(sides, beads)
        self._marks = [(mark, mark.agreement(beads)) for mark in marks]
        self._runs, alone, costs = [], [], []
        for k, side in enumerate(sides):
            matched = beads.coverage(k, len(side))
            joined = beads.coverage(k, len(side), without_last=True)
            join, cut = join_scores(side, matched, joined)
            judged = (side.lengths > 0) * float(total > 0)
            unmatched = (1 - matched) * judged
            unpaired, paired = alone_scores(side, unmatched, judged)
            self._runs.append(_runs(side, self._lengths, k, join + paired, cut + paired))
            alone.append(unpaired)
            costs.append(_gap_costs(unmatched, total))
        self._shape_scores += np.log1p(-np.exp(costs[0][0]) - np.exp(costs[1][0]))
        self.gaps = Gaps(alone[0], alone[1], np.array(costs))
        self.reaches = self._runs[0].reach, self._runs[1].reach
        for reach in self.reaches:
            np.minimum(reach, longest, out=reach)

    def scores(self, band: Band) -> Floats:
        """The score of each bead of the band, by its last node and shape; -inf if it cannot be."""
        last0, last1 = band.nodes[0] - 1, band.nodes[1] - 1
        odds = np.ones(len(last0))
        for mark, agreement in self._marks:
            odds *= mark.odds(agreement, last0, last1)
        scores = np.full((len(odds), len(SHAPES)), -np.inf, np.float32)
        _score_beads(
            band.low, band.high, band.origins, SHAPE_NUMBERS, self._shape_scores,
            self._lengths.scores, np.log(odds),
            *self._runs[0].after(band.corner[0]), *self._runs[1].after(band.corner[1]), scores,
        )  # fmt: skip
        return scores


def _gap_costs(unmatched: Floats, beads: float) -> Floats:
    extensions = np.minimum(unmatched[1:], unmatched[:-1]).sum()
    total = unmatched.sum()
    opening = (total - extensions + _PRIOR_CHANCES * _PRIOR_OPENING) / (beads + _PRIOR_CHANCES)
    extension = (extensions + _PRIOR_GAPS * _PRIOR_EXTENSION) / (total + _PRIOR_GAPS)
    extension = min(extension, _MOST_EXTENSION)
    return np.log([min(opening, _MOST_OPENING), extension, 1 - extension])


def _runs(side: Side, lengths: Lengths, k: int, join: Floats, cut: Floats) -> _Runs:
    nodes = np.arange(len(side))
    last_wall = np.maximum.accumulate(np.where(np.roll(side.walls, 1), nodes, 0))
    reach = np.append(0, (nodes - last_wall + 1)[:-1])
    starts = np.maximum(nodes[:, None] - np.arange(1, LONGEST + 1), 0)
    sums, joins = (np.append(0, np.cumsum(values)) for values in (lengths.scaled[k], join))
    roots = np.sqrt(sums[nodes, None] - sums[starts] + 1).astype(np.float32)
    scores = (
        lengths.surprises(k, roots) + (joins[nodes - 1] + cut[nodes - 1])[:, None] - joins[starts]
    )
    return _Runs(roots, scores.astype(np.float32), reach)


@kernel
def _score_beads(
    low: Ints,
    high: Ints,
    origins: Ints,
    shape_numbers: Ints,
    shape_scores: Floats,
    length_scores: Floats,
    node_scores: Floats,
    roots0: Floats,
    scores0: Floats,
    reach0: Ints,
    roots1: Floats,
    scores1: Floats,
    reach1: Ints,
    scores: Floats,
) -> None:
    """Add up the parts for each bead that lies within the band and spans no wall."""
    last_step = len(length_scores) - 1
    for i in range(1, len(low)):
        for j in range(low[i], high[i] + 1):
            node = origins[i] + j
            for a in range(1, reach0[i] + 1):
                for b in range(1, reach1[j] + 1):
                    shape = shape_numbers[a, b]
                    if shape < 0 or a > i or j - b < low[i - a]:
                        break
                    if j - b <= high[i - a]:
                        step = int(abs(roots0[i, a - 1] - roots1[j, b - 1]) * STEPS_PER_ROOT)
                        scores[node, shape] = (
                            shape_scores[shape]
                            + length_scores[step if step < last_step else last_step]
                            + scores0[i, a - 1]
                            + scores1[j, b - 1]
                            + node_scores[node]
                        )
