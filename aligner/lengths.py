"""What lengths say: Gale and Church (1993), as a log-likelihood ratio against unrelated text.

Their variance grows with the length, so here the square roots of lengths are compared, which
gives it one size. The distribution is Student's, as real translations have heavier tails.
"""

from typing import NamedTuple

import numpy as np

from aligner.boxes import Boxes
from aligner.lattice import LONGEST
from aligner.side import Sides
from bitext.ragged import Floats

STEPS_PER_ROOT = 32
_TABLE_SIZE = 1024
_DEGREES = 10.0
_DENSITY_AT_ZERO = 0.39
_PRIOR_SPREAD, _PRIOR_BEADS = 0.9, 10
_PRIOR_CHARACTERS, _DOCUMENT_PRIOR_CHARACTERS = 200, 3000
_MOST_DIFFERENCE = 3.0
_MOST_SURPRISE = 8.0
_LIKELY_SENTENCE_RATIOS = 0.6, 1.67


class Lengths(NamedTuple):
    scaled: tuple[Floats, Floats]  # of each sentence, such that translations are equally long
    scores: Floats  # by the difference of two roots, in steps

    @classmethod
    def estimate(cls, sides: Sides, beads: Boxes) -> "Lengths":
        lengths = [beads.sums(k, side.lengths) for k, side in enumerate(sides)]
        weighted = [beads.weights * length for length in lengths]
        ratio = weighted[1].sum() + _PRIOR_CHARACTERS * _guess_ratio(sides)
        ratio /= weighted[0].sum() + _PRIOR_CHARACTERS
        # Each translator has a ratio of their own.
        documents = sides[0].documents[beads.start0]
        own0, own1 = (np.bincount(documents, sums, len(sides[0].starts)) for sums in weighted)
        prior = _DOCUMENT_PRIOR_CHARACTERS
        scales = np.sqrt((own1 + prior * ratio) / (own0 + prior))
        differences = np.sqrt(lengths[0] * scales[documents]) - np.sqrt(
            lengths[1] / scales[documents]
        )
        deviation = beads.weights @ np.minimum(np.abs(differences), _MOST_DIFFERENCE)
        spread = (deviation + _PRIOR_BEADS * _PRIOR_SPREAD) / (beads.weights.sum() + _PRIOR_BEADS)
        steps = (np.arange(_TABLE_SIZE) + 0.5) / STEPS_PER_ROOT / spread
        scores = np.log(_DENSITY_AT_ZERO / spread) - (_DEGREES + 1) / 2 * np.log1p(
            steps**2 / _DEGREES
        )
        first, second = sides
        scaled = first.lengths * scales[first.documents], second.lengths / scales[second.documents]
        return cls(scaled, scores)

    def surprises(self, side: int, roots: Floats) -> Floats:
        """Half of -log p(root) for runs of 1, 2, ... unrelated sentences, which are log-normal."""
        lengths = self.scaled[side]
        real = lengths[lengths > 0] if lengths.any() else np.ones(1)
        sizes = np.arange(1, LONGEST + 1)
        variances = np.log1p((real.var() / real.mean() ** 2 + 0.05) / sizes)
        means = np.log(sizes * real.mean()) - variances / 2
        logs = np.log(roots)
        tails = np.minimum((2 * logs - means) ** 2 / (2 * variances), _MOST_SURPRISE)
        return np.asarray((tails + logs + np.log(np.pi * variances / 2) / 2) / 2)


def _guess_ratio(sides: Sides) -> float:
    """That of the whole texts or, if one seems to lack a large part, that of their sentences."""
    first, second = (np.count_nonzero(side.lengths) + 1 for side in sides)
    whole = _LIKELY_SENTENCE_RATIOS[0] < first / second < _LIKELY_SENTENCE_RATIOS[1]
    ratio = (sides[1].lengths.sum() + 1) / (sides[0].lengths.sum() + 1)
    return float(ratio if whole else ratio * first / second)
