"""Each kernel beside its slow twin."""

import math
from collections import Counter
from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bitext.ragged import Ragged
from tests.tmtrain.names.invented import cyrillic, names
from tmtrain.names import alignment, network, speller
from tmtrain.names.letters import Alphabet
from tmtrain.names.matching import Matcher
from tmtrain.names.sounds import Channel, roman_rows


def cuts(length, pieces, longest):
    """Every way to cut so many letters into so many chunks."""
    for sizes in product(range(longest + 1), repeat=pieces):
        if sum(sizes) == length:
            ends = np.cumsum(sizes).tolist()
            yield list(zip([0, *ends], ends, strict=False))


def code(letters, radix):
    return sum((letter + 1) * radix**place for place, letter in enumerate(letters))


rows = st.lists(st.integers(0, 2), min_size=1, max_size=4)


@given(rows, rows)
def test_expected_counts_and_the_best_path(word, spelling):
    given_rows, generated = Ragged.from_rows([word]), Ragged.from_rows([spelling])
    codes = np.full(len(word) * (len(spelling) + 1) * 3, -1, np.int64)
    alignment._write_units(
        given_rows.values, given_rows.offsets, generated.values, generated.offsets, 4, 2, codes
    )
    ratios = np.append(np.random.default_rng(0).random(48), 0)
    lattice = (
        np.where(codes < 0, 48, codes).astype(np.int32),
        given_rows.offsets,
        generated.offsets,
        2,
        ratios,
    )
    counts, posteriors, grids = np.zeros(49), np.zeros(1), np.zeros((2, 5, 7))
    alignment._expect(*lattice, np.array([0.1]), grids, counts, posteriors)
    paths = [
        [letter * 16 + code(spelling[a:b], 4) for letter, (a, b) in zip(word, cut, strict=True)]
        for cut in cuts(len(spelling), len(word), 2)
    ]
    weights = [ratios[path].prod() for path in paths]
    expected = Counter()
    for path, weight in zip(paths, weights, strict=True):
        for unit in path:
            expected[unit] += weight / (sum(weights) + 0.1)
    assert counts == pytest.approx([expected[unit] for unit in range(49)])
    assert posteriors[0] == pytest.approx(sum(weights) / (sum(weights) + 0.1))
    if paths:
        best = np.zeros(len(word), np.int32)
        alignment._best_paths(*lattice, grids, best)
        assert ratios[best].prod() == pytest.approx(max(weights))


def test_scanning_a_vocabulary_sums_over_all_alignments():
    vocabulary = ["ana", "anna", "annie", "hana", "ane"]
    channel = Channel.untrained(roman_rows(names(50)))
    matcher = Matcher(vocabulary, channel, None)
    (best,), (found,) = matcher._shortlist(["anna"], 5)
    ratios, name = channel.ratios(), roman_rows(["anna"]).values.tolist()
    assert sorted(matcher._words[number] for number in best) == sorted(vocabulary)
    for number, ratio in zip(best, found, strict=True):
        word = roman_rows([matcher._words[number]]).values
        assert ratio == pytest.approx(
            sum(
                math.prod(
                    ratios[letter, code(name[a:b], 27)]
                    for letter, (a, b) in zip(word, cut, strict=True)
                )
                for cut in cuts(len(name), len(word), 3)
            )
        )


@pytest.fixture(scope="module")
def trained():
    listed = names(150)
    sides = listed, list(map(cyrillic, listed))
    alphabets = [Alphabet.of(side) for side in sides]
    encoded = [alphabet.encode(side) for alphabet, side in zip(alphabets, sides, strict=True)]
    return speller.Speller.train(*encoded, tuple(map(len, alphabets))), alphabets[0]


def slow_shares(net, word, path, i):
    inputs = np.zeros(network.WORD_INPUTS + network.HISTORY_INPUTS, np.int32)
    network.word_inputs(word, i, len(net.inputs), inputs)
    network.history_inputs(
        np.array(path, np.int32), i, net.chunks, len(net.inputs), inputs[network.WORD_INPUTS :]
    )
    hidden = np.maximum(net.inputs[inputs].sum(axis=0), 0)
    shares = np.exp(net.outputs @ hidden + net.biases)
    shares[: net.first_units[word[i]]] = shares[net.first_units[word[i] + 1] :] = 0
    return inputs, hidden, shares / shares.sum()


@pytest.mark.parametrize("name", ["ce", "shic", "xoca"])
def test_the_beam_finds_the_best_of_all_paths(trained, name):
    (net, ngrams), words = trained[0], trained[1].encode([name])
    word, weight, scores = words[0], speller._NGRAM_WEIGHT, {}
    for path in product(*(range(*net.first_units[letter : letter + 2]) for letter in word)):
        own = sum(
            math.log(slow_shares(net, word, path, i)[2][u] + 1e-9) for i, u in enumerate(path)
        )
        scores[path] = (1 - weight) * own + weight * ngrams.score(Ragged.from_rows([path]))[0]
    best = max(scores, key=scores.get)
    found = trained[0].spell(words, 50)
    assert found.scores[0] == pytest.approx(scores[best], abs=1e-3)
    assert found.spellings[0].tolist() == [n for n in net.chunks[list(best)].ravel() if n >= 0]
    forced = trained[0].score(words, found.spellings.take(np.array([0])))
    assert forced[0] == pytest.approx(scores[best], abs=1e-3)


def test_a_step_of_descent_follows_the_gradient(trained):
    before = trained[0].network
    net, word = network.Network(*(array.copy() for array in before)), trained[1].encode(["ca"])[0]
    inputs, hidden, errors = slow_shares(net, word, [0, 0], 0)
    first, last = net.first_units[word[0] : word[0] + 2]
    unit = first + errors[first:last].argmin()
    errors[unit] -= 1
    width, rate = net.inputs.shape[1], np.array([0.1], np.float32)
    scratch = np.ones((1, width), np.float32), np.zeros((2, width), np.float32), net.biases.copy()
    network._descend(
        net, inputs[None], word, np.array([unit], np.int32), np.array([0]), rate, *scratch
    )
    assert net.outputs == pytest.approx(before.outputs - 0.1 * np.outer(errors, hidden), abs=2e-3)
    expected = before.inputs.copy()
    np.subtract.at(expected, inputs, 0.1 * (errors @ before.outputs) * (hidden > 0))
    assert np.abs(net.inputs - expected).max() < 2e-3
