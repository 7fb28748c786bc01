"""Aligning the sentences of documents that translate each other."""

from collections.abc import Sequence

import numpy as np

from aligner.decoding import beads_by_document
from aligner.records import DocumentPair, Settings
from aligner.resorting import propose_orders, reordered
from aligner.rounds import Outcome, run_rounds
from bitext.formats.beads import Bead
from bitext.ragged import Floats
from bitext.workers import SERIAL, Workers

_LEAST_GAIN = 1.0  # sentence pairs, for a new order to be believed


def align_documents(
    pairs: Sequence[DocumentPair], settings: Settings, workers: Workers = SERIAL
) -> list[list[Bead]]:
    """The beads of each pair, in its first document's order. Every sentence is in exactly one.

    All the pairs learn together. `workers` are threads.
    """
    if not pairs:
        return []
    outcome = run_rounds(pairs, settings, workers)
    beads = beads_by_document(outcome.path, outcome.likely, outcome.sides)
    orders = {} if settings.monotone else propose_orders(outcome.sides, outcome.seeds, outcome.path)
    if not orders:
        return beads
    moved = {number: reordered(pairs[number][1], order) for number, order in orders.items()}
    resorted = [(pairs[number][0], document) for number, (document, _) in moved.items()]
    again = run_rounds(resorted, settings, workers, outcome.learned)
    gains = _expected_pairs(again) - _expected_pairs(outcome)[list(moved)]
    proposals = beads_by_document(again.path, again.likely, again.sides)
    for (number, (_, old)), gain, proposal in zip(moved.items(), gains, proposals, strict=True):
        if gain >= _LEAST_GAIN:
            beads[number] = [b._replace(second=tuple(old[n] for n in b.second)) for b in proposal]
    return beads


def _expected_pairs(outcome: Outcome) -> Floats:
    first, path = outcome.sides[0], outcome.path
    return np.bincount(first.documents[path.start0], path.weights, len(first.starts) - 1)
