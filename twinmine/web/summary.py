"""What the overview and the report show of a store."""

from dataclasses import dataclass
from typing import Self, cast

import numpy as np

from bitext.store.browsing import page_pair_scores
from bitext.store.database import Store
from bitext.store.page_pairs import mined_languages
from bitext.store.runs import read_runs
from bitext.store.sentence_pairs import stored_languages
from twinmine.api.status import SiteStatus, Status, status_of
from twinmine.web.catalogue import Catalogue, Corpus
from twinmine.web.histogram import Bin, histogram


@dataclass(frozen=True)
class Summary:
    status: Status
    page_scores: dict[str, list[Bin]]  # by language pair, such as `en,fr`

    @classmethod
    def read(cls, store: Store) -> Self:
        page_scores = {}
        for languages in mined_languages(store):
            rows = page_pair_scores(store, languages)
            scores = np.array([score for score, _ in rows])
            kept = np.array([not reason for _, reason in rows], bool)
            page_scores[",".join(languages)] = histogram(scores, kept)
        return cls(status_of(store), page_scores)

    def largest_sites(self) -> list[SiteStatus]:
        return sorted(self.status.sites, key=lambda site: (-site.sentence_pairs, -site.pages))

    def last_losses(self, languages: str, corpus: Corpus) -> dict[str, int]:
        """What lies between the last step of mining and the export. A gain is negative."""
        steps = [step for step in self.status.steps if step.languages == languages]
        passing = int(np.count_nonzero(corpus.passing))
        merged = (
            "duplicate or machine-translated" if self.status.machine_translated else "duplicate"
        )
        return {
            merged: max(steps[-1].kept - passing, 0) if steps else 0,
            "rejected in review": int(np.count_nonzero(corpus.passing & ~corpus.kept)),
            "rescued in review": -int(np.count_nonzero(corpus.kept & ~corpus.passing)),
        }

    def catalogues(self, store: Store) -> dict[str, Catalogue]:
        """A catalogue for each language pair that was tried, in the order that `mine` was given."""
        tried = {step.languages for step in self.status.steps} - {""}
        given = [code for run in read_runs(store) for code in cast(list[str], run["languages"])]

        def place(name: str) -> list[int]:
            return [[*given, code].index(code) for code in name.split(",")]

        names = sorted({*tried, *self.page_scores, *stored_languages(store)})
        return {name: Catalogue.read(store, name) for name in sorted(names, key=place)}
