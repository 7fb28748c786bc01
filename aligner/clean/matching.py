"""Looking up, for every token of one side, its possible partners on the other."""

from typing import NamedTuple

import numpy as np

from aligner.clean.batch import Batch
from bitext.kernels import kernel
from bitext.ragged import Floats, Ints, Ragged, offsets_of

_ANYWHERE = 0.4  # the share of partners whose place says nothing
_SPREAD = 0.15  # of the others around the diagonal, as a share of the text
_MOST_PARTNERS = 30


class Partners(NamedTuple):
    """Compressed rows of the forms that may translate each form, with a weight in each fold."""

    offsets: Ints
    forms: Ints
    weights: Floats  # folds by entries


class Matches(NamedTuple):
    """One value for each token."""

    support: Floats
    best: Floats  # the largest term of `support`
    partner: Ints  # the token that gave it; -1 if there is none


def strongest(rows: Ints, strengths: Floats, row_count: int) -> tuple[Ints, Ints]:
    """The best few entries of each row, in order of row, and the rows' offsets among them."""
    order = np.flatnonzero(strengths > 0)
    order = order[np.lexsort((-strengths[order], rows[order]))]
    starts = offsets_of(np.bincount(rows[order], minlength=row_count))
    kept = order[np.arange(len(order)) - starts[rows[order]] < _MOST_PARTNERS]
    return kept, offsets_of(np.bincount(rows[kept], minlength=row_count))


def match(own: Ragged, other: Ragged, folds: Ints, partners: Partners, other_forms: int) -> Matches:
    count = len(own.values)
    matches = Matches(
        np.zeros(count, np.float32), np.zeros(count, np.float32), np.full(count, -1, np.int64)
    )
    _match(
        *(own.values, own.offsets, other.values, other.offsets),
        folds,
        partners.offsets,
        partners.forms.astype(np.int32, copy=False),
        np.ascontiguousarray(partners.weights, np.float32),
        np.full(other_forms, -1, np.int64),
        np.empty(len(other.values), np.int64),
        *matches,
    )
    return matches


def match_equal(batch: Batch, side: int, keys: Ints, weights: Floats | float = 1.0) -> Matches:
    """Match the tokens that have the same key. `keys` and `weights` go by word number."""
    by_key = np.zeros((1, len(keys)), np.float32)
    by_key[0, keys] = weights
    itself = Partners(np.arange(len(keys) + 1), np.arange(len(keys)), by_key)
    own, other = batch.sides[side].mapped(keys), batch.sides[1 - side].mapped(keys)
    return match(own, other, np.zeros_like(batch.folds), itself, len(keys))


@kernel
def _match(
    own: Ints,
    own_offsets: Ints,
    other: Ints,
    other_offsets: Ints,
    folds: Ints,
    row_offsets: Ints,
    row_forms: Ints,
    weights: Floats,
    last_place: Ints,
    earlier_place: Ints,
    support: Floats,
    best: Floats,
    partner: Ints,
) -> None:
    """support[j] = sum over i of a(i | j) * weight(own[j], other[i]).

    a(i | j) mixes an even choice among the m other tokens with a bell around the diagonal.
    """
    for pair in range(len(folds)):
        start, end = other_offsets[pair], other_offsets[pair + 1]
        for i in range(start, end):
            earlier_place[i] = last_place[other[i]]
            last_place[other[i]] = i
        first, last = own_offsets[pair], own_offsets[pair + 1]
        step = 1.0 / (end - start)
        spread = _SPREAD + step
        for j in range(first, last):
            place = (j - first + 0.5) / (last - first)
            for entry in range(row_offsets[own[j]], row_offsets[own[j] + 1]):
                i = last_place[row_forms[entry]]
                while i >= start:
                    distance = ((i - start + 0.5) * step - place) / spread
                    bell = 0.5 / spread / (1.0 + distance * distance)
                    term = weights[folds[pair], entry] * step * (_ANYWHERE + (1 - _ANYWHERE) * bell)
                    support[j] += term
                    if term > best[j]:
                        best[j] = term
                        partner[j] = i
                    i = earlier_place[i]
