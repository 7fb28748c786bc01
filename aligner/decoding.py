"""From the probabilities of all likely beads to one alignment."""

from itertools import pairwise

import numpy as np

from aligner.boxes import Boxes
from aligner.side import Sides
from bitext.formats.beads import Bead
from bitext.ragged import Ints

_BREAK_EVEN = 0.5  # a bead that is less likely than this lowers the expected F1


def best_path(likely: Boxes, sides: Sides) -> Ints:
    """The chain of beads with the most expected to be right: minimum Bayes risk decoding.

    A bead that is right counts for precision and recall. The sentences that it takes are no
    longer beads of their own, which count for precision only.
    """
    gains = 2 * likely.weights - _BREAK_EVEN
    for k, side in enumerate(sides):
        gains -= likely.sums(k, 1 - likely.coverage(k, len(side)) - _BREAK_EVEN)
    useful = np.flatnonzero(gains > 0)
    return useful[likely._replace(weights=gains).take(useful).best_chain()]


def beads_by_document(path: Boxes, likely: Boxes, sides: Sides) -> list[list[Bead]]:
    """Each document's beads, with a bead of its own for each sentence that the path leaves out."""
    alone0, alone1 = (1 - likely.coverage(k, len(side)) for k, side in enumerate(sides))
    bounds = np.searchsorted(path.start0, sides[0].starts).tolist()
    documents = sides[0].documents[path.start0]
    local = (bound - sides[k].starts[documents] for k in (0, 1) for bound in path.span(k))
    rows = list(zip(*(column.tolist() for column in (*local, path.weights)), strict=True))
    starts = [pairwise(side.starts.tolist()) for side in sides]
    return [
        _with_gaps(
            rows[low:high], alone0[start0 : end0 - 1].tolist(), alone1[start1 : end1 - 1].tolist()
        )
        for (low, high), (start0, end0), (start1, end1) in zip(
            pairwise(bounds), *starts, strict=True
        )
    ]


def _with_gaps(
    rows: list[tuple[int, int, int, int, float]], alone0: list[float], alone1: list[float]
) -> list[Bead]:
    beads = []
    done0 = done1 = 0
    for start0, end0, start1, end1, probability in [*rows, (len(alone0), 0, len(alone1), 0, 0.0)]:
        if start0 > done0 or start1 > done1:
            beads += [Bead((i,), (), alone0[i]) for i in range(done0, start0)]
            beads += [Bead((), (j,), alone1[j]) for j in range(done1, start1)]
        beads.append(Bead(tuple(range(start0, end0)), tuple(range(start1, end1)), probability))
        done0, done1 = end0, end1
    return beads[:-1]
