"""Inference in the alignment HMM, where each link depends on the one before.

Vogel, Ney and Tillmann 1996, with the null states of Och and Ney 2003, which remember the last
linked position. Long jumps share one weight, and the jumps from the start and to the end count, as
in Liang, Taskar and Klein 2006. A frequent word has jump weights of its own, as in He 2007.
"""

import math

import numpy as np

from bitext.kernels import kernel
from bitext.ragged import Floats, Ints
from tmtrain.words.grids import Grid
from tmtrain.words.lanes import LANES, vector_times_matrix

REACH = 8  # jumps of this length or more share a weight
START_CLASS = 0  # word classes count from 1
_PRIOR_JUMPS = 30.0  # the weight of the jumps of all words, in those of each


@kernel
def _fill_transitions(
    jumps: Floats, classes: Ints, length: int, width: int, ahead: Floats, back: Floats
) -> None:
    """ahead[i, k] = back[k, i] = p(k | i), where state 0 is the start and `length + 1` the end."""
    for place in range(np.uint64((length + 3) * width)):
        ahead[place] = back[place] = 0
    for i in range(length + 1):
        kind = classes[i - 1] if i else START_CLASS
        row, total = np.uint64(i * width), np.float32(0)
        for k in range(1, length + 2):
            weight = jumps[kind, np.uint64(min(max(k - i, -REACH), REACH) + REACH)]
            if k - i <= -REACH:
                weight /= np.float32(i - REACH)
            elif k - i >= REACH:
                weight /= np.float32(length + 2 - i - REACH)
            ahead[row + np.uint64(k)] = weight
            total += weight
        for k in range(1, length + 2):
            ahead[row + np.uint64(k)] /= total
            back[np.uint64(k * width + i)] = ahead[row + np.uint64(k)]


@kernel
def _forward_backward(
    cells: Floats,
    null: Floats,
    given_offsets: Ints,
    generated_offsets: Ints,
    classes: Ints,
    jumps: Floats,
    null_probability: float,
    ahead: Floats,
    back: Floats,
    alpha: Floats,
    arrivals: Floats,
    beta: Floats,
    product: Floats,
    scales: Floats,
    jump_counts: Floats,
) -> None:
    """Row t of `alpha` is p(the last linked position | the first t tokens).

    Row t of `arrivals` is first the part of the next row that links token t, and then, on the way
    back, the weight of all that follows a jump to each position at token t.
    """
    start, one = np.uint64(0), np.uint64(1)
    linking, skipping = np.float32(1 - null_probability), np.float32(null_probability)
    for pair in range(len(given_offsets) - 1):
        length = given_offsets[pair + 1] - given_offsets[pair]
        first = generated_offsets[pair]
        steps = generated_offsets[pair + 1] - first
        if length == 0:
            continue
        words, states = np.uint64(length), (length + 3) // 2 * 2
        width = (length + 1 + LANES) // LANES * LANES
        stride = np.uint64(width)
        own_classes = classes[given_offsets[pair] : given_offsets[pair + 1]]
        _fill_transitions(jumps, own_classes, length, width, ahead, back)
        for place in range(np.uint64((steps + 2) * width)):
            alpha[place] = arrivals[place] = 0
        alpha[0] = 1

        for t in range(steps):
            row, cell = np.uint64(t * width), start + np.uint64(t * length)
            vector_times_matrix(product, 0, alpha, t * width, 1, ahead, states, width)
            total = np.float32(0)
            for i in range(words):
                total += product[i + one] * cells[cell + i]
            scale = scales[first + t] = linking * total + skipping * null[first + t]
            link, skip = linking / scale, skipping * null[first + t] / scale
            alpha[row + stride] = alpha[row] * skip
            for i in range(words):
                arrival = arrivals[row + i + one] = product[i + one] * cells[cell + i] * link
                alpha[row + stride + i + one] = arrival + alpha[row + i + one] * skip

        ending = np.float32(0)
        for i in range(length + 1):
            ending += alpha[steps * width + i] * ahead[i * width + length + 1]
        scales[len(null) + pair] = ending
        arrivals[steps * width + length + 1] = 1 / ending
        for i in range(length + 1):
            beta[i] = ahead[i * width + length + 1] / ending

        for t in range(steps - 1, -1, -1):
            row, cell = np.uint64(t * width), start + np.uint64(t * length)
            link, skip = linking / scales[first + t], skipping * null[first + t] / scales[first + t]
            total = np.float32(0)
            for i in range(words):
                posterior = arrivals[row + i + one] * beta[i + one]
                arrivals[row + i + one] = cells[cell + i] * link * beta[i + one]
                cells[cell + i] = posterior
                total += posterior
            null[first + t] = max(1 - total, 0)
            vector_times_matrix(product, 0, arrivals, t * width, 1, back, states, width)
            for i in range(words + one):
                beta[i] = product[i] + beta[i] * skip
        start += np.uint64(steps * length)

        for i in range(length + 1 if len(jump_counts) else 0):
            kind = own_classes[i - 1] if i else START_CLASS
            vector_times_matrix(product, 0, alpha, i, width, arrivals, (steps + 2) // 2 * 2, width)
            row, behind, beyond = np.uint64(i * width), np.float32(0), np.float32(0)
            for k in range(one, np.uint64(max(i - REACH + 1, 1))):
                behind += product[k] * ahead[row + k]
            for k in range(max(i - REACH + 1, 1), min(i + REACH, length + 2)):
                jump_counts[kind, k - i + REACH] += product[k] * ahead[i * width + k]
            for k in range(np.uint64(i + REACH), np.uint64(length + 2)):
                beyond += product[k] * ahead[row + k]
            jump_counts[kind, 0] += behind
            jump_counts[kind, 2 * REACH] += beyond


def infer_hmm(
    grid: Grid, classes: Ints, jumps: Floats, null_probability: float, *, counting: bool = True
) -> tuple[float, Floats]:
    """Returns the log-likelihood, and the expected jumps from the given tokens of each class."""
    longest = int(max(grid.given.lengths.max(initial=0), grid.generated.lengths.max(initial=0)))
    side = (longest + 3 + LANES) // LANES * LANES
    ahead, back, alpha, arrivals = np.empty((4, side * side), np.float32)
    beta, product = np.empty((2, side), np.float32)
    scales = np.ones(len(grid.null) + len(grid.given), np.float32)
    counts = np.zeros((len(jumps) if counting else 0, 2 * REACH + 1))
    _forward_backward(
        *grid.by_token(), classes, jumps, null_probability, ahead, back, alpha, arrivals, beta,
        product, scales, counts,
    )  # fmt: skip
    return float(np.log(scales).sum(dtype=np.float64)), counts


def first_jumps(class_count: int) -> Floats:
    """Weights that favour one step ahead, for the start and for each class."""
    weights = 0.03 + math.e ** (-0.7 * np.abs(np.arange(-REACH, REACH + 1) - 1))
    weights[[0, -1]] = 0.15
    return np.tile(weights / weights.sum(), (class_count + 1, 1)).astype(np.float32)


def refit_jumps(counts: Floats) -> Floats:
    shared = counts[START_CLASS + 1 :].sum(axis=0) + 1
    smoothed = counts + _PRIOR_JUMPS * shared / shared.sum()
    jumps: Floats = (smoothed / smoothed.sum(axis=1, keepdims=True)).astype(np.float32)
    return jumps
