"""Weighted pairs of numbers, as three parallel arrays."""

import numpy as np

from bitext.ragged import Floats, Ints


def sum_by(numbers: Ints, weights: Floats, size: int) -> Floats:
    """The sum of the weights of each number, for at least `size` numbers."""
    return np.bincount(numbers, weights, size).astype(np.float64)


def sum_by_pair(first: Ints, second: Ints, weights: Floats) -> tuple[Ints, Ints, Floats]:
    """The distinct pairs in order, each with the sum of its weights."""
    size = np.int64(second.max(initial=0)) + 1
    keys, groups = np.unique(first * size + second, return_inverse=True)
    return keys // size, keys % size, sum_by(groups, weights, len(keys))


def mutual_best(first: Ints, second: Ints, weights: Floats) -> Ints:
    """The places of the pairs that are the heaviest of both their members. The last wins a tie."""
    places = np.arange(len(weights))
    chosen = np.ones(len(weights), np.bool_)
    for members in (first, second):
        heaviest = np.full(members.max(initial=0) + 1, -np.inf)
        np.maximum.at(heaviest, members, weights)
        tops = places[weights == heaviest[members]]
        winners = np.zeros(len(heaviest), np.int64)
        np.maximum.at(winners, members[tops], tops)
        chosen &= winners[members] == places
    return places[chosen]
