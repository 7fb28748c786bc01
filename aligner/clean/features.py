"""The measures of a pair that the classifier weighs."""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from aligner.clean.batch import Batch, Kind, Words
from aligner.clean.lengths import Lengths, gap_odds
from aligner.clean.translation import Translations, held_out_counts
from bitext.lexicon import Lexicon
from bitext.ragged import Floats, Ints

Features = dict[str, Floats]

_MATCHED = 1.0  # nats of evidence from which a token counts as translated


class Lookup(NamedTuple):
    """What a `Measurer` knows of each word of a batch."""

    forms: list[Ints]
    rarities: tuple[Floats, Floats]  # one over its frequency on each side
    digits: Floats  # a sum of these is the same for the same digits, zeros aside, in any order


@dataclass(frozen=True)
class Measurer:
    translations: Translations
    lengths: Lengths
    frequencies: tuple[Floats, Floats]  # of each form of the first view
    endings: tuple[Floats, Floats]  # folds by forms: the log of how apt each is to end a text

    @classmethod
    def learn(
        cls, batch: Batch, lexicon: Lexicon, trust: Floats, outside: Lexicon | None = None
    ) -> Self:
        translations = Translations.learn(batch, lexicon, trust, outside)
        view = translations.views[0]
        forms, size = view.forms(batch.words), len(view.numbers) + 1
        frequencies, endings = [], []
        for side, tokens in enumerate(batch.sides):
            rows, own = tokens.row_numbers(), forms[tokens.values]
            frequencies.append((np.bincount(own, minlength=size) + 1) / (len(own) + 1000))
            seen = held_out_counts(own, batch.folds[rows], size, trust[rows])
            closing = np.append(batch.kinds(side)[1:] >= Kind.FULL_STOP, True)
            ending = held_out_counts(own, batch.folds[rows], size, trust[rows] * closing)
            endings.append(np.log((ending + 0.4) / (seen + 2) / 0.2))
        return cls(
            translations,
            Lengths.fit(*_sizes(batch), trust),
            (frequencies[0], frequencies[1]),
            (endings[0], endings[1]),
        )

    def look_up(self, words: Words) -> Lookup:
        forms = self.translations.forms(words)
        digits = np.zeros(len(words.kinds))
        for number in np.flatnonzero(words.kinds == Kind.NUMBER):
            digits[number] = sum(
                8.0 ** (int(digit) - 1) for digit in words.folded[number] if digit in "123456789"
            )
        rarities = 1 / self.frequencies[0][forms[0]], 1 / self.frequencies[1][forms[0]]
        return Lookup(forms, rarities, digits)

    def measure(self, batch: Batch, lookup: Lookup) -> Features:
        """Every side of the batch must hold a token."""
        sizes = _sizes(batch)
        deviation, spreads = self.lengths.deviations(*sizes), self.lengths.spreads(*sizes)
        features: Features = {
            "length": np.log(sizes[0] + sizes[1]) - 5,
            "length deviation": np.arcsinh(deviation),
            "length misfit": np.log1p(deviation**2),
        }
        stopped, strays, digits, stops, pauses, opens = [], [], [], [], [], []
        unequal = []
        for side, tokens in enumerate(batch.sides):
            kinds = batch.kinds(side)
            evidence, copied = self.translations.evidence(
                batch, lookup.forms, side, lookup.rarities[1 - side]
            )
            total = batch.total(side, evidence)
            excess = deviation if side else -deviation
            gaps = gap_odds(
                evidence,
                batch.sizes(side),
                kinds >= Kind.FULL_STOP,
                tokens.offsets,
                excess,
                spreads,
            )
            last = tokens.offsets[1:] - 1
            stopped.append(kinds[last] >= Kind.FULL_STOP)
            opens.append(kinds[tokens.offsets[:-1]] == Kind.LOWER_CASE)
            last_word = np.maximum(last - stopped[side], tokens.offsets[:-1])
            own = {
                "evidence": np.arcsinh(total / 2),
                "mean evidence": total / (tokens.lengths + 2),
                "missing": batch.total(side, np.minimum(evidence, 0)) / np.sqrt(tokens.lengths + 2),
                "end gap": 3 * np.arcsinh(gaps[:, 0] / 3),
                "start gap": 3 * np.arcsinh(gaps[:, 1] / 3),
                "middle gap": 3 * np.arcsinh(gaps[:, 2] / 3),
                "clause gap": 3 * np.arcsinh(gaps[:, 3] / 3),
                "ending": self.endings[side][
                    batch.folds, lookup.forms[0][tokens.values[last_word]]
                ],
                "last matched": np.clip(evidence[last_word], -2, 2),
            }
            features |= {f"{name} {side + 1}": values for name, values in own.items()}
            uncopied = (kinds == Kind.NUMBER) & ~copied
            strays.append(batch.total(side, uncopied & (evidence < _MATCHED)))
            unequal.append(batch.total(side, uncopied))
            features[f"number doubt {side + 1}"] = np.arcsinh(
                batch.total(side, uncopied * np.minimum(evidence - 2, 0))
            )
            features[f"numbers {side + 1}"] = np.minimum(batch.total(side, kinds == Kind.NUMBER), 1)
            digits.append(batch.total(side, lookup.digits[tokens.values]))
            stops.append(
                batch.total(side, kinds == Kind.FULL_STOP) - (kinds[last] == Kind.FULL_STOP)
            )
            pauses.append(batch.total(side, kinds == Kind.PAUSE))
        differ = np.abs(digits[0] - digits[1]) > 0.5
        for side in (0, 1):
            own = {
                "stop lost": stopped[1 - side] & ~stopped[side],
                "lower case": opens[side] & ~opens[1 - side],
                "stray number": (strays[side] > 0) & differ,
                "more stops": stops[side] > stops[1 - side],
                "more pauses": np.clip(pauses[side] - pauses[1 - side], 0, 3),
            }
            features |= {f"{name} {side + 1}": 1.0 * values for name, values in own.items()}
        features["digits differ"] = 1.0 * differ
        features["numbers swapped"] = 1.0 * (differ & (strays[0] > 0) & (strays[1] > 0))
        features["one number swapped"] = features["numbers swapped"] * (strays[0] == strays[1])
        features["numbers unequal"] = 1.0 * (differ & (unequal[0] > 0) & (unequal[0] == unequal[1]))
        counts = [batch.total(side, batch.kinds(side) <= Kind.NUMBER) + 2 for side in (0, 1)]
        features["word ratio"] = 4 * np.log(counts[1] / counts[0])
        return features


def _sizes(batch: Batch) -> tuple[Floats, Floats]:
    return batch.total(0, batch.sizes(0)), batch.total(1, batch.sizes(1))
