"""What sentence embeddings say about a bead.

After Thompson and Koehn (2019), "Vecalign", except that a run of sentences is the weighted sum of
their vectors, so each sentence is embedded only once.
"""

import numpy as np

from aligner.boxes import Boxes
from aligner.side import Sides
from bitext.embeddings import Encoder
from bitext.ragged import Floats

_WEIGHT = 18.0
_BASELINE = 0.3  # of a true bead's usual similarity; less than this counts against a bead
_SIZE_POWER = 0.7  # a long bead says more, but two halves that match should beat their whole
_PRIOR_SIMILARITY, _PRIOR_BEADS = 0.6, 5
_BEADS_PER_STEP = 4096


class Meaning:
    def __init__(self, sides: Sides, encoder: Encoder) -> None:
        self._sums, self._sizes = [], []
        for side in sides:
            vectors = encoder(side.texts)
            # What all of a language's sentences share is its topic and style, not their meaning.
            centre = vectors.sum(axis=0) / (len(vectors) + _PRIOR_BEADS)
            weighted = (vectors - centre)[side.text_numbers] * np.sqrt(side.lengths)[:, None]
            self._sums.append(np.cumsum(np.vstack([np.zeros_like(centre), weighted]), axis=0))
            self._sizes.append(side.lengths / max(side.lengths.mean(), 1))
        self._usual = _PRIOR_SIMILARITY

    def calibrate(self, path: Boxes) -> None:
        """Learn how similar these texts' translations are: a novel's less than a manual's."""
        total = self._similarities(path) @ path.weights + _PRIOR_BEADS * _PRIOR_SIMILARITY
        self._usual = float(total / (path.weights.sum() + _PRIOR_BEADS))

    def scores(self, beads: Boxes) -> Floats:
        sizes = (beads.sums(0, self._sizes[0]) + beads.sums(1, self._sizes[1])) / 2
        margins = self._similarities(beads) - _BASELINE * self._usual
        return np.asarray(_WEIGHT * margins * sizes**_SIZE_POWER)

    def _similarities(self, beads: Boxes) -> Floats:
        cosines = np.empty(len(beads.weights))
        for start in range(0, len(cosines), _BEADS_PER_STEP):
            step = np.arange(start, min(start + _BEADS_PER_STEP, len(cosines)))
            part = beads.take(step)
            a, b = (
                sums[part.span(k)[1]] - sums[part.span(k)[0]] for k, sums in enumerate(self._sums)
            )
            norms = np.linalg.norm(a, axis=1) * np.linalg.norm(b, axis=1)
            cosines[step] = np.einsum("ij,ij->i", a, b) / (norms + 1e-9)
        return cosines
