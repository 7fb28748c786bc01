"""Oard's lexicon enrichment, with sentences as the regions.

Known translations align regions of two collections. Within them, words that the seed lacks are
paired with words that no translation accounts for, and the most surprising pairs are kept.
Surprise is the log-likelihood ratio of Dunning (1993).
"""

import numpy as np
from scipy.sparse import csr_array
from scipy.special import xlogy

from bitext.ragged import Floats, Ints
from bitext.retrieval import strongest_per_row, top_k, unit_rows
from bitext.workers import SERIAL, Workers
from tmtrain.sources.comparable import Collection, Comparable, marks

_LONGEST_REGION = 80  # words
_SEARCH_WORDS = 12  # the rarest of a region's known words find its partner
_LEAST_COSINE = 0.3
_LEAST_TOGETHER = 2
_LEAST_SURPRISE = 20.0
_LEAST_LEAD = 1.4


def enrich(text: Comparable, workers: Workers = SERIAL) -> dict[tuple[str, str], float]:
    """Pairs of words that are each other's most surprising partner, with their surprise."""
    first, second = text.sides
    stems = [_regions(side, side.stems, len(side.stem_numbers)) for side in text.sides]
    regions = _aligned_regions(stems[0], stems[1], text.bridge, workers)
    if not len(regions[0]):
        return {}
    loose, known = [], []
    for number, (side, bridge) in enumerate(
        zip(text.sides, (text.bridge.T, text.bridge), strict=True)
    ):
        # A word is matched if the partner region holds a known translation of its stem.
        translated = csr_array(stems[1 - number][regions[1 - number]] @ bridge)
        words = _regions(side, np.arange(len(side.words)), len(side.words))[regions[number]].tocoo()
        free = (translated[words.row, side.stems[words.col]] == 0) & side.is_lettered()[words.col]
        loose.append(marks(words.row[free], words.col[free], words.shape))
        known.append((bridge.sum(axis=0) > 0)[side.stems])
    pairs = csr_array(loose[0].T @ loose[1]).tocoo()
    often = pairs.data >= _LEAST_TOGETHER
    lefts, rights = pairs.row[often], pairs.col[often]
    alone = loose[0].sum(axis=0)[lefts], loose[1].sum(axis=0)[rights]
    surprises = _surprise(pairs.data[often].astype(np.float64), *alone, len(regions[0]))
    rival = np.maximum(_runner_up(surprises, lefts), _runner_up(surprises, rights))
    sure = (surprises >= _LEAST_SURPRISE) & (surprises > _LEAST_LEAD * rival)
    sure &= ~(known[0][lefts] & known[1][rights])
    return {
        (first.words[lefts[n]], second.words[rights[n]]): float(surprises[n])
        for n in np.flatnonzero(sure)
    }


def _regions(side: Collection, numbers: Ints, width: int) -> csr_array:
    """Which words, or stems, each sentence holds."""
    sentences = side.sentences
    kept = sentences.where((sentences.lengths <= _LONGEST_REGION)[sentences.row_numbers()])
    return marks(kept.row_numbers(), numbers[kept.values], (len(kept), width))


def _aligned_regions(
    first: csr_array, second: csr_array, bridge: csr_array, workers: Workers
) -> tuple[Ints, Ints]:
    """The sentences that are each other's nearest, in the words that the seed knows."""
    translated = csr_array(second @ bridge.T)
    translated.data[:] = 1
    holders = first.sum(axis=0), translated.sum(axis=0)
    rarity = np.log((first.shape[0] + second.shape[0] + 1) / (holders[0] + holders[1] + 1))
    rarity *= bridge.sum(axis=1) > 0
    vectors = [unit_rows(csr_array(side * rarity)) for side in (first, translated)]
    if not (vectors[0].nnz and vectors[1].nnz):
        return np.zeros(0, np.int64), np.zeros(0, np.int64)
    # Common words hardly change which sentence is nearest, but would make the search quadratic.
    is_rare = holders[0] + holders[1] <= max(200, 0.01 * first.shape[0])
    keys = [csr_array(side * is_rare) for side in vectors]
    forward, backward = (
        top_k(strongest_per_row(keys[side], _SEARCH_WORDS), keys[1 - side], 1, workers).rows[:, 0]
        for side in (0, 1)
    )
    lefts = np.flatnonzero((forward >= 0) & (backward[forward] == np.arange(len(forward))))
    close = (vectors[0][lefts] * vectors[1][forward[lefts]]).sum(axis=1) >= _LEAST_COSINE
    return lefts[close], forward[lefts[close]]


def _surprise(both: Floats, first: Floats, second: Floats, total: int) -> Floats:
    """G² = 2 Σ O log(O / E) over the four cells; 0 for words that avoid each other."""
    cells = both, first - both, second - both, total - first - second + both
    margins = first, total - first, second, total - second
    g = sum(xlogy(n, n) for n in cells) - sum(xlogy(n, n) for n in margins) + xlogy(total, total)
    return np.where(both * total > first * second, 2 * g, 0)


def _runner_up(scores: Floats, groups: Ints) -> Floats:
    """For each score, the best of the others in its group."""
    order = np.lexsort((-scores, groups))
    same = np.append(np.diff(groups[order]) == 0, False)
    best = np.zeros(groups.max(initial=0) + 1)
    np.maximum.at(best, groups, scores)
    rivals = best[groups]
    leaders = np.flatnonzero(np.diff(groups[order], prepend=-1) > 0)
    rivals[order[leaders]] = np.where(same[leaders], scores[np.roll(order, -1)[leaders]], 0)
    return rivals
