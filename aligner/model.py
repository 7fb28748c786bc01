"""All the evidence of one round, put together."""

from typing import NamedTuple

import numpy as np

from aligner.band import Band
from aligner.boxes import Boxes
from aligner.form import Form
from aligner.lattice import likely_beads
from aligner.meaning import Meaning
from aligner.side import Side
from aligner.wording import Wording
from bitext.progress import progress
from bitext.ragged import Floats
from bitext.workers import Workers

_FLATTENING = 0.4  # of the first scores, so that the short list holds every plausible bead


class Model(NamedTuple):
    form: Form
    wording: Wording | None
    meaning: Meaning | None

    def solve(
        self, band: Band, first: Side, description: str, workers: Workers
    ) -> tuple[Boxes, Floats]:
        """The likely beads of the band, and what their content alone says of each."""
        shards = list(band.shards(first.starts))
        parts = []
        with progress(description, len(first)) as advance:
            for shard, part in zip(shards, workers.map(self._solve_shard, shards), strict=True):
                parts.append(part)
                advance(len(shard.low))
        beads = Boxes.concatenate(part[0] for part in parts)
        real = first.lengths[beads.start0] > 0
        return beads.take(real), np.concatenate([part[1] for part in parts])[real]

    def _solve_shard(self, band: Band) -> tuple[Boxes, Floats]:
        """Score the whole band cheaply, then a short list of beads with the dearer evidence."""
        form_scores = self.form.scores(band)
        scores = form_scores.copy()
        if self.wording:
            self.wording.add_bag_scores(band, self.form.reaches, scores)
        scores *= _FLATTENING
        listed, short_list = likely_beads(band, scores, self.form.gaps)
        content = np.zeros(len(listed))
        if self.wording:
            content += self.wording.ordered_scores(short_list)
        if self.meaning:
            content += self.meaning.scores(short_list)
        scores.fill(-np.inf)
        scores.flat[listed] = form_scores.flat[listed] + content
        places, beads = likely_beads(band, scores, self.form.gaps)
        return beads, content[np.searchsorted(listed, places)]
