"""Dropping a lexicon's unlikely entries."""

from dataclasses import replace

import numpy as np

from bitext.errors import TwinmineError
from bitext.lexicon import Lexicon, Table
from bitext.ragged import Bools
from tmtrain.lexicons.entries import Entries


def prune(
    lexicon: Lexicon,
    *,
    floor: float = 0.0,
    top: int | None = None,
    mass: float = 1.0,
    min_count: float = 0.0,
    normalize: bool = False,
) -> Lexicon:
    """Keep of each row the entries of at least `floor`, the `top` best, and the fewest that make up
    `mass` of it: the three rules of Yang et al. (2024), "Efficiency-effectiveness tradeoff of
    probabilistic structured queries for cross-language information retrieval".

    Words seen fewer than `min_count` times go too, but not those whose count is unknown.
    """
    if not (0 <= floor <= 1 and 0 < mass <= 1):
        raise TwinmineError("The floor must lie between 0 and 1, and the mass above 0 up to 1.")
    if top is not None and top < 1:
        raise TwinmineError(f"Keep at least 1 translation of each word, not {top}.")
    common = [(counts == 0) | (counts >= min_count) for counts in lexicon.counts]

    def pruned(side: int) -> Entries:
        entries = Entries.of(lexicon.tables[side])
        keep = likely_entries(lexicon.tables[side], floor, top, mass)
        kept = entries.take(
            keep & common[side][entries.given] & common[1 - side][entries.generated]
        )
        return kept.normalised() if normalize else kept

    return with_entries(lexicon, pruned(0), pruned(1))


def likely_entries(table: Table, floor: float, top: int | None, mass: float) -> Bools:
    given = table.given()
    starts = table.offsets[given]
    keep: Bools = table.probabilities >= np.float32(floor)
    if top is not None:
        keep &= np.arange(len(given)) - starts < top
    if mass < 1:
        running = np.concatenate([[0], np.cumsum(table.probabilities, dtype=np.float64)])
        whole = running[table.offsets[given + 1]] - running[starts]
        keep &= running[:-1] - running[starts] < mass * whole * (1 - 1e-6)
    return keep


def with_entries(lexicon: Lexicon, forward: Entries, backward: Entries) -> Lexicon:
    """The lexicon with these entries, and without the words that none of them uses."""
    first = np.union1d(forward.given, backward.generated)
    second = np.union1d(forward.generated, backward.given)
    tables = [
        entries._replace(
            given=np.searchsorted(given, entries.given),
            generated=np.searchsorted(generated, entries.generated),
        ).table(len(given))
        for entries, given, generated in ((forward, first, second), (backward, second, first))
    ]
    return replace(
        lexicon,
        words=([lexicon.words[0][i] for i in first], [lexicon.words[1][i] for i in second]),
        tables=(tables[0], tables[1]),
        counts=(lexicon.counts[0][first], lexicon.counts[1][second]),
        null=lexicon.null and (lexicon.null[0][first], lexicon.null[1][second]),
    )
