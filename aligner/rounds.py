"""The aligner's loop: align, learn from the result, and align again."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from aligner.band import Band
from aligner.boxes import Boxes
from aligner.counts import Counts, cognate_counts, lexicon_counts
from aligner.decoding import best_path
from aligner.form import Form
from aligner.lattice import likely_beads
from aligner.layout import find_marks
from aligner.meaning import Meaning
from aligner.records import DocumentPair, Settings
from aligner.seeds import layout_seeds, word_seeds
from aligner.side import Side, Sides
from aligner.teaching import Folds, teach
from aligner.terms import TermPair, Terms
from aligner.wording import Wording, rarities_of
from bitext.progress import progress
from bitext.workers import Workers

_MOST_ROUNDS = 5
_SETTLED = 0.04  # the share of beads that may still change in the last round
_SURE_SEED = 0.9
_FLATTENING = 0.4  # of the first scores, so that the short list holds every plausible bead


class Learned(NamedTuple):
    terms: TermPair
    counts: Counts


class Outcome(NamedTuple):
    sides: Sides
    likely: Boxes  # every bead that has a chance
    path: Boxes
    seeds: Boxes
    learned: Learned | None


def run_rounds(
    pairs: Sequence[DocumentPair],
    settings: Settings,
    workers: Workers,
    learned: Learned | None = None,
) -> Outcome:
    """Align until little changes. `learned` comes from a run on these documents and others."""
    first, second = (Side.of([pair[k] for pair in pairs], settings.languages[k]) for k in (0, 1))
    sides = first, second
    words = None if settings.method == "length" else _Words(sides, settings, learned)
    meaning = Meaning(sides, settings.encoder) if settings.encoder else None
    marks, fixed_seeds = find_marks(sides), layout_seeds(sides)
    likely = path = Boxes.concatenate()
    for number in range(_MOST_ROUNDS):
        if words and number and settings.method == "lexical":
            words.learn(path, workers)
        seeds = Boxes.concatenate([fixed_seeds, words.seeds]) if words else fixed_seeds
        guides = Boxes.concatenate([seeds, path.take(path.weights > _SURE_SEED)])
        shards = list(Band.around(guides, first.starts, second.starts).shards(first.starts))
        solve = partial(
            _solve, Form(sides, marks, likely), words.wording if words else None, meaning
        )
        parts = []
        with progress(f"Aligning, round {number + 1}", len(first)) as advance:
            for shard, part in zip(shards, workers.map(solve, shards), strict=True):
                parts.append(part.take(first.lengths[part.start0] > 0))
                advance(len(shard.low))
        likely = Boxes.concatenate(parts)
        previous, path = path, best_path(likely, sides)
        if number and _changed_share(previous, path) <= _SETTLED:
            break
    return Outcome(sides, likely, path, seeds, words.learned if words else None)


class _Words:
    """The terms of both sides, and what is known of them so far."""

    def __init__(self, sides: Sides, settings: Settings, earlier: Learned | None) -> None:
        first, second = map(Terms.of, sides, settings.languages)
        self._sides = sides
        self._terms = terms = first, second
        self._rarities = list(map(rarities_of, terms, sides))
        known = earlier.counts.carried(earlier.terms, terms) if earlier else cognate_counts(terms)
        if settings.lexicon and not earlier:
            known = known.plus(lexicon_counts(settings.lexicon.oriented(settings.languages), terms))
        self._known = known
        self._use(Folds.single(known, terms))

    def learn(self, path: Boxes, workers: Workers) -> None:
        self._use(teach(self._terms, self._known, path, workers))

    def _use(self, folds: Folds) -> None:
        self.learned = Learned(self._terms, folds.counts[0])
        self.seeds = word_seeds(self._sides, self._terms, folds.counts[0].partners())
        self.wording = Wording(self._terms, self._rarities, folds)


def _solve(form: Form, wording: Wording | None, meaning: Meaning | None, band: Band) -> Boxes:
    """Score the whole band cheaply, then a short list of beads with the dearer evidence."""
    form_scores = form.scores(band)
    scores = form_scores.copy()
    if wording:
        wording.add_bag_scores(band, form.reaches, scores)
    scores *= _FLATTENING
    places, short_list = likely_beads(band, scores, form.gaps)
    evidence = form_scores.flat[places].astype(np.float64)
    if wording:
        evidence += wording.ordered_scores(short_list)
    if meaning:
        evidence += meaning.scores(short_list)
    scores.fill(-np.inf)
    scores.flat[places] = evidence
    return likely_beads(band, scores, form.gaps)[1]


def _changed_share(previous: Boxes, path: Boxes) -> float:
    if not len(previous.weights) or not len(path.weights):
        return float(len(previous.weights) != len(path.weights))
    earlier = previous.take(np.searchsorted(previous.start0, path.start0, "right") - 1)
    return 1 - float(np.all(np.equal(earlier[:4], path[:4]), axis=0).mean())
