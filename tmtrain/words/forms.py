"""What a table knows of a word: the whole of it, or its first letters."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray

from bitext.arrayfile import pack_strings, unpack_strings
from bitext.ragged import Floats, Ints
from bitext.vocabulary import number_distinct


@dataclass(frozen=True)
class Forms:
    """One side's forms, most frequent first. All others share the number after the last."""

    known: list[str]
    prefix_length: int | None = None

    @classmethod
    def of(
        cls, words: Sequence[str], counts: Floats, prefix_length: int | None = None, least: int = 1
    ) -> Self:
        """The forms of these words that were seen at least `least` times."""
        numbers, forms = number_distinct(word[:prefix_length] for word in words)
        totals = np.bincount(numbers, counts, len(forms))
        order = np.argsort(-totals, kind="stable")[: np.count_nonzero(totals >= least)]
        return cls([forms[number] for number in order.tolist()], prefix_length)

    @classmethod
    def unpacked(cls, packed: NDArray[np.uint8], prefix_length: int | None) -> Self:
        return cls(unpack_strings(packed), prefix_length and int(prefix_length))

    def packed(self) -> NDArray[np.uint8]:
        return pack_strings(self.known)

    @property
    def size(self) -> int:
        return len(self.known) + 1

    @cached_property
    def _numbers(self) -> dict[str, int]:
        return {form: number for number, form in enumerate(self.known)}

    def number(self, words: Sequence[str]) -> Ints:
        find, unknown, length = self._numbers.get, len(self.known), self.prefix_length
        return np.array([find(word[:length], unknown) for word in words], np.int32)


def checked(array: Floats, *shape: int) -> Floats:
    """A loaded array of weights, if a kernel can trust it. Raises ValueError otherwise."""
    if array.dtype != np.float32 or array.shape != shape:
        raise ValueError("an array has the wrong type or size")
    if array.size and not 0 <= array.min() <= array.max() < np.inf:
        raise ValueError("a weight is out of range")
    return array
