"""hunalign's ladder: a rung `n m score` where each bead starts, then one at the two totals."""

from collections.abc import Iterable
from typing import TextIO

from bitext.formats.beads import Bead


def write_ladder(beads: Iterable[Bead], file: TextIO) -> None:
    """The beads must run forward on both sides."""
    done0 = done1 = 0
    for first, second, probability in beads:
        file.write(f"{done0}\t{done1}\t{probability:.4f}\n")
        done0 += len(first)
        done1 += len(second)
    file.write(f"{done0}\t{done1}\t0\n")
