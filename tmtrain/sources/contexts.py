"""Translations by similar contexts, from text that is not parallel.

After Rapp (1999), "Automatic identification of word translations from unrelated English and German
corpora": a word's neighbours are translated by the seed, and the word with the most like neighbours
is its translation. Cosines are corrected for words that are near everything, by the CSLS of
Conneau et al. (2018), and like spelling counts too, as in Koehn and Knight (2002).
"""

import numpy as np
from rapidfuzz.distance import Indel
from scipy.sparse import csr_array

from bitext.cognates import skeleton
from bitext.ragged import Floats, Ints
from bitext.retrieval import strongest_per_row, top_k, unit_rows
from bitext.workers import SERIAL, Workers
from tmtrain.sources.comparable import Collection, Comparable

_WINDOW = 10
_LEAST_COUNT = 8
_MOST_WORDS = 20_000
_FEATURES = 300
_CANDIDATES = 50
_NEIGHBOURHOOD = 10
_SPELLING_WEIGHT = 0.7
_FREQUENCY_WEIGHT = 0.03
_LEAST_MARGIN = 0.08


def similar_contexts(text: Comparable, workers: Workers = SERIAL) -> dict[tuple[str, str], float]:
    """Pairs of words that are each other's best match, with their lead over the next best."""
    first, second = text.sides
    chosen = [_frequent_words(side) for side in text.sides]
    if not (len(chosen[0]) and len(chosen[1])):
        return {}
    # Both sides' contexts become the first side's stems that the seed knows.
    known = (text.bridge.sum(axis=1) > 0).astype(np.float32)
    counts = _neighbours(first, chosen[0]) * known, _neighbours(second, chosen[1]) @ text.bridge.T
    vectors = [unit_rows(strongest_per_row(_association(csr_array(c)), _FEATURES)) for c in counts]
    near = top_k(vectors[0], vectors[1], _CANDIDATES, workers)
    back = top_k(vectors[1], vectors[0], _NEIGHBOURHOOD, workers)
    rows, ranks = np.nonzero(near.rows >= 0)
    columns = near.rows[rows, ranks]
    crowding = (
        near.scores[:, :_NEIGHBOURHOOD].mean(axis=1)[rows] + back.scores.mean(axis=1)[columns]
    )
    lefts, rights = chosen[0][rows], chosen[1][columns]
    shares = [side.counts / side.counts.sum() for side in text.sides]
    skeletons = [
        [skeleton(side.words[w]) for w in own] for side, own in zip(text.sides, chosen, strict=True)
    ]
    likeness = np.array(
        [
            Indel.normalized_similarity(skeletons[0][a], skeletons[1][b])
            for a, b in zip(rows, columns, strict=True)
        ]
    )
    scores = (
        2 * near.scores[rows, ranks]
        - crowding
        + _SPELLING_WEIGHT * np.maximum(likeness - 0.55, 0)
        - _FREQUENCY_WEIGHT * np.abs(np.log(shares[0][lefts] / shares[1][rights]))
    )
    margins = np.minimum(
        _lead(scores, rows, second.stems[rights]), _lead(scores, columns, first.stems[lefts])
    )
    sure = np.flatnonzero(margins >= _LEAST_MARGIN)
    return {(first.words[lefts[n]], second.words[rights[n]]): float(margins[n]) for n in sure}


def _frequent_words(side: Collection) -> Ints:
    usable = np.flatnonzero((side.counts >= _LEAST_COUNT) & side.is_lettered())
    return usable[np.argsort(-side.counts[usable], kind="stable")[:_MOST_WORDS]]


def _neighbours(side: Collection, words: Ints) -> csr_array:
    """How often each stem stands near each of the words."""
    rows = np.full(len(side.words), -1, np.int32)
    rows[words] = np.arange(len(words))
    tokens, sentences = side.sentences.values, side.sentences.row_numbers()
    shape = len(words), len(side.stem_numbers)
    counts = csr_array(shape, dtype=np.float32)
    for distance in range(1, _WINDOW + 1):
        left = np.flatnonzero(sentences[:-distance] == sentences[distance:])
        for own, other in ((left, left + distance), (left + distance, left)):
            wanted = rows[tokens[own]] >= 0
            places = rows[tokens[own[wanted]]], side.stems[tokens[other[wanted]]]
            counts += csr_array((np.ones(len(places[0]), np.float32), places), shape)
    return counts


def _association(counts: csr_array) -> csr_array:
    """Positive pointwise mutual information, damped for pairs that were seen only a few times."""
    counts.eliminate_zeros()
    rows = np.repeat(counts.sum(axis=1), np.diff(counts.indptr))
    columns = counts.sum(axis=0)
    expected = rows * columns[counts.indices] / max(columns.sum(), 1)
    information = np.maximum(np.log(counts.data / expected), 0) * counts.data / (counts.data + 2)
    return csr_array((information, counts.indices, counts.indptr), counts.shape)


def _lead(scores: Floats, groups: Ints, stems: Ints) -> Floats:
    """For the best of each group, its lead over the best with another stem; else 0."""
    order = np.lexsort((-scores, groups))
    winners = order[np.diff(groups[order], prepend=-1) > 0]
    winning_stem = np.zeros(groups.max(initial=0) + 1, np.int64)
    winning_stem[groups[winners]] = stems[winners]
    rivals = stems != winning_stem[groups]
    runner_up = np.full(len(winning_stem), -0.1)
    np.maximum.at(runner_up, groups[rivals], scores[rivals])
    leads = np.zeros(len(scores))
    leads[winners] = scores[winners] - runner_up[groups[winners]]
    return leads
