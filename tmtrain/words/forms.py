"""What a table knows of a word: the whole of it, or its first letters."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import repeat
from typing import Self

import numpy as np
from numpy.typing import NDArray

from bitext.arrayfile import pack_strings, unpack_strings
from bitext.ragged import Floats, Ints
from bitext.vocabulary import number_distinct


def _prefixes(words: Sequence[str], length: int | None) -> Sequence[str]:
    """A Han character or a Hangul syllable says about as much as three letters."""
    if length is None:
        return words
    dense = (length + 1) // 3
    return [word[: dense if "\u3400" <= word < "\ud7b0" else length] for word in words]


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
        numbers, forms = number_distinct(_prefixes(words, prefix_length))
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
        forms, unknown = _prefixes(words, self.prefix_length), repeat(len(self.known))
        return np.fromiter(map(self._numbers.get, forms, unknown), np.int32, len(words))


def checked(array: Floats, *shape: int) -> Floats:
    """A loaded array of weights, if a kernel can trust it. Raises ValueError otherwise."""
    if array.dtype != np.float32 or array.shape != shape:
        raise ValueError("an array has the wrong type or size")
    if array.size and not 0 <= array.min() <= array.max() < np.inf:
        raise ValueError("a weight is out of range")
    return array
