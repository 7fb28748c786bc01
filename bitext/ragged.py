"""Rows of unequal length, in two flat arrays that kernels can walk."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.integer[Any]]
Floats = NDArray[np.floating[Any]]
Bools = NDArray[np.bool_]


def offsets_of(lengths: Ints | Bools | Sequence[int]) -> Ints:
    """Where each row starts, and then where the last one ends."""
    offsets = np.zeros(len(lengths) + 1, np.int64)
    np.cumsum(lengths, dtype=np.int64, out=offsets[1:])
    return offsets


@dataclass(frozen=True, slots=True)
class Ragged:
    """Row `i` is `values[offsets[i]:offsets[i + 1]]`. Values are int32 and offsets int64."""

    values: Ints
    offsets: Ints

    @classmethod
    def from_rows(cls, rows: Sequence[Sequence[int]]) -> Self:
        offsets = offsets_of([len(row) for row in rows])
        return cls(np.fromiter(chain.from_iterable(rows), np.int32, offsets[-1]), offsets)

    @classmethod
    def concatenate(cls, parts: Iterable["Ragged"]) -> Self:
        listed: list[Ragged] = [cls.from_rows([]), *parts]
        lengths = np.concatenate([part.lengths for part in listed])
        return cls(np.concatenate([part.values for part in listed]), offsets_of(lengths))

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __getitem__(self, row: int) -> Ints:
        return self.values[self.offsets[row] : self.offsets[row + 1]]

    @property
    def lengths(self) -> Ints:
        return np.diff(self.offsets)

    def row_numbers(self) -> Ints:
        """The row of each value."""
        return np.repeat(np.arange(len(self), dtype=np.int32), self.lengths)

    def take(self, rows: Ints) -> Self:
        starts = self.offsets[rows]
        lengths = self.offsets[rows + 1] - starts
        offsets = offsets_of(lengths)
        places = np.repeat(starts - offsets[:-1], lengths) + np.arange(offsets[-1])
        return type(self)(self.values[places], offsets)

    def where(self, keep: Bools) -> Self:
        """The same rows, with only the values that `keep` marks."""
        return type(self)(self.values[keep], offsets_of(keep)[self.offsets])

    def mapped(self, mapping: Ints) -> Self:
        return type(self)(mapping[self.values], self.offsets)
