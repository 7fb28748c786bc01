"""The nearest rows of a sparse matrix, through an inverted index: no pair is tried in vain."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from bitext.kernels import kernel
from bitext.ragged import Floats, Ints
from bitext.workers import SERIAL, Workers

_QUERIES_PER_SHARD = 1024


class Neighbours(NamedTuple):
    """A row for each query, best first. Where there are too few, rows are -1 and scores 0."""

    rows: Ints
    scores: Floats


def unit_rows(matrix: csr_array) -> csr_array:
    """The matrix with each row scaled to length 1, so that dot products are cosines."""
    scaled = csr_array(matrix, dtype=np.float32, copy=True)
    norms = np.sqrt(scaled.multiply(scaled).sum(axis=1))
    scaled.data /= np.repeat(np.maximum(norms, 1e-12), np.diff(scaled.indptr))
    return scaled


def strongest_per_row(matrix: csr_array, count: int) -> csr_array:
    """The matrix with only the `count` largest entries of each row."""
    columns = np.full((matrix.shape[0], count), -1, np.int32)
    values = np.zeros((matrix.shape[0], count), np.float32)
    _strongest(*_arrays(matrix), columns, values)
    kept = columns >= 0
    offsets = np.concatenate([[0], np.cumsum(kept.sum(axis=1))])
    return csr_array((values[kept], columns[kept], offsets), matrix.shape)


def top_k(
    queries: csr_array, documents: csr_array, k: int, workers: Workers = SERIAL
) -> Neighbours:
    """For each query, the `k` documents with the largest positive dot product; ties by number."""
    offsets, terms, weights = _arrays(queries)
    postings = _arrays(csr_array(documents.T))
    rows = np.full((queries.shape[0], k), -1, np.int32)
    scores = np.zeros((queries.shape[0], k), np.float32)

    def search(first: int) -> None:
        last = first + _QUERIES_PER_SHARD
        sums = np.zeros(documents.shape[0], np.float32)
        seen_by = np.full(documents.shape[0], -1, np.int32)
        touched = np.empty(documents.shape[0], np.int32)
        shard = offsets[first : last + 1], terms, weights
        _search(*shard, *postings, sums, seen_by, touched, rows[first:last], scores[first:last])

    list(workers.map(search, range(0, queries.shape[0], _QUERIES_PER_SHARD)))
    return Neighbours(rows, scores)


def _arrays(matrix: csr_array) -> tuple[Ints, Ints, Floats]:
    return (
        np.asarray(matrix.indptr, np.int64),
        np.asarray(matrix.indices, np.int32),
        np.asarray(matrix.data, np.float32),
    )


@kernel
def _offer(item: int, score: float, items: Ints, scores: Floats) -> None:
    """Insert into a short list that is sorted by falling score, then rising item."""
    place = len(items)
    while place and (
        score > scores[place - 1] or (score == scores[place - 1] and item < items[place - 1])
    ):
        place -= 1
        if place + 1 < len(items):
            items[place + 1], scores[place + 1] = items[place], scores[place]
    if place < len(items):
        items[place], scores[place] = item, score


@kernel
def _strongest(offsets: Ints, columns: Ints, values: Floats, best: Ints, largest: Floats) -> None:
    for row in range(len(offsets) - 1):
        for entry in range(offsets[row], offsets[row + 1]):
            if values[entry] >= largest[row, -1]:
                _offer(columns[entry], values[entry], best[row], largest[row])


@kernel
def _search(
    offsets: Ints,
    terms: Ints,
    weights: Floats,
    posting_offsets: Ints,
    posting_documents: Ints,
    posting_weights: Floats,
    sums: Floats,
    seen_by: Ints,
    touched: Ints,
    best: Ints,
    scores: Floats,
) -> None:
    """sums[d] = Σ_t query[t] · document_d[t], over the postings of the query's terms."""
    for query in range(len(offsets) - 1):
        count = 0
        for entry in range(offsets[query], offsets[query + 1]):
            term = terms[entry]
            for posting in range(posting_offsets[term], posting_offsets[term + 1]):
                document = posting_documents[posting]
                if seen_by[document] != query:
                    seen_by[document], sums[document] = query, 0.0
                    touched[count] = document
                    count += 1
                sums[document] += weights[entry] * posting_weights[posting]
        for place in range(count):
            document = touched[place]
            if sums[document] >= scores[query, -1]:
                _offer(document, sums[document], best[query], scores[query])
