"""The measures of a pair that the classifier weighs."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from aligner.clean.batch import Batch, Kind, Words
from aligner.clean.lengths import GAPS, Lengths, gap_odds
from aligner.clean.translation import Resources, Translations, held_out_counts
from bitext.ragged import Bools, Floats, Ints

Features = dict[str, Floats]

_MATCHED = 1.0  # nats of evidence from which a token counts as translated
_USUAL_CLOSING = 0.2  # the share of tokens that stand before a mark or at the end


class Lookup(NamedTuple):
    """What a `Measurer` knows of each word of a batch."""

    forms: list[Ints]  # in each view
    rarities: list[Floats]  # one over its frequency on each side


class Habits(NamedTuple):
    """What one side's words tend to do, by their form in the first view."""

    frequency: Floats
    closing: Floats  # folds by forms: the log of how apt each is to end a clause
    leaning: Floats  # folds by forms: the mean length deviation of the pairs that hold it


@dataclass(frozen=True)
class Measurer:
    translations: Translations
    lengths: Lengths
    habits: Sequence[Habits]

    @classmethod
    def learn(cls, batch: Batch, resources: Resources, trust: Floats) -> Self:
        translations = Translations.learn(batch, resources, trust)
        lengths = Lengths.fit(*_sizes(batch), trust)
        deviations = np.clip(lengths.deviations(*_sizes(batch)), -2.5, 2.5)
        view = translations.views[0]
        forms, size = view.forms(batch.words), len(view.numbers) + 1
        habits = []
        for side, tokens in enumerate(batch.sides):
            rows, own = tokens.row_numbers(), forms[tokens.values]
            closes = np.roll(batch.kinds(side), -1) >= Kind.FULL_STOP
            seen, closing, leaning = (
                held_out_counts(own, batch.folds[rows], size, trust[rows] * weights)
                for weights in (1.0, closes, deviations[rows])
            )
            frequency = (np.bincount(own, minlength=size) + 1) / (len(own) + 1)
            closing = np.log((closing / _USUAL_CLOSING + 2) / (seen + 2))
            habits.append(Habits(frequency, closing, leaning / (seen + 8)))
        return cls(translations, lengths, habits)

    def look_up(self, words: Words) -> Lookup:
        forms = [view.forms(words) for view in self.translations.views]
        return Lookup(forms, [1 / habits.frequency[forms[0]] for habits in self.habits])

    def measure(self, batch: Batch, lookup: Lookup) -> Features:
        """Every side of the batch must hold a token. Names end in 1 or 2 for a side's own."""
        sizes = _sizes(batch)
        deviation, spreads = self.lengths.deviations(*sizes), self.lengths.spreads(*sizes)
        forms = [lookup.forms[0][tokens.values] for tokens in batch.sides]
        for side, tokens in enumerate(batch.sides):  # some genres are translated more tersely
            leaning = self.habits[side].leaning[batch.folds[tokens.row_numbers()], forms[side]]
            deviation -= 2 * batch.total(side, leaning) / (tokens.lengths + 2)
        words = [batch.total(side, batch.kinds(side) <= Kind.NUMBER) + 2 for side in (0, 1)]
        features: Features = {
            "length": np.log(sizes[0] + sizes[1]) - 5,
            "length deviation": np.arcsinh(deviation),
            "length misfit": np.log1p(deviation**2),
            "word ratio": 4 * np.log(words[1] / words[0]),
        }
        found = [
            self.translations.evidence(batch, lookup.forms, side, lookup.rarities[1 - side])
            for side in (0, 1)
        ]
        for side, (tokens, (evidence, _)) in enumerate(zip(batch.sides, found, strict=True)):
            marks = batch.kinds(side) >= Kind.FULL_STOP
            excess = deviation if side else -deviation
            gaps = gap_odds(evidence, batch.sizes(side), marks, tokens.offsets, excess, spreads)
            last = tokens.offsets[1:] - 1
            last_word = np.maximum(last - marks[last], tokens.offsets[:-1])
            total = batch.total(side, evidence)
            own = {
                "evidence": np.arcsinh(total / 2),
                "mean evidence": total / (tokens.lengths + 2),
                "missing": batch.total(side, np.minimum(evidence, 0)) / np.sqrt(tokens.lengths + 2),
                "closing": self.habits[side].closing[batch.folds, forms[side][last_word]],
                "last matched": np.clip(evidence[last_word], -2, 2),
                **dict(zip(GAPS, 3 * np.arcsinh(gaps.T / 3), strict=True)),
            }
            features |= _of_side(side, own)
        return features | _punctuation(batch) | _numbers(batch, found)


