"""Which letters of a spelling each letter of a name gives, learned by EM.

Each given letter generates one chunk of zero or more letters, in order: the monotone alignment of
Jiampojamarn, Kondrak and Sherif (2007). A pair may instead be no transliteration at all, and then
its letters are drawn at random, as in Sajjad, Fraser and Schmid (2012), "A statistical model for
unsupervised and semi-supervised transliteration mining". So noise in a list teaches nothing.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from bitext.kernels import kernel
from bitext.ragged import Bools, Floats, Ints, Ragged, offsets_of

_ROUNDS = 10
_DISCOUNT = 0.7  # keeps a chunk that one pair alone has from explaining that pair
_PRIOR_WEIGHT = 5.0


class Coding(NamedTuple):
    """A unit, which is a letter with its chunk, as one number: its digits in base `radix` are the
    letter, then the chunk's letters plus 1, from the last to the first, padded with zeros."""

    radix: int
    longest: int  # letters in a chunk

    @property
    def chunk_count(self) -> int:
        return int(self.radix**self.longest)

    def chunks(self, units: Ints) -> Ints:
        """A row of letters for each unit, padded with -1."""
        chunks: Ints = units[:, None] // self.radix ** np.arange(self.longest) % self.radix - 1
        return chunks


class Aligned(NamedTuple):
    units: Ints  # every unit that some pair could use, in rising order
    counts: Floats  # how often each is expected to be used
    paths: Ragged  # the likeliest unit for each given letter, as a place in `units`
    genuine: Bools  # whether each pair is a transliteration


def letter_shares(words: Ragged, size: int) -> Floats:
    counts = np.bincount(words.values, minlength=size) + 0.5
    return np.asarray(counts / counts.sum())


def chance_of(chunks: Ints, shares: Floats) -> Floats:
    """The probability of each chunk's letters, if drawn one by one."""
    return np.asarray(np.append(shares, 1.0)[chunks].prod(axis=1))


def smoothed(counts: Floats, letters: Ints, prior: Floats) -> Floats:
    """p(chunk | letter), by absolute discounting towards the prior."""
    kept = np.maximum(counts - _DISCOUNT, 0)
    totals = np.bincount(letters, counts) + _PRIOR_WEIGHT
    freed = totals - np.bincount(letters, kept)
    return np.asarray((kept + freed[letters] * prior) / totals[letters])


def align(
    given: Ragged, generated: Ragged, coding: Coding, prior: Callable[[Ints], Floats] | None = None
) -> Aligned:
    """`prior` gives p(chunk | letter) of units before any is seen; by default, chance."""
    starts = offsets_of(given.lengths * (generated.lengths + 1) * (coding.longest + 1))
    codes = np.full(starts[-1], -1, np.int64)
    rows = given.values, given.offsets, generated.values, generated.offsets
    _write_units(*rows, coding.radix, coding.longest, codes)
    possible = codes >= 0
    units, numbers = np.unique(codes[possible], return_inverse=True)
    cells = np.full(len(codes), len(units), np.int32)
    cells[possible] = numbers

    letters, chunks = units // coding.chunk_count, coding.chunks(units)
    chance = chance_of(chunks, letter_shares(generated, coding.radix - 1))
    lengths = (chunks >= 0).sum(axis=1)
    # Without a prior, the first round weighs all alignments alike and trusts every pair.
    ratios = prior(units) / chance if prior else np.ones(len(units))
    length_chance = np.bincount(generated.lengths)[generated.lengths] / len(generated)
    noise = 0.1 if prior else 0.0
    posteriors, paths = np.zeros(len(given)), np.zeros(len(given.values), np.int32)
    grids = np.zeros((2, given.lengths.max() + 1, generated.lengths.max() + coding.longest + 1))
    for _ in range(_ROUNDS):
        counts = np.zeros(len(units) + 1)
        lattices = cells, given.offsets, generated.offsets, coding.longest, np.append(ratios, 0)
        _expect(*lattices, length_chance * noise / (1 - noise), grids, counts, posteriors)
        counts = counts[:-1]
        noise = float(np.clip(1 - posteriors.mean(), 0.01, 0.9))
        length_shares = np.bincount(lengths, counts, coding.longest + 1) + 1
        base = prior(units) if prior else chance * length_shares[lengths] / length_shares.sum()
        ratios = smoothed(counts, letters, base) / chance
    _best_paths(*lattices, grids, paths)
    return Aligned(units, counts, Ragged(paths, given.offsets), posteriors > 0.5)


