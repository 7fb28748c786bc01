"""A number for every cell of a shard, in each direction."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from bitext.kernels import kernel
from bitext.ragged import Floats, Ints, Ragged
from tmtrain.words.corpus import Shard


@dataclass
class Grid:
    """One direction of a shard: for each pair, a row per generated token, a column per given one.

    It starts as t(generated | given). Inference turns it into the posterior of each link.
    """

    given: Ragged
    generated: Ragged
    cells: Floats
    null: Floats  # the same for the null word, by generated token

    def by_token(self) -> tuple[Floats, Floats, Ints, Ints]:
        """The first four arguments of every inference kernel."""
        return self.cells, self.null, self.given.offsets, self.generated.offsets


Grids = tuple[Grid, Grid]
# From a shard to its posteriors, and its log-likelihood in each direction.
Aligner = Callable[[Shard], tuple[Grids, Floats]]


@kernel
def _transpose(cells: Floats, row_offsets: Ints, column_offsets: Ints, out: Floats) -> None:
    start = np.uint64(0)
    for pair in range(len(row_offsets) - 1):
        rows = np.uint64(row_offsets[pair + 1] - row_offsets[pair])
        columns = np.uint64(column_offsets[pair + 1] - column_offsets[pair])
        for column in range(columns):
            for row in range(rows):
                out[start + column * rows + row] = cells[start + row * columns + column]
        start += rows * columns


def transposed(cells: Floats, rows: Ragged, columns: Ragged) -> Floats:
    """Cells that have a row for each token of `rows`, with rows and columns exchanged."""
    out = np.empty_like(cells)
    _transpose(cells, rows.offsets, columns.offsets, out)
    return out


def by_source(grids: Grids) -> tuple[Floats, Floats]:
    """The cells of both directions, each with a row for each source position."""
    forward, reverse = grids
    return transposed(forward.cells, forward.generated, forward.given), reverse.cells
