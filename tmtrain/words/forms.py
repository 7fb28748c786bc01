"""What a table knows of a word: the whole of it, or its first letters."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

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

    @property
    def size(self) -> int:
        return len(self.known) + 1

    @cached_property
    def _numbers(self) -> dict[str, int]:
        return {form: number for number, form in enumerate(self.known)}

    def number(self, words: Sequence[str]) -> Ints:
        find, unknown, length = self._numbers.get, len(self.known), self.prefix_length
        return np.array([find(word[:length], unknown) for word in words], np.int32)
