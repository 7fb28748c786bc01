"""An n-gram model over whole numbers, which kernels can query.

Smoothing is interpolated modified Kneser-Ney, after Chen and Goodman (1998), "An empirical study
of smoothing techniques for language modeling". It is stored in back-off form, as ARPA files are.
"""

from collections.abc import Mapping
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from bitext.arrayfile import check_rows
from bitext.kernels import kernel
from bitext.ragged import Floats, Ints, Ragged, offsets_of

_FALLBACK_DISCOUNTS = (0.0, 0.5, 1.0, 1.5)  # for text too small to estimate them from


class NgramModel(NamedTuple):
    """A trie with a node for each n-gram, in order of length, prefix and last word.

    Node 0 is the empty n-gram, and node `w + 1` is word `w`. After the vocabulary's words come
    three more: `unknown`, `end` and the start of a text. A state is the node of the longest
    history that can still matter, so hypotheses with equal states can be recombined.
    """

    children: Ints  # node i's children are the nodes from children[i] up to children[i + 1]
    words: Ints  # the last word of each n-gram
    log_probabilities: Floats  # natural logarithms
    log_backoffs: Floats
    suffixes: Ints  # the node of the n-gram without its first word
    states: Ints  # the state after the n-gram

    @property
    def unknown(self) -> int:
        return int(self.children[1]) - 4

    @property
    def end(self) -> int:
        return self.unknown + 1

    @property
    def start_state(self) -> int:
        return int(self.states[self.end + 2])

    def score(self, texts: Ragged) -> Floats:
        """The log-probability of each text with its end. Numbers out of range count as unknown."""
        known = (texts.values >= 0) & (texts.values < self.unknown)
        words = np.where(known, texts.values, self.unknown).astype(np.int32)
        scores = np.zeros(len(texts))
        _score(self, words, texts.offsets, self.start_state, self.end, scores)
        return scores


def train_ngrams(texts: Ragged, vocabulary_size: int, order: int) -> NgramModel:
    """A model of the texts, whose words are numbers below `vocabulary_size`."""
    size = vocabulary_size + 3
    bounds = texts.offsets + 2 * np.arange(len(texts) + 1)
    tokens = np.full(bounds[-1], size - 2, np.int32)
    tokens[bounds[:-1]] = size - 1
    tokens[np.arange(len(texts.values)) + 2 * texts.row_numbers() + 1] = texts.values

    # Columns of the nodes, with one array for each length of n-gram.
    parents, suffixes = [np.zeros(1 + size, np.int64)], [np.zeros(1 + size, np.int64)]
    words = [np.arange(-1, size)]
    counts = [np.bincount(tokens[tokens != size - 1] + 1, minlength=1 + size)]
    ends = [1, 1 + size]
    places = np.arange(len(tokens))  # where the n-grams of the current length end
    nodes = tokens.astype(np.int64) + 1
    for _ in range(1, order):
        extends = np.flatnonzero(tokens[places[1:]] != size - 1) + 1
        extends = extends[places[extends] == places[extends - 1] + 1]
        places = places[extends]
        keys, inverse = np.unique(nodes[extends - 1] * size + tokens[places], return_inverse=True)
        suffix = np.zeros(len(keys), np.int64)
        suffix[inverse] = nodes[extends]
        parents.append(keys // size)
        words.append(keys % size)
        suffixes.append(suffix)
        counts.append(np.bincount(inverse, minlength=len(keys)))
        nodes = inverse + ends[-1]
        ends.append(ends[-1] + len(keys))
    columns = (np.concatenate(column) for column in (parents, words, suffixes, counts))
    return _smoothed(*columns, ends=ends)


def _smoothed(
    parents: Ints, words: Ints, suffixes: Ints, raw: Ints, *, ends: list[int]
) -> NgramModel:
    # An n-gram counts the words seen before it; only the longest and the initial ones have none.
    preceded = np.bincount(suffixes, minlength=len(raw))
    counts = np.where(preceded > 0, preceded, raw)
    probabilities = np.full(len(raw), 1 / (ends[1] - 2))  # no text goes on with its start
    backoffs = np.ones(len(raw))
    children = 1 + offsets_of(np.bincount(parents[1:], minlength=len(raw)))
    states = np.zeros(len(raw), np.int32)
    for first, last in pairwise(ends):
        level = slice(first, last)
        own, parent = counts[level], parents[level]
        discounts = _discounts(own)[np.minimum(own, 3)]
        totals = np.bincount(parent, own)[parent]
        freed = np.bincount(parent, discounts)[parent]
        backoffs[parent] = np.where(totals > 0, freed / np.maximum(totals, 1), 1)
        lower = backoffs[parent] * probabilities[suffixes[level]]
        probabilities[level] = (own - discounts) / np.maximum(totals, 1) + lower
        is_history = np.diff(children[first : last + 1]) > 0
        states[level] = np.where(is_history, np.arange(first, last), states[suffixes[level]])
    return NgramModel(
        children.astype(np.int32),
        np.maximum(words, 0).astype(np.int32),
        np.log(probabilities).astype(np.float32),
        np.log(backoffs).astype(np.float32),
        suffixes.astype(np.int32),
        states,
    )


def _discounts(counts: Ints) -> Floats:
    """What is taken from a count of 0, 1, 2, and 3 or more: D_k = k − (k + 1) Y n_{k+1} / n_k."""
    n = np.bincount(np.minimum(counts, 5), minlength=6)
    if n[1:5].all():
        k = np.arange(1, 4)
        discounts = k - (k + 1) * n[1] / (n[1] + 2 * n[2]) * n[2:5] / n[1:4]
        if (discounts > 0).all():
            return np.concatenate([[0.0], discounts])
    return np.array(_FALLBACK_DISCOUNTS)


def checked_ngrams(arrays: Mapping[str, NDArray[Any]], vocabulary_size: int) -> NgramModel:
    """The model of `model._asdict()`. Raises ValueError unless a kernel can query it in safety."""
    model = NgramModel(*(arrays[name] for name in NgramModel._fields))
    nodes = len(model.words)
    if any(column.shape != (nodes,) for column in model[1:]):
        raise ValueError("arrays differ in length")
    if [column.dtype.char for column in model] != list("iiffii"):
        raise ValueError("an array has the wrong type")
    check_rows(model.children - 1, model.states[1:], nodes, nodes)
    if model.unknown != vocabulary_size or model.states[0]:
        raise ValueError("the n-grams are over other words")
    if ((model.suffixes < 0) | (model.suffixes >= np.arange(nodes)))[1:].any():
        raise ValueError("an n-gram backs off to a longer one")
    return model


@kernel
def advance(model: NgramModel, state: int, word: int) -> tuple[float, int]:
    """log p(word | state) and the next state. The word is at most `model.end`."""
    backed_off = 0.0
    while state:
        low, high = model.children[state], model.children[state + 1]
        last = high
        while low < high:
            middle = (low + high) >> 1
            if model.words[middle] < word:
                low = middle + 1
            else:
                high = middle
        if low < last and model.words[low] == word:
            return backed_off + model.log_probabilities[low], model.states[low]
        backed_off += model.log_backoffs[state]
        state = model.suffixes[state]
    return backed_off + model.log_probabilities[word + 1], model.states[word + 1]


@kernel
def _score(
    model: NgramModel, words: Ints, offsets: Ints, start: int, end: int, scores: Floats
) -> None:
    for text in range(len(scores)):
        state = start
        for place in range(offsets[text], offsets[text + 1] + 1):
            word = words[place] if place < offsets[text + 1] else end
            score, state = advance(model, state, word)
            scores[text] += score
