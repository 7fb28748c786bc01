"""A word-linked corpus in flat arrays: about 12 bytes for each token."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import chain
from typing import Self

import numpy as np

from bitext.ragged import Ints, Ragged
from bitext.vocabulary import Vocabulary
from bitext.workers import shards_of
from tmtrain.words.links import LinkedPair

_PAIRS_AT_ONCE = 10_000


@dataclass(frozen=True)
class LinkedText:
    surfaces: tuple[list[str], list[str]]
    sides: tuple[Ragged, Ragged]  # a row of numbers in `surfaces` for each sentence
    links: tuple[Ints, Ints]  # the two tokens of each link, as places in each side's `values`

    @classmethod
    def of(cls, pairs: Iterable[LinkedPair]) -> Self:
        vocabularies = Vocabulary(), Vocabulary()
        rows: tuple[list[Ragged], list[Ragged]] = [], []
        links = []
        for shard in shards_of(pairs, _PAIRS_AT_ONCE):
            for side, vocabulary in enumerate(vocabularies):
                numbered = [list(map(vocabulary.add, pair.tokens[side])) for pair in shard]
                rows[side].append(Ragged.from_rows(numbered))
            links.append(Ragged.from_rows([list(chain(*pair.links)) for pair in shard]))
        first, second = (Ragged.concatenate(parts) for parts in rows)
        flat = Ragged.concatenate(links)
        sentences = flat.row_numbers()[::2]
        places = (
            (first.offsets[sentences] + flat.values[::2]).astype(np.int32),
            (second.offsets[sentences] + flat.values[1::2]).astype(np.int32),
        )
        return cls((vocabularies[0].words, vocabularies[1].words), (first, second), places)

    def reversed(self) -> Self:
        return type(self)(self.surfaces[::-1], self.sides[::-1], self.links[::-1])
