"""What sentence embeddings say about a bead."""

import numpy as np

from aligner.boxes import Boxes
from aligner.side import Sides
from bitext.embeddings import Encoder
from bitext.ragged import Floats

W = 10.0
B = 0.5
P = 0.5
Q = 0.0
CENTER = 1


class Meaning:
    def __init__(self, sides: Sides, encoder: Encoder) -> None:
        self.sides = sides
        self._sums = []
        for side in sides:
            vectors = encoder(side.texts)[side.text_numbers]
            vectors = (vectors - CENTER * vectors.mean(axis=0)) * side.lengths[:, None] ** P
            self._sums.append(np.vstack([np.zeros_like(vectors[:1]), np.cumsum(vectors, axis=0)]))

    def scores(self, beads: Boxes) -> Floats:
        a, b = (s[beads.span(k)[1]] - s[beads.span(k)[0]] for k, s in enumerate(self._sums))
        cos = (a * b).sum(1) / (np.linalg.norm(a, axis=1) * np.linalg.norm(b, axis=1) + 1e-9)
        size = (
            sum(beads.sums(k, s.lengths / s.lengths.mean()) for k, s in enumerate(self.sides)) / 2
        )
        return W * (cos - B) * size**Q
