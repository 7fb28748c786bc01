"""What a bead's words say, as a log-likelihood ratio against unrelated text.

After Moore (2002), "Fast and accurate sentence alignment of bilingual corpora", in both
directions. A generated token f adds log(floor(f) + mean over given e of t(f | e) / p(f)). The
floor is the share of f that the table cannot explain, so an unknown term says nothing and a
well-known one counts against a bead that lacks its translation.
"""

from typing import NamedTuple

import numpy as np

from aligner.band import Band
from aligner.boxes import Boxes
from aligner.lattice import LONGEST, SHAPE_NUMBERS
from aligner.side import Side, share_in_document
from aligner.teaching import Folds
from aligner.terms import TermPair, Terms
from bitext.kernels import kernel
from bitext.ragged import Floats, Ints, offsets_of

# Tokens are not independent, and the two directions tell much the same.
_BAG_WEIGHT, _ORDER_WEIGHT = 0.4, 0.5
_SMOOTHING = 2.0
_TRUST = 0.92
_LEAST_PROBABILITY = 0.01
_ANYWHERE = 0.2  # the share of translations that ignore the order of words
_BACKGROUND_TOKENS = 3000
_RING = 8  # a power of two, at least LONGEST
_FACTORS_PER_LOG = 32  # so that their product stays within a float


class _Direction(NamedTuple):
    rows: Ints  # for each given token, its row of the table
    given_offsets: Ints
    table_offsets: Ints
    table_terms: Ints
    table_values: Floats
    terms: Ints  # this and the following describe the generated tokens
    offsets: Ints
    floors: Floats
    rarities: Floats


def rarities_of(terms: Terms, side: Side) -> Floats:
    """1 / p(f) for each token. A name that fills one document says little there."""
    documents = np.repeat(side.documents, terms.rows.lengths)
    shares = share_in_document(terms.rows.values, documents, _BACKGROUND_TOKENS)
    return (1 / shares).astype(np.float32)


class Wording:
    def __init__(self, terms: TermPair, rarities: list[Floats], folds: Folds) -> None:
        self._directions = [_direction(terms, rarities[1 - side], folds, side) for side in (0, 1)]
        self._sizes = len(terms[0].names), len(terms[1].names)

    def add_bag_scores(self, band: Band, reaches: tuple[Ints, Ints], scores: Floats) -> None:
        """Add the evidence for every bead of the band, taking sentences as bags of words."""
        for side, view in enumerate((band, band.transposed())):
            row, column = view.corner
            whole = self._directions[side]
            part = whole._replace(
                given_offsets=whole.given_offsets[row:], offsets=whole.offsets[column:]
            )
            _add_bag_scores(
                view.low, view.high, band.origins, side, SHAPE_NUMBERS,
                reaches[side][row:], reaches[1 - side][column:], *part, _BAG_WEIGHT,
                np.zeros((self._sizes[1 - side], _RING), np.float32),
                np.zeros((view.high[-1] + 1, LONGEST)), np.empty(LONGEST), np.empty(LONGEST),
                scores,
            )  # fmt: skip

    def ordered_scores(self, beads: Boxes) -> Floats:
        """The evidence for a few beads, expecting translations at about the same place."""
        scores = np.zeros(len(beads.weights))
        for side, direction in enumerate(self._directions):
            start, end = (direction.offsets[bound] for bound in beads.span(1 - side))
            given_start, given_end = (direction.given_offsets[bound] for bound in beads.span(side))
            longest = int((end - start).max(initial=0))
            rises, falls, near, anywhere = np.empty((4, longest))
            _add_ordered_scores(
                given_start, given_end, start, end,
                direction.rows, direction.table_offsets, direction.table_terms,
                direction.table_values, direction.terms, direction.floors, direction.rarities,
                np.full(self._sizes[1 - side], -1, np.int32), np.empty(longest, np.int32),
                rises, falls, near, anywhere, scores,
            )  # fmt: skip
        return _ORDER_WEIGHT * scores


def _direction(terms: TermPair, rarities: Floats, folds: Folds, side: int) -> _Direction:
    given, generated = terms[side], terms[1 - side]
    size = len(given.names)
    scale = len(generated.rows.values) / max(len(given.rows.values), 1)
    lengths, entries, values, floors = [], [], [], []
    for counts in folds.counts:
        probabilities = counts.counts / (counts.seen[side][counts.terms[side]] + _SMOOTHING)
        kept = np.flatnonzero(probabilities > _LEAST_PROBABILITY)
        kept = kept[np.argsort(counts.terms[side][kept], kind="stable")]
        e, f, t = counts.terms[side][kept], counts.terms[1 - side][kept], probabilities[kept]
        explained = (
            np.bincount(f, t * given.counts[e], len(generated.names)) * scale / generated.counts
        )
        lengths.append(np.bincount(e, minlength=size))
        entries.append(f)
        values.append(_TRUST * t / np.maximum(explained[f], 1))
        floors.append(1 - _TRUST * np.minimum(explained, 1))
    generated_folds = np.repeat(folds.of_sentences[1 - side], generated.rows.lengths)
    return _Direction(
        given.rows.values + np.repeat(folds.of_sentences[side] * size, given.rows.lengths),
        given.rows.offsets,
        offsets_of(np.concatenate(lengths)),
        np.concatenate(entries).astype(np.uint32),
        np.concatenate(values).astype(np.float32),
        generated.rows.values.astype(np.uint32),
        generated.rows.offsets,
        np.array(floors, np.float32)[generated_folds, generated.rows.values],
        rarities,
    )