def _punctuation(batch: Batch) -> Features:
    stopped, lower, stops, pauses, breaks = [], [], [], [], []
    for side, tokens in enumerate(batch.sides):
        kinds = batch.kinds(side)
        last = kinds[tokens.offsets[1:] - 1]
        stopped.append(last >= Kind.FULL_STOP)
        lower.append(kinds[tokens.offsets[:-1]] == Kind.LOWER_CASE)
        stops.append(batch.total(side, kinds == Kind.FULL_STOP) - (last == Kind.FULL_STOP))
        # A stop between a whole word and a capital, so no abbreviation, and not a text's last.
        word = (kinds == Kind.LOWER_CASE) & (batch.sizes(side) > 3)
        inner = (
            (kinds == Kind.FULL_STOP) & np.roll(word, 1) & np.roll(kinds == Kind.CAPITALISED, -1)
        )
        inner[tokens.offsets[1:] - 1] = False
        breaks.append(batch.total(side, inner))
        pauses.append(batch.total(side, kinds == Kind.PAUSE))
    features: Features = {}
    for side, other in ((0, 1), (1, 0)):
        own = {
            "stop lost": stopped[other] & ~stopped[side],
            "lower case": lower[side] & ~lower[other],
            "more stops": stops[side] > stops[other],
            # Two sentences are seldom made one without a comma to show for it.
            "sentence unmatched": (breaks[side] > stops[other]) & (pauses[other] <= pauses[side]),
            "more pauses": np.clip(pauses[side] - pauses[other], 0, 3),
        }
        features |= _of_side(side, own)
    return features


def _numbers(batch: Batch, found: Sequence[tuple[Floats, Bools]]) -> Features:
    """A stray number is neither copied nor translated as a word, such as 3 for "three"."""
    features: Features = {}
    sums = []
    for side, (evidence, copied) in enumerate(found):
        width = batch.words.widths[batch.sides[side].values]
        numbers = width > 0
        uncopied = numbers & ~copied
        stray = uncopied & (evidence < _MATCHED)
        own_digits = batch.words.digits[batch.sides[side].values]
        parts = uncopied, stray, stray * width, own_digits, own_digits * uncopied
        sums.append([batch.total(side, part) for part in parts])
        own = {
            "numbers": batch.total(side, numbers) > 0,
            "number doubt": np.arcsinh(batch.total(side, uncopied * np.minimum(evidence - 2, 0))),
        }
        features |= _of_side(side, own)
    uncopied, strays, widths, all_digits, uncopied_digits = np.swapaxes(sums, 0, 1)
    # Dates, times and decimals are cut up differently in each language, but keep their digits.
    differ = (np.ptp(all_digits, axis=0) > 0.5) & (np.ptp(uncopied_digits, axis=0) > 0.5)
    swapped = differ & (strays.min(axis=0) > 0)
    flags = {
        "digits differ": differ,
        "stray number 1": differ & (strays[0] > 0),
        "stray number 2": differ & (strays[1] > 0),
        "several strays": strays.max(axis=0) > 1,
        "numbers swapped": swapped,
        "as many strays": swapped & (strays[0] == strays[1]),
        "strays as wide": swapped & (widths[0] == widths[1]),
        "as many uncopied": differ & (uncopied[0] == uncopied[1]),
    }
    return features | {name: flag.astype(float) for name, flag in flags.items()}


def _of_side(side: int, features: dict[str, Floats | Bools]) -> Features:
    return {f"{name} {side + 1}": values.astype(float) for name, values in features.items()}


def _sizes(batch: Batch) -> tuple[Floats, Floats]:
    return batch.total(0, batch.sizes(0)), batch.total(1, batch.sizes(1))
