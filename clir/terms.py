"""The terms of a whole vocabulary: a stem for each word, and syllabic characters and pairs."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bitext.ragged import Ints, Ragged
from clir.analysis import GRAM, Analysis, is_syllabic
from clir.spelling import spelling_arrays
from clir.strings import Strings

_CODE_BITS = 21


class TermTable:
    """Pairs of characters run across the edges of words, so a wrong cut loses nothing.

    After Nie, Gao, Zhang and Zhou (2000), "On the use of words and n-grams for Chinese
    information retrieval".
    """

    def __init__(
        self, analysis: Analysis, words: list[str], word_counts: Ints, shards: Iterable[Ragged]
    ) -> None:
        self._words, self._word_counts = words, word_counts
        stems = analysis.terms(words)
        # A zero parts the runs of syllabic characters.
        self._codes = Ragged.from_rows(
            [
                list(map(ord, word)) if stem and is_syllabic(word) else [0]
                for word, stem in zip(words, stems, strict=True)
            ]
        )
        self._gram_keys: Ints = np.zeros(0, np.int64)
        if self._codes.values.any():
            for shard in shards:
                self._gram_keys = np.union1d(self._gram_keys, self._grams(shard)[0])
        grams = [
            GRAM + "".join(chr(code) for code in divmod(key, 1 << _CODE_BITS) if code)
            for key in self._gram_keys.tolist()
        ]
        self.terms = sorted({*stems, *grams} - {""})
        numbers = {term: number for number, term in enumerate(self.terms)} | {"": -1}
        self.term_of_word = np.array([numbers[stem] for stem in stems], np.int32)
        self._term_of_gram = np.array([numbers[gram] for gram in grams], np.int32)

    def occurrences(self, tokens: Ragged) -> tuple[Ints, Ints]:
        """Each term that occurs in the rows of word numbers, and its row."""
        terms = tokens.mapped(self.term_of_word)
        terms = terms.where(terms.values >= 0)
        if not len(self._gram_keys):
            return terms.values, terms.row_numbers()
        keys, rows = self._grams(tokens)
        grams = self._term_of_gram[np.searchsorted(self._gram_keys, keys)]
        return np.concatenate([terms.values, grams]), np.concatenate([terms.row_numbers(), rows])

    def arrays(self) -> dict[str, NDArray[Any]]:
        order = np.argsort(-self._word_counts, kind="stable")
        terms, first = np.unique(self.term_of_word[order], return_index=True)
        word_of_term = np.full(len(self.terms), -1, np.int32)
        word_of_term[terms[terms >= 0]] = order[first[terms >= 0]]
        backwards = [term[::-1] for term in self.terms]
        by_ending = sorted(range(len(backwards)), key=backwards.__getitem__)
        return {
            **Strings.of(self._words).arrays("words"),
            **Strings.of(self.terms).arrays("terms"),
            **spelling_arrays([self._words[n] if n >= 0 else "" for n in word_of_term.tolist()]),
            "term_of_word": self.term_of_word,
            "word_of_term": word_of_term,
            "by_ending": np.array(by_ending, np.int32),
        }

    def _grams(self, tokens: Ragged) -> tuple[Ints, Ints]:
        """The key of each syllabic character and of each pair of them, and its row."""
        spelled = self._codes.take(tokens.values)
        codes = spelled.values.astype(np.int64)
        rows = Ragged(codes, spelled.offsets[tokens.offsets]).row_numbers()
        single = codes > 0
        pair = single[:-1] & single[1:] & (rows[:-1] == rows[1:])
        pairs = codes[:-1][pair] << _CODE_BITS | codes[1:][pair]
        return np.append(codes[single], pairs), np.append(rows[single], rows[:-1][pair])
