"""Beads as Vecalign writes them: `[3, 4]:[5]:0.98`, counted from 0, with `[]` for no partner."""

from collections.abc import Iterable
from typing import NamedTuple, TextIO


class Bead(NamedTuple):
    """Sentences of two documents, by number, that translate each other. One side may be empty."""

    first: tuple[int, ...]
    second: tuple[int, ...]
    probability: float = 1.0  # that exactly these sentences belong together


def write_beads(beads: Iterable[Bead], file: TextIO) -> None:
    file.writelines(
        f"{list(first)}:{list(second)}:{probability:.4f}\n" for first, second, probability in beads
    )
