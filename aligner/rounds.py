"""The aligner's loop: align, learn from the result, and align again."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from aligner.band import Band
from aligner.boxes import Boxes
from aligner.counts import Counts, cognate_counts, lexicon_counts
from aligner.decoding import best_path
from aligner.form import Form
from aligner.lattice import LONGEST
from aligner.layout import find_marks
from aligner.meaning import Meaning
from aligner.model import Model
from aligner.records import DocumentPair, Settings
from aligner.seeds import layout_seeds, leftover_seeds, word_seeds
from aligner.side import Side, Sides
from aligner.teaching import Folds, teach
from aligner.terms import TermPair, Terms
from aligner.wording import Wording, rarities_of
from bitext.ragged import Bools, Floats
from bitext.workers import Workers

_MOST_ROUNDS = 5
_SETTLED = 0.04  # the share of beads that may still change in the last round
_MUCH_TEXT, _ROUGH_LONGEST = 10_000, 3  # from so many sentences, a rough first round learns enough
_SURE_SEED = 0.9
_LEAST_SUPPORT = 0.5
_SEEN_TWICE = 1.1
_NEIGHBOURS, _MOST_EVIDENCE = 10, 5.0


class Learned(NamedTuple):
    terms: TermPair
    counts: Counts


class Outcome(NamedTuple):
    sides: Sides
    likely: Boxes  # every bead that has a chance
    path: Boxes
    log_odds: Floats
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

    def seeds(settled: Boxes) -> Boxes:
        return Boxes.concatenate([fixed_seeds, *(words.seeds(settled) if words else ())])

    likely = path = settled = Boxes.concatenate()
    for number in range(_MOST_ROUNDS):
        if words and number and settings.method == "lexical":
            words.learn(settled if number > 1 else path, workers)
        guides = Boxes.concatenate([seeds(settled), settled.take(settled.weights > _SURE_SEED)])
        band = Band.around(guides, first.starts, second.starts)
        if meaning:
            meaning.calibrate(path)
        rough = number == 0 and len(first) > _MUCH_TEXT
        form = Form(sides, marks, likely, _ROUGH_LONGEST if rough else LONGEST)
        model = Model(form, words.wording if words else None, meaning, rough)
        likely, evidence, log_odds = model.solve(
            band, first, f"Aligning, round {number + 1}", workers
        )
        chosen = best_path(likely, sides)
        previous, path = path, likely.take(chosen)
        settled = path.take(_well_supported(evidence[chosen]))
        if number and _changed_share(previous, path) <= _SETTLED:
            break
    leftovers = seeds(path.take(evidence[chosen] > 0))
    return Outcome(sides, likely, path, log_odds, leftovers, words.learned if words else None)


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
        self._known_seeds = word_seeds(sides, terms, known.partners())
        self._use(Folds.single(known, terms))

    def learn(self, path: Boxes, workers: Workers) -> None:
        self._use(teach(self._terms, self._known, path, workers))

    def seeds(self, settled: Boxes) -> list[Boxes]:
        if self.learned.counts is self._known:
            return [self._known_seeds]
        # A pair of terms seen once would only point back to the bead that it was seen in.
        partners = self.learned.counts.partners(_SEEN_TWICE)
        partners = np.where(partners >= 0, partners, self._known.partners())
        return [self._known_seeds, leftover_seeds(self._sides, self._terms, partners, settled)]

    def _use(self, folds: Folds) -> None:
        self.learned = Learned(self._terms, folds.counts[0])
        self.wording = Wording(self._terms, self._rarities, folds)


def _well_supported(values: Floats) -> Bools:
    """Which beads lie in a stretch whose content matches about as well as the better stretches.

    A path that has lost its way still has probable beads, for want of better ones in the band.
    """
    if not len(values):
        return np.zeros(0, np.bool_)
    sums = np.append(0, np.cumsum(np.clip(values, -_MOST_EVIDENCE, _MOST_EVIDENCE)))
    places = np.arange(len(values))
    low = np.maximum(places - _NEIGHBOURS, 0)
    high = np.minimum(places + _NEIGHBOURS + 1, len(values))
    means = (sums[high] - sums[low]) / (high - low)
    return np.asarray(means >= _LEAST_SUPPORT * np.quantile(means, 0.75))


def _changed_share(previous: Boxes, path: Boxes) -> float:
    if not len(previous.weights) or not len(path.weights):
        return float(len(previous.weights) != len(path.weights))
    earlier = previous.take(np.searchsorted(previous.start0, path.start0, "right") - 1)
    return 1 - float(np.all(np.equal(earlier[:4], path[:4]), axis=0).mean())
