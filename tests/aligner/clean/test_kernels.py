import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from aligner.clean.lengths import gap_odds
from aligner.clean.matching import Partners, match
from bitext.ragged import Ragged

rows = st.lists(st.integers(0, 3), max_size=6)


@given(st.lists(st.tuples(rows, rows, st.integers(0, 1)), min_size=1, max_size=3))
def test_matching_sums_over_every_cell(pairs):
    table = np.random.default_rng(0).random((2, 4, 4)).astype(np.float32)
    partners = Partners(np.arange(0, 17, 4), np.tile(np.arange(4), 4), table.reshape(2, 16))
    own, other, folds = zip(*pairs, strict=True)
    found = match(*map(Ragged.from_rows, (own, other)), np.array(folds, np.int32), partners, 4)

    def place_weight(i, m, j, n):
        spread = 0.15 + 1 / m
        distance = ((i + 0.5) / m - (j + 0.5) / n) / spread
        return (0.4 + 0.6 * 0.5 / spread / (1 + distance**2)) / m

    terms = [
        [table[fold, a, b] * place_weight(i, len(two), j, len(one)) for i, b in enumerate(two)]
        for one, two, fold in pairs
        for j, a in enumerate(one)
    ]
    assert found.support.tolist() == pytest.approx([sum(row) for row in terms], rel=1e-4)
    assert found.best.tolist() == pytest.approx([max(row, default=0) for row in terms], rel=1e-4)


@given(
    st.lists(
        st.tuples(st.floats(-3, 3), st.integers(1, 9), st.booleans()), min_size=1, max_size=11
    ),
    st.floats(-4, 4),
)
def test_gaps_are_every_stretch(tokens, excess):
    evidence, sizes, marks = zip(*tokens, strict=True)
    count, expected = len(tokens), [1e-6] * 4
    for start in range(count):
        for end in range(start + 2, count + 1):
            if not 0.12 * sum(sizes) <= sum(sizes[start:end]) <= 0.85 * sum(sizes):
                continue
            rest = excess + math.log(1 - sum(sizes[start:end]) / sum(sizes)) / 0.2
            odds = ((5 + excess**2) / (5 + rest**2)) ** 3 * math.exp(
                -0.6 * sum(evidence[start:end])
            )
            if start == 0 or end >= count - 1:
                expected[int(start == 0)] += odds / count
            else:
                expected[2] += 2 * odds / count**2
            if (start == 0 or marks[start - 1]) and (end == count or marks[end - 1]):
                expected[3] += odds / 4
    found = gap_odds(
        *(np.array(evidence, np.float32), np.array(sizes, np.float32), np.array(marks)),
        *(np.array([0, count]), np.array([excess]), np.array([0.2])),
    )
    assert found[0].tolist() == pytest.approx(np.log(expected), abs=1e-3)
