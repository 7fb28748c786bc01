"""Grouping numbers by sorting, which numpy does far quicker than it finds distinct values."""

import numpy as np

from bitext.ragged import Ints, Ragged, offsets_of


def runs(ordered: Ints) -> tuple[Ints, Ints]:
    """The distinct values of a sorted array, and how often each occurs."""
    new = np.ones(len(ordered), bool)
    np.not_equal(ordered[1:], ordered[:-1], out=new[1:])
    starts = np.flatnonzero(new)
    return ordered[starts], np.diff(starts, append=len(ordered))


def grouped(keys: Ints, count: int) -> Ragged:
    """For each key below `count`, the positions that hold it."""
    places = np.sort(keys.astype(np.int64) << 32 | np.arange(len(keys))).astype(np.int32)
    return Ragged(places, offsets_of(np.bincount(keys, minlength=count)))
