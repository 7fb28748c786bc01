"""From the posteriors of both directions to one set of links.

The grow-diag family is that of Koehn, Och and Marcu 2003; thresholding posteriors is from Liang,
Taskar and Klein 2006.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from bitext.errors import TwinmineError
from bitext.kernels import kernel
from bitext.ragged import Bools, Floats, Ints
from tmtrain.words.corpus import Shard
from tmtrain.words.grids import Grid, Grids, by_source, transposed

THRESHOLD = 0.5
METHODS = (
    "posterior",
    "intersection",
    "union",
    "grow-diag",
    "grow-diag-final",
    "grow-diag-final-and",
    "forward",
    "reverse",
)
# How many of its two words must still be free for a link to be added at the end. 3 adds none.
_FREE_ENDS = {"grow-diag": 3, "grow-diag-final": 1, "grow-diag-final-and": 2}


class LinkedPair(NamedTuple):
    tokens: tuple[list[str], list[str]]
    links: list[tuple[int, int]]  # source and target positions, counted from 0, in order
    confidences: list[float]  # for each link, the mean of its two posteriors
    score: float  # the expected share of the longer side's tokens whose link both directions choose


@dataclass(frozen=True)
class LinkedShard:
    """The links of many pairs, in flat arrays. Those of pair `n` start at `offsets[n]`."""

    shard: Shard  # numbers in `surfaces`
    surfaces: tuple[list[str], list[str]]
    offsets: Ints
    positions: tuple[Ints, Ints]
    confidences: Floats
    scores: Floats

    def tokens(self, side: int) -> Iterator[list[str]]:
        rows = self.shard.sides[side]
        tokens = list(map(self.surfaces[side].__getitem__, rows.values.tolist()))
        return (tokens[start:end] for start, end in pairwise(rows.offsets.tolist()))

    def pairs(self) -> Iterator[LinkedPair]:
        links = list(zip(*(side.tolist() for side in self.positions), strict=True))
        confidences, spans = self.confidences.tolist(), pairwise(self.offsets.tolist())
        for source, target, (start, end), score in zip(
            self.tokens(0), self.tokens(1), spans, self.scores.tolist(), strict=True
        ):
            yield LinkedPair((source, target), links[start:end], confidences[start:end], score)


@kernel
def _mark_best(
    cells: Floats, null: Floats, given_offsets: Ints, generated_offsets: Ints, marks: Floats
) -> None:
    start = 0
    for pair in range(len(given_offsets) - 1):
        width = given_offsets[pair + 1] - given_offsets[pair]
        for token in range(generated_offsets[pair], generated_offsets[pair + 1]):
            best = start
            for cell in range(start, start + width):
                if cells[cell] > cells[best]:
                    best = cell
            marks[best] = cells[best] > null[token]
            start += width


def _best_links(grid: Grid) -> Floats:
    """1 where a given token is the likeliest partner of a generated one."""
    marks = np.zeros_like(grid.cells)
    _mark_best(*grid.by_token(), marks)
    return marks


@kernel
def _grow(chosen: Bools, either: Bools, source_linked: Bools, target_linked: Bools) -> None:
    """Add links of `either` that touch a chosen one and have a free word, until none is left."""
    height, width = chosen.shape
    grew = True
    while grew:
        grew = False
        for i in range(height):
            for j in range(width):
                if not either[i, j] or (source_linked[i] and target_linked[j]):
                    continue
                for near_i in range(max(i - 1, 0), min(i + 2, height)):
                    for near_j in range(max(j - 1, 0), min(j + 2, width)):
                        if chosen[near_i, near_j]:
                            chosen[i, j] = source_linked[i] = target_linked[j] = grew = True


@kernel
def _grow_diagonally(
    forward: Bools,
    reverse: Bools,
    either: Bools,
    source_offsets: Ints,
    target_offsets: Ints,
    free_ends: int,
    source_linked: Bools,
    target_linked: Bools,
    chosen: Bools,
) -> None:
    end = 0
    for pair in range(len(source_offsets) - 1):
        sources = source_linked[source_offsets[pair] : source_offsets[pair + 1]]
        targets = target_linked[target_offsets[pair] : target_offsets[pair + 1]]
        shape = len(sources), len(targets)
        start, end = end, end + shape[0] * shape[1]
        for cell in range(end - start):
            if chosen[start + cell]:
                sources[cell // shape[1]] = targets[cell % shape[1]] = True
        _grow(chosen[start:end].reshape(shape), either[start:end].reshape(shape), sources, targets)
        for direction in (forward, reverse):
            for cell in range(end - start):
                if direction[start + cell]:
                    i, j = cell // shape[1], cell % shape[1]
                    if 2 - sources[i] - targets[j] >= free_ends:
                        chosen[start + cell] = sources[i] = targets[j] = True


def symmetrise(shard: Shard, forward: Bools, reverse: Bools, method: str) -> Bools:
    """Join the links of the two directions. Cells have a row for each source position."""
    simple = {
        "forward": forward,
        "reverse": reverse,
        "intersection": forward & reverse,
        "union": forward | reverse,
    }
    if method in simple:
        return simple[method]
    source, target = shard.sides
    _grow_diagonally(
        forward, reverse, simple["union"], source.offsets, target.offsets, _FREE_ENDS[method],
        np.zeros(len(source.values), bool), np.zeros(len(target.values), bool),
        simple["intersection"],
    )  # fmt: skip
    return simple["intersection"]


def check_method(method: str, threshold: float) -> None:
    if not 0 < threshold < 1:
        raise TwinmineError(f"The threshold must be between 0 and 1, not {threshold}.")
    if method not in METHODS:
        raise TwinmineError(f"Unknown link method {method!r}. Choose from {', '.join(METHODS)}.")


def choose_links(
    shard: Shard, grids: Grids, method: str, threshold: float
) -> tuple[Ints, Floats, Floats]:
    """The chosen cells, the confidence in each, and each pair's score."""
    forward, reverse = by_source(grids)
    if method == "posterior":
        chosen = forward + reverse > 2 * threshold
    else:
        best_forward = transposed(_best_links(grids[0]), shard.target, shard.source)
        chosen = symmetrise(shard, best_forward > 0, _best_links(grids[1]) > 0, method)
    cells = np.flatnonzero(chosen)

    scores, filled = np.zeros(len(shard)), ~shard.lacking_a_side()
    agreed = np.add.reduceat(forward * reverse, shard.cell_offsets[:-1][filled])
    scores[filled] = agreed / np.maximum(shard.source.lengths, shard.target.lengths)[filled]
    return cells, np.minimum((forward[cells] + reverse[cells]) / 2, 1), np.minimum(scores, 1)
