"""Aligning the sentences of documents that translate each other."""

from collections.abc import Sequence
from typing import NamedTuple

from aligner.decoding import beads_by_document
from aligner.records import DocumentPair, Settings, expected_pairs
from aligner.resorting import LEAST_GAIN, propose_orders, reordered
from aligner.rounds import Outcome, run_rounds
from bitext.formats.beads import Bead
from bitext.workers import SERIAL, Workers


class Aligned(NamedTuple):
    beads: list[Bead]  # in the first document's order; every sentence is in exactly one
    log_odds: float  # that the documents translate each other, and are not unrelated


def align_documents(
    pairs: Sequence[DocumentPair], settings: Settings, workers: Workers = SERIAL
) -> list[Aligned]:
    """Align each pair. They all learn together. `workers` are threads."""
    if not pairs:
        return []
    outcome = run_rounds(pairs, settings, workers)
    results = _results(outcome)
    orders = {} if settings.monotone else propose_orders(outcome.sides, outcome.seeds, outcome.path)
    if not orders:
        return results
    moved = {number: reordered(pairs[number][1], order) for number, order in orders.items()}
    resorted = [(pairs[number][0], document) for number, (document, _) in moved.items()]
    proposals = _results(run_rounds(resorted, settings, workers, outcome.learned))
    for (number, (_, old)), (beads, log_odds) in zip(moved.items(), proposals, strict=True):
        if expected_pairs(beads) >= expected_pairs(results[number].beads) + LEAST_GAIN:
            restored = [bead._replace(second=tuple(old[n] for n in bead.second)) for bead in beads]
            results[number] = Aligned(restored, log_odds)
    return results


def _results(outcome: Outcome) -> list[Aligned]:
    beads = beads_by_document(outcome.path, outcome.likely, outcome.sides)
    return list(map(Aligned, beads, outcome.log_odds.tolist()))
