"""A lexicon between two languages, from their lexicons with a third."""

from itertools import pairwise

import numpy as np

from bitext.errors import TwinmineError
from bitext.languages import compatible, language_name
from bitext.lexicon import Lexicon, Table
from bitext.ragged import Ints, Ragged
from tmtrain.lexicons.entries import Entries
from tmtrain.lexicons.pruning import likely_entries, with_entries

_FLOOR = 0.001  # of the entries that are followed, and of the results
_TOP = 50  # bounds the paths from one word
_ROWS_AT_ONCE = 2_000


def compose(one: Lexicon, other: Lexicon) -> Lexicon:
    """p(c | a) = Σ_b p(b | a) p(c | b), over the words b of the language that both lexicons have.

    After Kraaij and de Jong (2004), "Transitive probabilistic CLIR models". Rows are scaled to 1,
    since a path through a word that the other lexicon lacks says nothing against the rest.
    """
    shared = [
        (side, other_side)
        for side, language in enumerate(one.languages)
        for other_side, other_language in enumerate(other.languages)
        if compatible(language, other_language)
    ]
    if len(shared) != 1:
        pairs = " and ".join("-".join(lexicon.languages) for lexicon in (one, other))
        raise TwinmineError(
            f"Composing needs lexicons that share exactly one language, such as de-en and en-fr. "
            f"These are {pairs}."
        )
    left = one if shared[0][0] else one.reversed()
    right = other.reversed() if shared[0][1] else other
    into_right = np.array([right.numbers[0].get(word, -1) for word in left.words[1]], np.int64)
    into_left = np.array([left.numbers[1].get(word, -1) for word in right.words[0]], np.int64)
    sources = ("+".join(lexicon.origins) for lexicon in (left, right))
    outer = Lexicon(
        (left.languages[0], right.languages[1]),
        (left.words[0], right.words[1]),
        (left.tables[0], right.tables[1]),
        (left.counts[0], right.counts[1]),
        (f"{' and '.join(sources)} through {language_name(left.languages[1])}",),
    )
    return with_entries(
        outer,
        _paths(left.tables[0], into_right, right.tables[0]),
        _paths(right.tables[1], into_left, left.tables[1]),
    )


def _likely(table: Table) -> Table:
    keep = likely_entries(table, _FLOOR, _TOP, 1.0)
    return Entries.of(table).take(keep).table(len(table.offsets) - 1)


def _paths(inward: Table, pivots: Ints, outward: Table) -> Entries:
    inward, outward = _likely(inward), _likely(outward)
    firsts, seconds = Entries.of(inward), Entries.of(outward)
    onward = Ragged(np.arange(len(seconds.given)), outward.offsets)
    bounds = [*inward.offsets[::_ROWS_AT_ONCE], inward.offsets[-1]]
    results = []
    for start, end in pairwise(bounds):
        places = start + np.flatnonzero(pivots[firsts.generated[start:end]] >= 0)
        steps = onward.take(pivots[firsts.generated[places]])
        first, second = firsts.take(places[steps.row_numbers()]), seconds.take(steps.values)
        # A path through `duck` the verb must not go on through `duck` the noun.
        parts = np.where(first.parts > 0, first.parts, second.parts)
        parts = np.where(second.parts > 0, parts & second.parts, parts)
        paths = Entries.plain(first.given, second.generated, first.weights * second.weights)
        agreeing = (parts > 0) | (first.parts | second.parts == 0)
        summed = paths._replace(parts=parts).take(agreeing).summed().normalised()
        results.append(summed.take(summed.weights >= _FLOOR))
    return Entries.concatenate(results)
