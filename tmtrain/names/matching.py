"""Finding a foreign name in a collection's vocabulary, by sound."""

from collections.abc import Callable, Sequence

import numpy as np
from rapidfuzz.distance import Prefix

from bitext.kernels import kernel
from bitext.lexicon import Translation
from bitext.ragged import Floats, Ints
from bitext.tokens import fold
from bitext.workers import SERIAL, Workers, shards_of
from tmtrain.names.letters import LONGEST_NAME
from tmtrain.names.sounds import (
    LETTERS,
    LONGEST,
    Channel,
    roman_rows,
    romanised,
    step,
    tabulate,
)

ORIGIN = "sounds alike"

_WORDS_PER_SHARD = 256
_SHORTLIST = 20
_HOPELESS = 1e-3  # a beginning that fits this much worse than chance is given up
_PLAUSIBLE = 1e-4  # candidates this far below the best are not worth a second look
_SOUND_WEIGHT = 0.4  # beside the second opinion
_PRESENT_ODDS = 8.0  # that the vocabulary holds the name; generous, as both opinions are damped

Judge = Callable[[list[str], list[str]], Floats]


class Matcher:
    """A vocabulary, sorted by sound so that words that begin alike are tried together."""

    def __init__(self, vocabulary: Sequence[str], channel: Channel, judge: Judge) -> None:
        """`channel` generates the names from the vocabulary's words. `judge` gives a second
        opinion on pairs of a name and a word, as a term to add to the log-odds."""
        sounds = sorted((roman, word) for word in set(vocabulary) if (roman := romanised(word)))
        romans = [roman for roman, _ in sounds]
        self._words = [word for _, word in sounds]
        self._rows = roman_rows(romans)
        shared = [Prefix.similarity(*two) for two in zip(["", *romans], romans, strict=False)]
        self._shared = np.array(shared, np.int32)
        self._ratios = channel.ratios()
        self._judge = judge
        self._prior = _PRESENT_ODDS / max(len(sounds), 1)

    def match(
        self, names: Sequence[str], limit: int = 5, workers: Workers = SERIAL
    ) -> list[list[Translation]]:
        """The likeliest words for each name. What their probabilities lack of 1 is for "none"."""
        shards = shards_of(names, _WORDS_PER_SHARD)
        found = workers.map(lambda shard: self._match(shard, limit), shards)
        return [matches for shard in found for matches in shard]

    def _shortlist(self, names: Sequence[str], size: int) -> tuple[Ints, Floats]:
        """For each name, the best words' numbers and p(name | word) / p(name); else -1 and 0."""
        queries = roman_rows([romanised(name) for name in names])
        best, ratios = np.full((len(names), size), -1, np.int32), np.zeros((len(names), size))
        table = np.zeros((LETTERS, LONGEST + 1, LONGEST_NAME + 1))
        rows = np.zeros((LONGEST_NAME + 1, LONGEST + LONGEST_NAME + 1))
        words = self._rows.values, self._rows.offsets, self._shared
        _scan(self._ratios, queries.values, queries.offsets, *words, table, rows, best, ratios)
        return best, ratios

    def _match(self, names: list[str], limit: int) -> list[list[Translation]]:
        size = min(max(limit, _SHORTLIST), len(self._words) + 1)
        best, ratios = self._shortlist(names, size)
        worth = (ratios > _PLAUSIBLE * ratios[:, :1]) | (np.arange(size) < limit) & (ratios > 0)
        asked = [fold(names[row]) for row in np.nonzero(worth)[0]]
        opinions = self._judge(asked, [fold(self._words[word]) for word in best[worth]])
        odds = np.zeros(best.shape)
        odds[worth] = ratios[worth] ** _SOUND_WEIGHT * np.exp(opinions) * self._prior
        shares = odds / (1 + odds.sum(axis=1, keepdims=True))
        return [
            [
                Translation(self._words[words[rank]], float(own[rank]), (ORIGIN,))
                for rank in np.argsort(-own, kind="stable")[:limit]
                if own[rank] > 0
            ]
            for words, own in zip(best, shares, strict=True)
        ]


@kernel
def _scan(
    ratios: Floats,
    names: Ints,
    name_offsets: Ints,
    letters: Ints,
    offsets: Ints,
    shared: Ints,
    table: Floats,
    rows: Floats,
    best: Ints,
    scores: Floats,
) -> None:
    """Score each name against each word, keeping the rows that a word shares with the last."""
    rows[0, LONGEST] = 1.0
    for query in range(len(best)):
        name = names[name_offsets[query] : name_offsets[query + 1]]
        if not len(name):
            continue
        tabulate(ratios, name, table)
        dead_at = LONGEST_NAME + 1
        for word in range(len(shared)):
            if shared[word] >= dead_at:
                continue
            dead_at, length = LONGEST_NAME + 1, offsets[word + 1] - offsets[word]
            for i in range(shared[word], length):
                if step(table, letters[offsets[word] + i], rows, i, 0, len(name)) < _HOPELESS:
                    dead_at = i + 1
                    break
            score = rows[length, LONGEST + len(name)] if dead_at > length else 0.0
            place = best.shape[1] - 1
            if score > scores[query, place]:
                while place and scores[query, place - 1] < score:
                    best[query, place] = best[query, place - 1]
                    scores[query, place] = scores[query, place - 1]
                    place -= 1
                best[query, place], scores[query, place] = word, score
