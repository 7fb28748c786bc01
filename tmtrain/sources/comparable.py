"""Two collections on like topics, and what a seed lexicon knows of their words."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from bitext.lexicon import Lexicon
from bitext.ragged import Bools, Ints, Ragged
from bitext.sentences import split_sentences
from bitext.tokens import is_word, stems
from bitext.vocabulary import Vocabulary, number_distinct
from tmtrain.lexicons.entries import Entries
from tmtrain.lexicons.pruning import likely_entries

_SEED_FLOOR, _SEED_TOP = 0.05, 5


class Collection(NamedTuple):
    words: list[str]
    sentences: Ragged  # without their punctuation
    counts: Ints
    stems: Ints  # the number of each word's stem
    stem_numbers: dict[str, int]

    @classmethod
    def of(cls, texts: Sequence[str], language: str) -> "Collection":
        vocabulary = Vocabulary()
        sentences = (
            one for text in dict.fromkeys(texts) for one in split_sentences(text, language)
        )
        tokens = vocabulary.encode(dict.fromkeys(sentences))
        tokens = tokens.where(np.array(list(map(is_word, vocabulary.words)), bool)[tokens.values])
        numbers, distinct = vocabulary.project("stem", language)
        counts = np.bincount(tokens.values, minlength=len(vocabulary))
        return cls(
            vocabulary.words, tokens, counts, numbers, {s: n for n, s in enumerate(distinct)}
        )

    def is_lettered(self) -> Bools:
        return np.array([word[0].isalpha() for word in self.words], bool)


class Comparable(NamedTuple):
    sides: tuple[Collection, Collection]
    bridge: csr_array  # 1 where a stem of the first side is known to translate one of the second

    @classmethod
    def of(cls, texts: Sequence[Sequence[str]], seed: Lexicon) -> "Comparable":
        """The texts of each of the seed's languages. A word that both have translates itself."""
        first, second = sides = [Collection.of(texts[s], seed.languages[s]) for s in (0, 1)]
        stem_of = [
            np.array([side.stem_numbers.get(stem, -1) for stem in stems(words, language)], np.int64)
            for side, words, language in zip(sides, seed.words, seed.languages, strict=True)
        ]
        forward, backward = (
            Entries.of(table).take(likely_entries(table, _SEED_FLOOR, _SEED_TOP, 1.0))
            for table in seed.tables
        )
        entries = Entries.concatenate([forward, backward.swapped()])
        rows, columns = stem_of[0][entries.given], stem_of[1][entries.generated]
        present = (rows >= 0) & (columns >= 0)
        numbers, _ = number_distinct([*first.words, *second.words])
        in_first = numbers[len(first.words) :]
        shared = np.flatnonzero(in_first < len(first.words))
        rows = np.concatenate([rows[present], first.stems[in_first[shared]]])
        columns = np.concatenate([columns[present], second.stems[shared]])
        shape = len(first.stem_numbers), len(second.stem_numbers)
        return cls((first, second), marks(rows, columns, shape))


def marks(rows: Ints, columns: Ints, shape: tuple[int, int]) -> csr_array:
    """A matrix with 1 at these places."""
    matrix = csr_array((np.ones(len(rows), np.float32), (rows, columns)), shape)
    matrix.data[:] = 1
    return matrix
