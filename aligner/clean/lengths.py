"""What the lengths of two sides say, and which stretch of one the other may lack."""

import math
from typing import NamedTuple, Self

import numpy as np

from bitext.kernels import kernel
from bitext.ragged import Bools, Floats, Ints

GAPS = ("end gap", "start gap", "middle gap", "clause gap")

_FREEDOM = 5.0  # of Student's t: loose translations make the tails heavy
_SHORT = 40.0  # letters; the spread of the log ratio doubles its square at this length
_USUAL_SPREAD = 0.15
_LEAST_SHARE, _MOST_SHARE = 0.12, 0.85  # a smaller gap is a free translation, a larger a wrong one
_TEMPER = 0.6  # neighbouring tokens are not independent witnesses
_LEAST_TOKENS = 2


class Lengths(NamedTuple):
    """log(second / first) follows Student's t, and spreads wider for short texts."""

    centre: float
    spread: float

    @classmethod
    def fit(cls, first: Floats, second: Floats, trust: Floats) -> Self:
        ratios, widening = np.log(second / first), 1 + 2 * _SHORT / (first + second)
        centre, variance = float(np.median(ratios)) if len(ratios) else 0.0, _USUAL_SPREAD**2
        for _ in range(5):
            squares = (ratios - centre) ** 2 / widening
            weights = trust * (_FREEDOM + 1) / (_FREEDOM + squares / variance)
            variance = (weights @ squares + 20 * _USUAL_SPREAD**2) / (trust.sum() + 20)
            centre = (weights / widening) @ ratios / ((weights / widening).sum() + 1e-9)
        return cls(float(centre), math.sqrt(variance))

    def spreads(self, first: Floats, second: Floats) -> Floats:
        return self.spread * np.sqrt(1 + 2 * _SHORT / (first + second))

    def deviations(self, first: Floats, second: Floats) -> Floats:
        """How much too long the second side is, in spreads."""
        return (np.log(second / first) - self.centre) / self.spreads(first, second)


def gap_odds(
    evidence: Floats, sizes: Floats, marks: Bools, offsets: Ints, excess: Floats, spreads: Floats
) -> Floats:
    """Pairs by GAPS: the log odds that the other side lacks that stretch of this one.

    `excess` is how much too long this side is, in `spreads` of the log ratio.
    """
    odds = np.zeros((len(excess), len(GAPS)))
    _gap_odds(evidence, sizes, marks, offsets, excess, spreads, odds)
    return np.log(odds + 1e-6)


@kernel
def _gap_odds(
    evidence: Floats,
    sizes: Floats,
    marks: Bools,
    offsets: Ints,
    excess: Floats,
    spreads: Floats,
    odds: Floats,
) -> None:
    """The mean over gaps of exp(-evidence in the gap) * t(excess without it) / t(excess)."""
    for pair in range(len(excess)):
        start, end = offsets[pair], offsets[pair + 1]
        total = 0.0
        for j in range(start, end):
            total += sizes[j]
        stride = 1 + (end - start) // 12
        whole = _FREEDOM + excess[pair] ** 2
        for first in range(start, end):
            lost, size = 0.0, 0.0
            for last in range(first, end):
                lost += evidence[last]
                size += sizes[last]
                where = 1 if first == start else 0 if last >= end - 2 else 2
                if size < _LEAST_SHARE * total or size > _MOST_SHARE * total:
                    continue
                if last - first + 1 < _LEAST_TOKENS:
                    continue
                clause = (first == start or marks[first - 1]) and (last == end - 1 or marks[last])
                sampled = where < 2 or (first - start) % stride + (last - start) % stride == 0
                if not clause and not sampled:
                    continue
                rest = excess[pair] + math.log(1 - size / total) / spreads[pair]
                fit = whole / (_FREEDOM + rest * rest)
                share = 1.0 / (end - start)
                if where == 2:
                    share *= 2 * share * stride * stride
                gap = fit * fit * fit * math.exp(min(-_TEMPER * lost, 30.0))
                odds[pair, where] += sampled * share * gap
                odds[pair, 3] += clause * gap / 4
