"""The probability of each bead, by the forward-backward algorithm over the band.

The lattice is that of Gale and Church (1993), "A program for aligning sentences in bilingual
corpora", with larger beads, and with gaps that cost less to extend than to open.
"""

from typing import NamedTuple

import numpy as np

from aligner.band import Band
from aligner.boxes import Boxes
from bitext.kernels import kernel
from bitext.ragged import Floats, Ints

LONGEST = 6  # sentences on one side of a bead
SHAPES = np.array([(a, b) for a in range(1, LONGEST + 1) for b in range(1, LONGEST + 2 - a)])
SHAPE_NUMBERS = np.full((LONGEST + 1, LONGEST + 1), -1)
SHAPE_NUMBERS[SHAPES[:, 0], SHAPES[:, 1]] = np.arange(len(SHAPES))
_NEVER = -1e30
_LEAST_PROBABILITY = 1e-3
_NEGLIGIBLE = 12.0  # nats below the best way to reach a node


class Gaps(NamedTuple):
    """The scores of sentences that have no partner."""

    alone0: Floats  # for each sentence
    alone1: Floats
    costs: Floats  # for each side: to open, extend and close a gap


class Posteriors(NamedTuple):
    beads: Boxes  # those that have any chance, with their probabilities
    places: Ints  # where each is in the flattened scores
    totals: Floats  # for each node, the log of the summed odds of all paths to it


def likely_beads(band: Band, scores: Floats, gaps: Gaps) -> Posteriors:
    """`scores[node, shape]` is that of the bead that ends there, or -inf. It is overwritten."""
    totals = np.empty((len(scores), 3))
    alone0, alone1 = gaps.alone0[band.corner[0] :], gaps.alone1[band.corner[1] :]
    lattice = band.low, band.high, band.origins, SHAPES, scores, alone0, alone1, gaps.costs, totals
    _forward(*lattice)
    _backward(*lattice, np.zeros_like(totals))
    places = np.flatnonzero(scores > _LEAST_PROBABILITY)
    nodes, shapes = np.divmod(places, len(SHAPES))
    end0, end1 = band.nodes[0][nodes], band.nodes[1][nodes]
    probabilities = np.minimum(scores.flat[places], 1, dtype=np.float64)
    beads = Boxes(end0 - SHAPES[shapes, 0], end0, end1 - SHAPES[shapes, 1], end1, probabilities)
    return Posteriors(beads, places, totals[:, 2])


@kernel
def _log_add(a: float, b: float) -> float:
    if a < b:
        a, b = b, a
    return a if a - b > _NEGLIGIBLE else a + np.log(1.0 + np.exp(b - a))


@kernel
def _forward(
    low: Ints,
    high: Ints,
    origins: Ints,
    shapes: Ints,
    scores: Floats,
    alone0: Floats,
    alone1: Floats,
    gap_costs: Floats,
    totals: Floats,
) -> None:
    """Sum over the paths to each node, in logarithms.

    `totals[node]` holds those that end in a gap of side 0, in a gap of side 1, and ready for
    anything. Each bead's score is replaced by the logarithm of its share of `ready`.
    """
    ways = np.empty(len(shapes))
    for i in range(len(low)):
        for j in range(low[i], high[i] + 1):
            node = origins[i] + j
            best = _NEVER if node else 0.0
            for shape in range(len(shapes)):
                ways[shape] = _NEVER
                if scores[node, shape] > _NEVER / 2:
                    start = origins[i - shapes[shape, 0]] + j - shapes[shape, 1]
                    ways[shape] = totals[start, 2] + scores[node, shape]
                    best = ways[shape] if ways[shape] > best else best
            total = 0.0 if node else 1.0
            for shape in range(len(shapes)):
                if ways[shape] > best - _NEGLIGIBLE:
                    total += np.exp(ways[shape] - best)
            ready = best + np.log(total + 1e-300)
            for side in range(2):
                gap = _NEVER
                if (j > low[i]) if side else (i > 0 and j <= high[i - 1]):
                    start = node - 1 if side else origins[i - 1] + j
                    opened = totals[start, 2] + gap_costs[side, 0]
                    gap = _log_add(opened, totals[start, side] + gap_costs[side, 1])
                    gap += alone1[j - 1] if side else alone0[i - 1]
                totals[node, side] = gap
                ready = _log_add(ready, gap + gap_costs[side, 2])
            totals[node, 2] = ready
            for shape in range(len(shapes)):
                scores[node, shape] = ways[shape] - ready


@kernel
def _backward(
    low: Ints,
    high: Ints,
    origins: Ints,
    shapes: Ints,
    shares: Floats,
    alone0: Floats,
    alone1: Floats,
    gap_costs: Floats,
    totals: Floats,
    flows: Floats,
) -> None:
    """Send a probability of 1 back from the last node, dividing it as it was gathered.

    Each bead that some of it passes through has its share replaced by that probability.
    """
    flows[len(flows) - 1, 2] = 1.0
    for i in range(len(low) - 1, -1, -1):
        for j in range(high[i], low[i] - 1, -1):
            node = origins[i] + j
            ready = flows[node, 2]
            if ready + flows[node, 0] + flows[node, 1] < 1e-7:
                continue
            for shape in range(len(shapes)):
                if shares[node, shape] > -2 * _NEGLIGIBLE:
                    flow = ready * np.exp(shares[node, shape])
                    flows[origins[i - shapes[shape, 0]] + j - shapes[shape, 1], 2] += flow
                    shares[node, shape] = flow
            for side in range(2):
                gap = totals[node, side]
                if gap > _NEVER / 2:
                    closed = np.exp(gap + gap_costs[side, 2] - totals[node, 2])
                    flow = flows[node, side] + ready * closed
                    start = node - 1 if side else origins[i - 1] + j
                    alone = alone1[j - 1] if side else alone0[i - 1]
                    extended = np.exp(totals[start, side] + gap_costs[side, 1] + alone - gap)
                    flows[start, side] += flow * extended
                    flows[start, 2] += flow * (1 - extended)