@kernel
def _add_bag_scores(
    low: Ints,
    high: Ints,
    origins: Ints,
    transposed: int,
    shape_numbers: Ints,
    given_reach: Ints,
    reach: Ints,
    rows: Ints,
    given_offsets: Ints,
    table_offsets: Ints,
    table_terms: Ints,
    table_values: Floats,
    terms: Ints,
    offsets: Ints,
    floors: Floats,
    rarities: Floats,
    weight: float,
    masses: Floats,
    sums: Floats,
    products: Floats,
    shares: Floats,
    scores: Floats,
) -> None:
    """`masses[f]` is a ring of sum t(f | e), for each of the latest given sentences.

    `sums[j, a]` runs over the generated sentences before j, given the latest a + 1.
    """
    for i in range(1, len(low)):
        slot = (i - 1) % _RING
        if i > _RING:
            for token in range(given_offsets[i - 1 - _RING], given_offsets[i - _RING]):
                for entry in range(table_offsets[rows[token]], table_offsets[rows[token] + 1]):
                    masses[table_terms[entry], slot] = 0
        for token in range(given_offsets[i - 1], given_offsets[i]):
            for entry in range(table_offsets[rows[token]], table_offsets[rows[token] + 1]):
                masses[table_terms[entry], slot] += table_values[entry]
        depth = given_reach[i]
        first = low[i - depth]
        if first < low[i] - reach[low[i]]:
            first = low[i] - reach[low[i]]
        for a in range(depth):
            shares[a] = 1 / (given_offsets[i] - given_offsets[i - 1 - a] + 1)
            sums[first, a], products[a] = 0, 1
        for j in range(first, high[i]):
            for a in range(depth):
                sums[j + 1, a] = sums[j, a]
            for token in range(offsets[j], offsets[j + 1]):
                mass, floor, rarity, term = 0.0, floors[token], rarities[token], terms[token]
                for a in range(depth):
                    mass += masses[term, (slot - a) & (_RING - 1)]
                    products[a] *= floor + mass * rarity * shares[a]
                if (offsets[j + 1] - 1 - token) & (_FACTORS_PER_LOG - 1) == 0:
                    for a in range(depth):
                        sums[j + 1, a] += np.log(products[a])
                        products[a] = 1
        for j in range(low[i], high[i] + 1):
            node = origins[j] + i if transposed else origins[i] + j
            for a in range(1, depth + 1):
                for b in range(1, reach[j] + 1):
                    shape = shape_numbers[b, a] if transposed else shape_numbers[a, b]
                    if shape < 0 or j - b < first:
                        break
                    scores[node, shape] += weight * (sums[j, a - 1] - sums[j - b, a - 1])


@kernel
def _add_ordered_scores(
    given_starts: Ints,
    given_ends: Ints,
    starts: Ints,
    ends: Ints,
    rows: Ints,
    table_offsets: Ints,
    table_terms: Ints,
    table_values: Floats,
    terms: Ints,
    floors: Floats,
    rarities: Floats,
    heads: Ints,
    nexts: Ints,
    rises: Floats,
    falls: Floats,
    near: Floats,
    anywhere: Floats,
    scores: Floats,
) -> None:
    """Weigh t(f | e) by exp(-|x - y| / width), where x and y are relative places in the bead.

    The width shrinks with the root of the length, as the drift of a random walk does. `heads` and
    `nexts` list the places of each generated term.
    """
    for bead in range(len(scores)):
        n, m = given_ends[bead] - given_starts[bead], ends[bead] - starts[bead]
        if n == 0 or m == 0:
            continue
        width = np.sqrt(2 / (n + m))
        step, rise = np.exp(1 / (m * width)), np.exp(0.5 / (m * width))
        for j in range(m):
            term = terms[starts[bead] + j]
            nexts[j], heads[term] = heads[term], j
            rises[j], falls[j], near[j], anywhere[j] = rise, 1 / rise, 0, 0
            rise *= step
        step, rise = np.exp(1 / (n * width)), np.exp(0.5 / (n * width))
        for token in range(given_starts[bead], given_ends[bead]):
            fall = 1 / rise
            for entry in range(table_offsets[rows[token]], table_offsets[rows[token] + 1]):
                j = heads[table_terms[entry]]
                while j >= 0:
                    decay = rise * falls[j] if rise < rises[j] else fall * rises[j]
                    near[j] += table_values[entry] * decay
                    anywhere[j] += table_values[entry]
                    j = nexts[j]
            rise *= step
        product = 1.0
        for j in range(m):
            token = starts[bead] + j
            heads[terms[token]] = -1
            area = width * (2 - falls[j] - falls[m - 1 - j])
            mass = _ANYWHERE * anywhere[j] + (1 - _ANYWHERE) * near[j] / area
            product *= floors[token] + mass * rarities[token] / (n + 1)
            if (m - 1 - j) & (_FACTORS_PER_LOG - 1) == 0:
                scores[bead] += np.log(product)
                product = 1.0