@kernel
def _write_units(
    given: Ints,
    given_offsets: Ints,
    generated: Ints,
    generated_offsets: Ints,
    radix: int,
    longest: int,
    codes: Ints,
) -> None:
    """Cell (i, j, k) of a pair: letter i generates the k letters from j on, if a path can do so."""
    cell = 0
    for pair in range(len(given_offsets) - 1):
        word = given[given_offsets[pair] : given_offsets[pair + 1]]
        spelling = generated[generated_offsets[pair] : generated_offsets[pair + 1]]
        for i in range(len(word)):
            for j in range(len(spelling) + 1):
                code, digit = word[i] * radix**longest, 1
                for k in range(min(longest, len(spelling) - j) + 1):
                    if k:
                        code += (spelling[j + k - 1] + 1) * digit
                        digit *= radix
                    if j <= i * longest and len(spelling) - j - k <= (len(word) - i - 1) * longest:
                        codes[cell + k] = code
                cell += longest + 1


@kernel
def _expect(
    cells: Ints,
    given_offsets: Ints,
    generated_offsets: Ints,
    longest: int,
    ratios: Floats,
    noise_odds: Floats,
    grids: Floats,
    counts: Floats,
    posteriors: Floats,
) -> None:
    """Forward and backward sums of Π ratios[unit], and from them each unit's expected count."""
    forward, backward = grids[0], grids[1]
    end = 0
    for pair in range(len(posteriors)):
        n = given_offsets[pair + 1] - given_offsets[pair]
        m = generated_offsets[pair + 1] - generated_offsets[pair]
        for i in range(n + 1):
            for j in range(m + longest + 1):
                forward[i, j] = backward[i, j] = 0.0
        forward[0, 0] = backward[n, m] = 1.0
        for i in range(n):
            for j in range(m + 1):
                for k in range(longest + 1):
                    forward[i + 1, j + k] += forward[i, j] * ratios[cells[end]]
                    end += 1
        total = forward[n, m] + noise_odds[pair] + 1e-300
        posteriors[pair] = forward[n, m] / total
        cell = end
        for i in range(n - 1, -1, -1):
            for j in range(m, -1, -1):
                for k in range(longest, -1, -1):
                    cell -= 1
                    onward = ratios[cells[cell]] * backward[i + 1, j + k]
                    backward[i, j] += onward
                    counts[cells[cell]] += forward[i, j] * onward / total


@kernel
def _best_paths(
    cells: Ints,
    given_offsets: Ints,
    generated_offsets: Ints,
    longest: int,
    ratios: Floats,
    grids: Floats,
    paths: Ints,
) -> None:
    best, steps = grids[0], grids[1]
    start = 0
    for pair in range(len(given_offsets) - 1):
        n = given_offsets[pair + 1] - given_offsets[pair]
        m = generated_offsets[pair + 1] - generated_offsets[pair]
        for j in range(m + 1):
            best[n, j] = 1.0 if j == m else 0.0
        for i in range(n - 1, -1, -1):
            for j in range(m + 1):
                best[i, j] = steps[i, j] = 0.0
                for k in range(min(longest, m - j) + 1):
                    unit = cells[start + (i * (m + 1) + j) * (longest + 1) + k]
                    if ratios[unit] * best[i + 1, j + k] > best[i, j]:
                        best[i, j], steps[i, j] = ratios[unit] * best[i + 1, j + k], k
        j = 0
        for i in range(n):
            k = int(steps[i, j])
            paths[given_offsets[pair] + i] = cells[start + (i * (m + 1) + j) * (longest + 1) + k]
            j += k
        start += n * (m + 1) * (longest + 1)
