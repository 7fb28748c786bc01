import math
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bitext.ngrams import advance, checked_ngrams, train_ngrams
from bitext.ragged import Ragged

SIZE = 4
UNKNOWN, END, START = SIZE, SIZE + 1, SIZE + 2
texts = st.lists(st.lists(st.integers(0, SIZE - 1), max_size=8), max_size=12)


def reference(rows, order, size=SIZE):
    """Interpolated modified Kneser-Ney, straight from Chen and Goodman's equations."""
    end, start = size + 1, size + 2
    padded = [(start, *row, end) for row in rows]
    raw = Counter(
        text[i : i + n]
        for text in padded
        for n in range(1, order + 1)
        for i in range(len(text) - n + 1)
    )
    del raw[(start,)]
    before = Counter(gram[1:] for gram in raw)
    counts = {g: c if len(g) == order or g[0] == start else before[g] for g, c in raw.items()}

    def discounts(length):
        n = Counter(count for gram, count in counts.items() if len(gram) == length)
        if all(n[k] for k in (1, 2, 3, 4)):
            y = n[1] / (n[1] + 2 * n[2])
            found = [k - (k + 1) * y * n[k + 1] / n[k] for k in (1, 2, 3)]
            if min(found) > 0:
                return [0, *found]
        return [0, 0.5, 1, 1.5]

    def probability(history, word):
        lower = probability(history[1:], word) if history else 1 / (size + 2)
        seen = {gram[-1]: count for gram, count in counts.items() if gram[:-1] == history}
        if not seen:
            return lower
        discount, own = discounts(len(history) + 1), seen.get(word, 0)
        freed = sum(discount[min(count, 3)] for count in seen.values())
        return (own - discount[min(own, 3)] + freed * lower) / sum(seen.values())

    def score(row):
        text = (start, *row, end)
        return sum(
            math.log(probability(text[max(i - order + 1, 0) : i], text[i]))
            for i in range(1, len(text))
        )

    return score


@given(texts, st.integers(1, 4), st.lists(st.integers(0, UNKNOWN), max_size=6))
def test_scores_follow_the_equations(rows, order, query):
    model = train_ngrams(Ragged.from_rows(rows), SIZE, order)
    assert model.score(Ragged.from_rows([query]))[0] == pytest.approx(
        reference(rows, order)(query), abs=1e-4
    )


def test_estimated_discounts_follow_the_equations():
    random = np.random.default_rng(0)
    rows = [(random.zipf(1.4, 8) % 300).tolist() for _ in range(200)]
    model, expected = train_ngrams(Ragged.from_rows(rows), 300, 3), reference(rows, 3, 300)
    queries = [rows[0], rows[1][::-1]]
    assert model.score(Ragged.from_rows(queries)) == pytest.approx(
        list(map(expected, queries)), abs=1e-3
    )


@given(texts, st.integers(1, 4))
def test_every_state_holds_a_distribution(rows, order):
    model = checked_ngrams(train_ngrams(Ragged.from_rows(rows), SIZE, order)._asdict(), SIZE)
    for state in set(model.states.tolist()):
        total = sum(math.exp(advance(model, state, word)[0]) for word in range(END + 1))
        assert total == pytest.approx(1, abs=1e-4)


@pytest.mark.parametrize("name", ["children", "suffixes", "states"])
def test_a_damaged_model_is_refused(name):
    arrays = train_ngrams(Ragged.from_rows([[0, 1, 2], [1, 2]]), SIZE, 3)._asdict()
    arrays[name][-2] = 1_000
    with pytest.raises(ValueError):
        checked_ngrams(arrays, SIZE)
