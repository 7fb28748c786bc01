"""Runs of sentences paired across the two sides, and the best monotone chain of them.

Chaining follows Li (2018), "Minimap2: pairwise alignment for nucleotide sequences".
"""

from collections.abc import Iterable
from typing import NamedTuple, Self

import numpy as np

from bitext.kernels import kernel
from bitext.ragged import Bools, Floats, Ints

_LOOK_BACK = 24
_DRIFT_COST = 0.3


class Boxes(NamedTuple):
    """Runs of sentences on both sides, each pair of runs with a weight."""

    start0: Ints
    end0: Ints
    start1: Ints
    end1: Ints
    weights: Floats

    @classmethod
    def of_sentences(cls, first: Ints, second: Ints, weights: Floats) -> Self:
        return cls(first, first + 1, second, second + 1, weights)

    @classmethod
    def concatenate(cls, parts: Iterable["Boxes"] = ()) -> Self:
        none = np.zeros(0, np.int64)
        listed = [cls.of_sentences(none, none, np.zeros(0)), *parts]
        return cls(*map(np.concatenate, zip(*listed, strict=True)))

    def take(self, which: Ints | Bools) -> Self:
        return type(self)(*(column[which] for column in self))  # type: ignore[arg-type]

    def span(self, side: int) -> tuple[Ints, Ints]:
        return (self.start1, self.end1) if side else (self.start0, self.end0)

    def sums(self, side: int, values: Floats | Ints) -> Floats:
        """For each box, the sum of its sentences' values on one side."""
        running = np.concatenate([[0], np.cumsum(values)])
        start, end = self.span(side)
        return np.asarray(running[end] - running[start])

    def coverage(self, side: int, size: int, without_last: bool = False) -> Floats:
        """For each sentence, the summed probability of the boxes that hold it."""
        start, end = self.span(side)
        steps = np.bincount(start, self.weights, size + 1)
        steps = steps - np.bincount(end - without_last, self.weights, size + 1)
        return np.clip(np.cumsum(steps, dtype=np.float64)[:size], 0, 1)

    def best_chain(self, jump_cost: float = 0.0) -> Ints:
        """The heaviest sequence of boxes that runs forward on both sides, by their numbers."""
        order = np.argsort(self.start0, kind="stable")
        boxes = self.take(order)
        by_end = np.argsort(boxes.end0, kind="stable")
        tree = np.full(int(self.end1.max(initial=0)) + 1, -1)
        previous, totals = np.full(len(order), -1), np.zeros(len(order) + 1)
        chain = np.empty_like(order)
        count = _chain(*boxes, by_end, jump_cost, tree, previous, totals, chain)
        return order[chain[:count][::-1]]


@kernel
def _chain(
    start0: Ints,
    end0: Ints,
    start1: Ints,
    end1: Ints,
    weights: Floats,
    by_end: Ints,
    jump_cost: float,
    tree: Ints,
    previous: Ints,
    totals: Floats,
    chain: Ints,
) -> int:
    """total(box) = weight + max over earlier boxes of (total - min(jump_cost, drift cost)).

    Boxes are sorted by `start0`. `tree` is a Fenwick tree of the best box that ends by each
    column, and `totals[-1]` is 0 for "no box". Writes the chain backwards; returns its length.
    """
    entered, last = 0, -1
    for box in range(len(weights)):
        while entered < box and end0[by_end[entered]] <= start0[box]:
            other = by_end[entered]
            node = end1[other]
            while node < len(tree):
                if totals[other] > totals[tree[node]]:
                    tree[node] = other
                node += node & -node
            entered += 1
        node = start1[box]
        while node > 0:
            if totals[tree[node]] > totals[previous[box]]:
                previous[box] = tree[node]
            node -= node & -node
        best = totals[previous[box]] - jump_cost
        for other in range(box - _LOOK_BACK if box > _LOOK_BACK else 0, box):
            rows, columns = start0[box] - end0[other], start1[box] - end1[other]
            if rows >= 0 and columns >= 0:
                drift = abs(rows - columns) / np.sqrt(1.0 + rows + columns)
                total = totals[other] - _DRIFT_COST * drift
                if total > best:
                    best, previous[box] = total, other
        totals[box] = best + weights[box]
        if last < 0 or totals[box] > totals[last]:
            last = box
    count = 0
    while last >= 0:
        chain[count] = last
        last = previous[last]
        count += 1
    return count
