import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import csr_array

from bitext.retrieval import strongest_per_row, top_k


def sparse(seed, rows):
    random = np.random.default_rng(seed)
    return random.integers(1, 4, (rows, 12)) * (random.random((rows, 12)) < 0.3)


def best_columns(row, count):
    return sorted(np.flatnonzero(row), key=lambda column: (-row[column], column))[:count]


@given(st.integers(0, 999), st.integers(1, 6))
def test_top_k_agrees_with_comparing_all_pairs(seed, k):
    queries, documents = sparse(seed, 7), sparse(seed + 1, 9)
    found = top_k(csr_array(queries), csr_array(documents), k)
    for rows, scores, products in zip(*found, queries @ documents.T, strict=True):
        assert rows[rows >= 0].tolist() == best_columns(products, k)
        assert scores[rows >= 0].tolist() == products[rows[rows >= 0]].tolist()


@given(st.integers(0, 999), st.integers(1, 4))
def test_strongest_entries(seed, count):
    matrix = sparse(seed, 5)
    for kept, row in zip(
        strongest_per_row(csr_array(matrix), count).toarray(), matrix, strict=True
    ):
        assert np.flatnonzero(kept).tolist() == sorted(best_columns(row, count))
