"""Finding sections that a translation has put in another order, as a glossary's entries are."""

from itertools import pairwise

import numpy as np

from aligner.boxes import Boxes
from aligner.matching import mutual_best, sum_by_pair
from aligner.records import Document
from aligner.side import Side, Sides
from bitext.ragged import Floats, Ints

LEAST_GAIN = 1.0  # sentence pairs, for a new order to be believed
_LEAST_SECTIONS = 3  # with fewer, each block counts as a section
_LEAST_VOTES = 0.5
_CONVINCING_VOTES = 1.0
_SURE = 0.9


def propose_orders(sides: Sides, seeds: Boxes, path: Boxes) -> dict[int, list[int]]:
    """For each document whose seeds contradict the path, a new order of side 1's passages."""
    sections = _sections(sides[0]), _sections(sides[1])
    seeded, votes = _best_matches(sections, seeds)
    aligned, _ = _best_matches(sections, path.take(path.weights > _SURE))
    moved = (seeded != aligned) & (votes >= _CONVINCING_VOTES)
    seeded[votes < _LEAST_VOTES] = -1
    places = np.where(seeded >= 0, seeded, np.where(np.isin(aligned, seeded), -1, aligned))
    second, orders = sides[1], {}
    suspects = np.unique(second.documents[moved[sections[1]]])
    for k, side in enumerate(sides):
        loose = np.bincount(side.documents, (side.lengths > 0) - path.coverage(k, len(side)))
        suspects = suspects[loose[suspects] >= LEAST_GAIN]
    for document in suspects.tolist():
        start, end = second.starts[document], second.starts[document + 1] - 1
        own = places[sections[1][start:end][second.ends_block[start:end]]]
        # A section that has no match stays behind the one before it.
        leaders = np.maximum.accumulate(np.where(own >= 0, np.arange(len(own)), 0))
        order = np.argsort(own[leaders], kind="stable").tolist()
        if order != sorted(order):
            orders[document] = order
    return orders


def reordered(document: Document, order: list[int]) -> tuple[Document, list[int]]:
    """The passages in a new order, and the number that each of their sentences had."""
    starts = np.cumsum([0, *(len(passage.sentences) for passage in document)])
    passages = [
        document[place] if following == place + 1 else document[place]._replace(walled=True)
        for place, following in pairwise([*order, -1])
    ]
    return passages, [n for place in order for n in range(starts[place], starts[place + 1])]


def _sections(side: Side) -> Ints:
    """The section of each sentence, counted through all documents."""
    labels = np.array([passage.section for passage in side.passages])[side.passage_numbers]
    opens = np.diff(labels, prepend=-1) != 0
    few = np.bincount(side.documents, opens) <= _LEAST_SECTIONS  # the separator is one, too
    return np.asarray(np.cumsum(opens | (few[side.documents] & np.roll(side.ends_block, 1))) - 1)


def _best_matches(sections: tuple[Ints, Ints], boxes: Boxes) -> tuple[Ints, Floats]:
    """For each section of side 1: that of side 0 if each is the other's best, and their votes."""
    first, second, totals = sum_by_pair(
        sections[0][boxes.start0], sections[1][boxes.start1], boxes.weights
    )
    best = mutual_best(first, second, totals)
    matches, votes = np.full(sections[1][-1] + 1, -1), np.zeros(sections[1][-1] + 1)
    matches[second[best]], votes[second[best]] = first[best], totals[best]
    return matches, votes
