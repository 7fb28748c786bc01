"""The part of the alignment matrix that is searched, chosen so that work is linear in the text.

Node (i, j) stands after i sentences of the first side and j of the second. The band follows the
best chain of seeds, which are likely sentence pairs, and is narrow where they are dense.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Self

import numpy as np

from aligner.boxes import Boxes
from bitext.ragged import Ints, offsets_of

_MARGIN = 2  # sentences by which a seed may be out
_WIDEST = 400
_NARROWEST = 15
_MOST_NODES = 2_000_000  # in one document, unless that leaves less than the narrowest band
_JUMP_COST = 4.0
_NEAR, _LEAST_SUPPORT = 12, 1.5
_CERTAIN = 1e4
_NODES_PER_SHARD = 50_000


@dataclass(frozen=True)
class Band:
    """Row i holds the nodes (i, low[i]) to (i, high[i]), counted from `corner`. Both only rise."""

    low: Ints
    high: Ints
    corner: tuple[int, int] = (0, 0)

    @classmethod
    def around(cls, seeds: Boxes, starts0: Ints, starts1: Ints) -> Self:
        """The band along the seeds, pinched to one node at each end of each document."""
        ends = np.full(len(starts0) - 1, _CERTAIN)
        seeds = Boxes.concatenate(
            [seeds, Boxes.of_sentences(starts0[1:] - 1, starts1[1:] - 1, ends)]
        )
        sizes = np.diff(starts0)
        widest = np.clip(_MOST_NODES / 2 / sizes.max(), _NARROWEST, _WIDEST)
        low, high = _between(_supported(seeds.take(seeds.best_chain(_JUMP_COST))), widest)
        rows = np.arange(starts0[-1])
        low = low[np.maximum(rows - _MARGIN, 0)] - 1
        high = high[np.minimum(rows + _MARGIN - 1, rows[-1])] + 1
        first, last = np.repeat(starts1[:-1], sizes), np.repeat(starts1[1:] - 1, sizes)
        low, high = np.clip(low, first, last), np.clip(high, first, last)
        low[starts0[:-1]], high[starts0[1:] - 1] = starts1[:-1], starts1[1:] - 1
        return cls(np.minimum.accumulate(low[::-1])[::-1].copy(), np.maximum.accumulate(high))

    def shards(self, starts: Ints) -> Iterator[Self]:
        """Bands of whole documents, which can be solved independently."""
        nodes_before = (self.origins + self.low)[starts[:-1]]
        _, firsts = np.unique(nodes_before // _NODES_PER_SHARD, return_index=True)
        for start, stop in pairwise([*starts[firsts].tolist(), len(self.low)]):
            column = int(self.low[start])
            low, high = self.low[start:stop] - column, self.high[start:stop] - column
            yield type(self)(low, high, (start, column))

    def transposed(self) -> Self:
        columns = np.arange(self.high[-1] + 1)
        low = np.searchsorted(self.high, columns)
        return type(self)(low, np.searchsorted(self.low, columns, "right") - 1, self.corner[::-1])

    @cached_property
    def origins(self) -> Ints:
        """Nodes are numbered row by row: (i, j) is `origins[i] + j`."""
        return offsets_of(self.high - self.low + 1)[:-1] - self.low

    @cached_property
    def nodes(self) -> tuple[Ints, Ints]:
        """The row and column of each node, with the corner added."""
        rows = np.repeat(np.arange(len(self.low)), self.high - self.low + 1)
        return rows + self.corner[0], np.arange(len(rows)) - self.origins[rows] + self.corner[1]


def _supported(chain: Boxes) -> Boxes:
    """The chain without its lone light seeds, which may be there by chance."""
    running = np.append(0, np.cumsum(np.minimum(chain.weights, _LEAST_SUPPORT)))
    places = chain.start0 + chain.start1
    low, high = (np.searchsorted(places, places + step) for step in (-_NEAR, _NEAR))
    return chain.take(running[high] - running[low] > _LEAST_SUPPORT - 1e-6)


def _between(chain: Boxes, widest: float) -> tuple[Ints, Ints]:
    """For each sentence of side 0, the columns where a path through the chain's boxes may be."""
    corners0, corners1 = (np.append(0, np.column_stack(chain.span(side))) for side in (0, 1))
    rows, columns = np.diff(corners0), np.diff(corners1)
    slopes = columns / np.maximum(rows, 1)
    # Between two corners the path may stray like a random walk, or make up their offset at once.
    strays = np.minimum(2 * np.sqrt(rows + columns) + np.abs(rows - columns), widest)
    strays *= np.maximum(slopes, 1)
    step = np.repeat(np.arange(len(rows)), rows)
    middle = corners1[step] + (np.arange(len(step)) - corners0[step]) * slopes[step]
    low = np.maximum(middle - strays[step], corners1[step])
    high = np.minimum(middle + slopes[step] + strays[step], corners1[step + 1])
    return low.astype(np.int64), high.astype(np.int64)
