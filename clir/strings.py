"""Lists of strings that stay in the memory-mapped file, so that opening an index reads none."""

from bisect import bisect_left
from collections.abc import Iterable, Mapping
from functools import cached_property
from itertools import pairwise
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from bitext.ragged import Ints, Ragged, offsets_of

_LAST_CHARACTER = "\U0010ffff"
_STRIDE = 16


def checked_rows(arrays: Mapping[str, NDArray[Any]], name: str) -> Ragged:
    """Stored rows. Their values are not read through: numpy checks each where it is used."""
    values, offsets = arrays[name], arrays[f"{name}.offsets"]
    if values.dtype.kind not in "iu" or offsets.dtype != np.int64:
        raise ValueError("an array has the wrong type")
    if offsets[0] or (offsets[-1],) != values.shape or (offsets[1:] < offsets[:-1]).any():
        raise ValueError("rows do not cover their values")
    return Ragged(values, offsets)


class Strings:
    def __init__(self, data: NDArray[np.uint8], offsets: Ints) -> None:
        self.data, self.offsets = data, offsets
        # Plain memory views are several times quicker to index than arrays.
        self._bytes, self._offsets = data.data, offsets.data

    @classmethod
    def of(cls, strings: Iterable[str]) -> Self:
        encoded = [string.encode(errors="replace") for string in strings]
        data = np.frombuffer(b"".join(encoded), np.uint8)
        return cls(data, offsets_of(list(map(len, encoded))))

    @classmethod
    def stored(cls, arrays: Mapping[str, NDArray[Any]], name: str) -> Self:
        rows = checked_rows(arrays, name)
        return cls(rows.values.view(np.uint8), rows.offsets)

    def arrays(self, name: str) -> dict[str, NDArray[Any]]:
        return {name: self.data, f"{name}.offsets": self.offsets}

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __getitem__(self, number: int) -> str:
        piece = self._bytes[self._offsets[number] : self._offsets[number + 1]]
        return str(piece, "utf-8", "replace")

    def tolist(self) -> list[str]:
        data = self.data.tobytes()
        return [data[a:b].decode(errors="replace") for a, b in pairwise(self.offsets.tolist())]

    def take(self, numbers: Ints) -> list[str]:
        """Decodes them as one text, parted by zeros, unless one of them holds a zero."""
        rows = Ragged(self.data, self.offsets).take(numbers)
        joined = np.insert(rows.values, rows.offsets[1:], 0).tobytes()
        found = joined.decode(errors="replace").split("\0")[:-1]
        return found if len(found) == len(numbers) else [self[n] for n in numbers.tolist()]


class SortedStrings(Strings):
    """Strings in the order of their code points."""

    def find(self, string: str) -> int | None:
        place = self._place(string)
        return place if place < len(self) and self[place] == string else None

    def starting_with(self, prefix: str) -> range:
        return range(self._place(prefix), self._place(prefix + _LAST_CHARACTER))

    def ending_with(self, suffix: str, by_ending: Ints) -> Ints:
        """`by_ending` numbers the strings in the order that they have when read backwards."""

        def backwards(number: int) -> str:
            return self[number][::-1]

        order, wanted = by_ending.data, suffix[::-1]
        start = bisect_left(order, wanted, key=backwards)
        if start == len(order) or not backwards(order[start]).startswith(wanted):
            return by_ending[:0]
        return by_ending[start : bisect_left(order, wanted + _LAST_CHARACTER, start, key=backwards)]

    @cached_property
    def _landmarks(self) -> list[str]:
        return self.take(np.arange(0, len(self), _STRIDE))

    def _place(self, string: str) -> int:
        """Most of the bisection runs over a plain list of every few strings."""
        block = bisect_left(self._landmarks, string)
        return bisect_left(
            self, string, max(block - 1, 0) * _STRIDE, min(block * _STRIDE, len(self))
        )
