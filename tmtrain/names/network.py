"""A small network that chooses a letter's chunk from the letters around it and the chunks before.

It is the joint model of Devlin et al. (2014), "Fast and robust neural network joint models for
statistical machine translation", over letters. Its inputs are hashed, it has one hidden layer,
and it weighs only the chunks that the letter has been seen with.
"""

import math
from typing import NamedTuple

import numpy as np

from bitext.kernels import kernel
from bitext.ragged import Floats, Ints, Ragged

WORD_INPUTS = 19
HISTORY_INPUTS = 5

_WIDTH = 128
_EPOCHS = 6
_FEWEST_STEPS = 100_000  # a short list is gone through more often
_MOST_EPOCHS = 30
_RATE = 0.04
_DROPOUT = 0.35
_STEPS_PER_ROW = 16
_NEGLIGIBLE = 0.002  # a smaller error is not worth passing back


class Network(NamedTuple):
    first_units: Ints  # letter a's units are those from first_units[a] up to first_units[a + 1]
    chunks: Ints  # the letters of each unit's chunk, padded with -1
    inputs: Floats  # a vector for each hashed input
    outputs: Floats  # a vector for each unit
    biases: Floats


def train_network(words: Ragged, paths: Ragged, first_units: Ints, chunks: Ints) -> Network:
    """Stochastic gradient descent on each letter's unit, with a rate that falls to 0."""
    random = np.random.default_rng(0)
    steps = len(words.values)
    rows = int(np.clip(steps // _STEPS_PER_ROW, 4_096, 32_768))
    counts = np.bincount(paths.values, minlength=len(chunks))
    network = Network(
        first_units,
        chunks,
        random.normal(0, 0.03, (rows, _WIDTH)).astype(np.float32),
        random.normal(0, 0.03, (len(chunks), _WIDTH)).astype(np.float32),
        np.log(counts).astype(np.float32),
    )
    masks = ((random.random((1_021, _WIDTH)) > _DROPOUT) / (1 - _DROPOUT)).astype(np.float32)
    vectors, shares = np.zeros((2, _WIDTH), np.float32), np.zeros(len(chunks), np.float32)
    inputs = np.zeros((steps, WORD_INPUTS + HISTORY_INPUTS), np.int32)
    _all_inputs(network, words.values, paths.values, words.offsets, inputs)
    epochs = int(np.clip(_FEWEST_STEPS // steps, _EPOCHS, _MOST_EPOCHS))
    for epoch in range(epochs):
        rates = _RATE * (1 - (epoch + np.arange(steps) / steps) / epochs)
        examples = inputs, words.values, paths.values, random.permutation(steps)
        _descend(network, *examples, rates.astype(np.float32), masks, vectors, shares)
    return network


@kernel
def _hashed(kind: int, a: int, b: int, c: int, rows: int) -> int:
    mixed = (((kind * 1_000_003 + a) * 998_244_353 + b) * 1_000_000_007 + c) * 0x2545F4914F6CDD1D
    return (mixed >> 24 & 0xFFFFFFFF) % rows


@kernel
def word_inputs(word: Ints, i: int, rows: int, inputs: Ints) -> None:
    """The letters around letter i, some runs of them, and the word's ends, which hint at origin."""
    n = len(word)
    for slot in range(11):
        place = i + slot - 4
        inputs[slot] = word[place] if 0 <= place < n else -1
    before, own, after, next_after = inputs[3], inputs[4], inputs[5], inputs[6]
    inputs[11] = _hashed(11, before, own, 0, rows)
    inputs[12] = _hashed(12, own, after, 0, rows)
    inputs[13] = _hashed(13, after, next_after, 0, rows)
    inputs[14] = _hashed(14, own, after, next_after, rows)
    inputs[15] = _hashed(15, before, own, after, rows)
    inputs[16] = _hashed(16, word[n - 1], word[max(n - 2, 0)], 0, rows)
    inputs[17] = _hashed(17, word[n - 1], 0, 0, rows)
    inputs[18] = _hashed(18, next_after, inputs[7], 0, rows)
    for slot in range(11):
        inputs[slot] = _hashed(slot, inputs[slot], 0, 0, rows)


@kernel
def history_inputs(path: Ints, i: int, chunks: Ints, rows: int, inputs: Ints) -> None:
    """The two units before letter i, and the last three letters that were generated."""
    inputs[0] = _hashed(20, path[i - 1] if i > 0 else -1, 0, 0, rows)
    inputs[1] = _hashed(21, path[i - 2] if i > 1 else -1, 0, 0, rows)
    slot = 2
    for place in range(i - 1, -1, -1):
        for k in range(chunks.shape[1] - 1, -1, -1):
            if slot < HISTORY_INPUTS and chunks[path[place], k] >= 0:
                inputs[slot] = _hashed(20 + slot, chunks[path[place], k], 0, 0, rows)
                slot += 1
    for empty in range(slot, HISTORY_INPUTS):
        inputs[empty] = _hashed(20 + empty, -1, 0, 0, rows)


@kernel
def hidden_layer(vectors: Floats, inputs: Ints, hidden: Floats) -> None:
    """hidden = max(0, Σ vectors[input])."""
    for h in range(len(hidden)):
        hidden[h] = 0
    for row in inputs:
        for h in range(len(hidden)):
            hidden[h] += vectors[row, h]
    for h in range(len(hidden)):
        hidden[h] = max(hidden[h], np.float32(0))


@kernel
def unit_shares(
    outputs: Floats, biases: Floats, first: int, last: int, hidden: Floats, shares: Floats
) -> None:
    """shares[u] = softmax(outputs[u] · hidden + biases[u]), over the units from first to last."""
    largest = np.float32(-1e30)
    for unit in range(first, last):
        score = biases[unit]
        for h in range(len(hidden)):
            score += outputs[unit, h] * hidden[h]
        shares[unit] = score
        largest = max(largest, score)
    total = np.float32(0)
    for unit in range(first, last):
        shares[unit] = math.exp(shares[unit] - largest)
        total += shares[unit]
    for unit in range(first, last):
        shares[unit] /= total


@kernel
def _all_inputs(network: Network, letters: Ints, units: Ints, offsets: Ints, inputs: Ints) -> None:
    rows = len(network.inputs)
    for word in range(len(offsets) - 1):
        start, end = offsets[word], offsets[word + 1]
        for i in range(end - start):
            own = inputs[start + i]
            word_inputs(letters[start:end], i, rows, own)
            history_inputs(units[start:end], i, network.chunks, rows, own[WORD_INPUTS:])


@kernel
def _descend(
    network: Network,
    inputs: Ints,
    letters: Ints,
    units: Ints,
    order: Ints,
    rates: Floats,
    masks: Floats,
    vectors: Floats,
    shares: Floats,
) -> None:
    first_units, _, embeddings, outputs, biases = network
    hidden, gradient = vectors[0], vectors[1]
    for step in range(len(order)):
        example, mask = order[step], masks[step % len(masks)]
        first, last = first_units[letters[example]], first_units[letters[example] + 1]
        hidden_layer(embeddings, inputs[example], hidden)
        for h in range(len(hidden)):
            hidden[h] *= mask[h]
            gradient[h] = 0
        unit_shares(outputs, biases, first, last, hidden, shares)
        shares[units[example]] -= 1
        if shares[units[example]] > -_NEGLIGIBLE:
            continue
        for unit in range(first, last):
            if abs(shares[unit]) > _NEGLIGIBLE:
                change = rates[step] * shares[unit]
                biases[unit] -= change
                for h in range(len(hidden)):
                    gradient[h] += change * outputs[unit, h]
                for h in range(len(hidden)):
                    outputs[unit, h] -= change * hidden[h]
        for h in range(len(hidden)):
            gradient[h] = gradient[h] * mask[h] if hidden[h] > 0 else np.float32(0)
        for row in inputs[example]:
            for h in range(len(hidden)):
                embeddings[row, h] -= gradient[h]
