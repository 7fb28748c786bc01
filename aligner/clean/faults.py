"""The ways in which a pair can be bad, each with a way to make such a pair from a good one."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from aligner.clean.batch import Batch, Kind
from bitext.ragged import Ints, Ragged

WRONG = "wrong translation"
PARTIAL = "partial translation"
NUMBERS = "numbers differ"

_SHORTEST_TO_SPOIL = 4  # tokens

Spoiled = tuple[Ragged, Ints]  # the new side, and which pairs were fit to be spoiled


class Fault(NamedTuple):
    name: str
    reason: str
    side: int
    spoil: Callable[[Batch, int, Generator], Spoiled]
    signs: dict[str, float]  # the weights of features before any training

    def examples(self, batch: Batch, random: Generator) -> tuple[Batch, Ints]:
        """Spoiled pairs, and the pair of `batch` that each was made from."""
        spoiled, fit = self.spoil(batch, self.side, random)
        sides = (spoiled, batch.sides[1]) if self.side == 0 else (batch.sides[0], spoiled)
        return replace(batch, sides=sides).take(fit), fit


def _shifted(batch: Batch, side: int, random: Generator) -> Spoiled:
    """The text of the next pair, which is most often on the same topic."""
    following = np.minimum(np.arange(1, len(batch) + 1), len(batch) - 1)
    return batch.sides[side].take(following), np.arange(len(batch) - 1)


def _cut(batch: Batch, side: int, random: Generator, *, keep_end: bool) -> Spoiled:
    """The first part of the text, with or without its full stop."""
    starts, ends, body_ends = _bounds(batch, side)
    cuts = starts + np.ceil((body_ends - starts) * random.uniform(0.25, 0.75, len(batch)))
    spans = [(starts, cuts.astype(np.int64)), (body_ends if keep_end else ends, ends)]
    return _spliced(batch.sides[side], spans), _long_enough(batch)


def _added(batch: Batch, side: int, random: Generator, *, at_end: bool) -> Spoiled:
    """The text with a run of words from a neighbour."""
    starts, ends, body_ends = _bounds(batch, side)
    donors = _donors(batch)
    spare = (body_ends - starts)[donors]
    length = np.minimum(random.integers(4, 16, len(batch)), spare)
    first = starts[donors] + random.integers(0, 2, len(batch)) * (spare - length)
    if at_end:
        place = np.where(random.random(len(batch)) < 0.7, body_ends, ends)
    else:
        place = starts + random.integers(0, 2, len(batch)) * random.integers(body_ends - starts + 1)
    pauses = np.flatnonzero(batch.kinds(side) == Kind.PAUSE)
    pause = random.choice(pauses, len(batch)) if len(pauses) else starts
    paused = (
        (place != ends) & (place != starts) & (random.random(len(batch)) < 0.7 * bool(len(pauses)))
    )
    spans = [(starts, place), (pause, pause + paused), (first, first + length), (place, ends)]
    fit = _long_enough(batch)
    return _spliced(batch.sides[side], spans), fit[(length[fit] >= 3) & (donors[fit] != fit)]


def _renumbered(batch: Batch, side: int, random: Generator) -> Spoiled:
    """The text with one of its numbers changed for another of the corpus."""
    tokens = batch.sides[side]
    places = random.permutation(np.flatnonzero(batch.kinds(side) == Kind.NUMBER))
    rows, chosen = np.unique(tokens.row_numbers()[places], return_index=True)
    values = tokens.values.copy()
    pool = np.unique(values[places])
    pool = pool[np.argsort(batch.words.sizes[pool], kind="stable")]
    widths, wanted = batch.words.sizes[pool], batch.words.sizes[values[places[chosen]]]
    slip = random.random(len(rows)) < 0.7  # a mistyped number keeps its width
    low = np.searchsorted(widths, wanted) * slip
    high = np.where(slip, np.searchsorted(widths, wanted, "right"), len(pool))
    values[places[chosen]] = pool[random.integers(low, high)]
    changed = values[places[chosen]] != tokens.values[places[chosen]]
    return Ragged(values, tokens.offsets), rows[changed]


def _donors(batch: Batch) -> Ints:
    """For each pair, the next one in its fold: near in topic, and held out with it."""
    order = np.argsort(batch.folds, kind="stable")
    donors = np.empty_like(order)
    donors[order] = np.roll(order, -1)
    return donors


def _bounds(batch: Batch, side: int) -> tuple[Ints, Ints, Ints]:
    """Where each text starts, where it ends, and where it ends without its full stop."""
    offsets = batch.sides[side].offsets
    stopped = batch.kinds(side)[offsets[1:] - 1] == Kind.FULL_STOP
    return offsets[:-1], offsets[1:], offsets[1:] - stopped


def _long_enough(batch: Batch) -> Ints:
    shorter = np.minimum(batch.sides[0].lengths, batch.sides[1].lengths)
    return np.flatnonzero(shorter >= _SHORTEST_TO_SPOIL)


def _spliced(tokens: Ragged, spans: list[tuple[Ints, Ints]]) -> Ragged:
    """Each row is its spans of `tokens.values`, one after another."""
    bounds = np.column_stack([bound for span in spans for bound in span]).ravel()
    pieces = Ragged(tokens.values, bounds).take(np.arange(0, len(bounds), 2))
    return Ragged(pieces.values, pieces.offsets[:: len(spans)].copy())


def _faults_of(side: int) -> list[Fault]:
    own, other = side + 1, 2 - side
    lacks_end = {f"end gap {other}": 1.5, f"closing {own}": -1.0, "bias": 0.0}
    return [
        Fault(
            "cut short",
            PARTIAL,
            side,
            partial(_cut, keep_end=False),
            lacks_end | {f"stop lost {own}": 4.0, "bias": -3.0},
        ),
        Fault("cut short", PARTIAL, side, partial(_cut, keep_end=True), lacks_end),
        Fault(
            "clause added",
            PARTIAL,
            side,
            partial(_added, at_end=True),
            {f"end gap {own}": 1.0, f"sentence unmatched {own}": 6.0, "bias": -1.0},
        ),
        Fault(
            "clause added",
            PARTIAL,
            side,
            partial(_added, at_end=False),
            {f"start gap {own}": 0.5, f"middle gap {own}": 0.5, "bias": -1.0},
        ),
        Fault(
            "wrong number",
            NUMBERS,
            side,
            _renumbered,
            {"numbers swapped": 7.0, "as many strays": 1.0, "strays as wide": 2.0, "bias": -4.0},
        ),
    ]


FAULTS = (
    Fault(
        "shifted",
        WRONG,
        1,
        _shifted,
        {"evidence 1": -2.0, "evidence 2": -2.0, "length misfit": 1.0, "bias": -1.0},
    ),
    *_faults_of(0),
    *_faults_of(1),
)
