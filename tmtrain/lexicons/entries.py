"""A table's entries as plain columns, on which merging, pruning and building all work."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np

from bitext.lexicon import Table
from bitext.ragged import Bools, Floats, Ints, offsets_of


class Entries(NamedTuple):
    given: Ints
    generated: Ints
    weights: Floats
    origins: Ints
    parts: Ints

    @classmethod
    def plain(cls, given: Ints, generated: Ints, weights: Floats) -> Self:
        """Entries of the first origin, with no parts of speech."""
        size = len(given)
        return cls(given, generated, weights, np.ones(size, np.uint32), np.zeros(size, np.uint16))

    @classmethod
    def of(cls, table: Table) -> Self:
        parts = np.zeros(len(table.generated), np.uint16) if table.parts is None else table.parts
        return cls(table.given(), table.generated, table.probabilities, table.origins, parts)

    @classmethod
    def concatenate(cls, several: Sequence["Entries"]) -> Self:
        return cls._make(np.concatenate(column) for column in zip(*several, strict=True))

    def take(self, places: Ints | Bools) -> Self:
        return type(self)._make(column[places] for column in self)

    def swapped(self) -> Self:
        return self._replace(given=self.generated, generated=self.given)

    def keys(self) -> Ints:
        """A number that only entries for the same two words share."""
        return self.given.astype(np.int64) << 32 | self.generated

    def summed(self) -> Self:
        """One entry for each two words, in order of first appearance."""
        keys = self.keys()
        order = np.argsort(keys, kind="stable")
        starts = np.flatnonzero(np.diff(keys[order], prepend=-1))
        firsts = order[starts]
        distinct = type(self)(
            self.given[firsts],
            self.generated[firsts],
            np.add.reduceat(self.weights[order], starts),
            np.bitwise_or.reduceat(self.origins[order], starts),
            np.bitwise_or.reduceat(self.parts[order], starts),
        )
        return distinct.take(np.argsort(firsts))

    def row_sums(self) -> Floats:
        """For each entry, the weight of its whole row."""
        return np.bincount(self.given, self.weights)[self.given].astype(np.float64)

    def normalised(self) -> Self:
        return self._replace(weights=self.weights / np.maximum(self.row_sums(), 1e-300))

    def table(self, given_count: int) -> Table:
        """The table of distinct entries. Those of equal weight keep their order."""
        probabilities = self.weights.astype(np.float32)
        kept = np.flatnonzero(probabilities > 0)
        # The bits of positive floats sort as the floats do, so one key serves for both columns.
        keys = (self.given[kept].astype(np.int64) << 32) - probabilities[kept].view(np.int32)
        order = kept[np.argsort(keys, kind="stable")]
        return Table(
            offsets_of(np.bincount(self.given[order], minlength=given_count)),
            self.generated[order].astype(np.int32),
            probabilities[order],
            self.origins[order].astype(np.uint32),
            self.parts[order].astype(np.uint16) if self.parts.any() else None,
        )
