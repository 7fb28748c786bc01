"""Pairs as arrays of word numbers, with what each distinct word looks like."""

import re
import zlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import IntEnum
from typing import Self

import numpy as np

from bitext.cognates import cognate_key
from bitext.languages import LanguagePair
from bitext.numerals import normalize_numerals
from bitext.ragged import Bools, Floats, Ints, Ragged
from bitext.tokens import fold, is_unspaced, is_word
from bitext.vocabulary import Vocabulary, number_distinct

FOLDS = 16
MOST_CHARACTERS = 5_000  # of one side; more is no sentence, and only this much is read

_FULL_STOPS = frozenset(".!?…。।॥۔؟։።။។")
_PAUSES = frozenset(",;:、،؛–—")
_find_number = re.compile(
    r"\d|[〇一二三四五六七八九十百千两兩][〇一二三四五六七八九十百千万萬亿億]"
).search
_find_digit = re.compile(r"\d").search
_find_syllables = re.compile("[\u3400-\u9fff\uac00-\ud7af]").findall


class Kind(IntEnum):
    LOWER_CASE = 0
    CAPITALISED = 1
    UNCASED = 2
    NUMBER = 3
    FULL_STOP = 4
    PAUSE = 5
    MARK = 6


@dataclass(frozen=True)
class Words:
    """One entry for each distinct token of either side."""

    folded: list[str]
    identities: Ints  # the same for tokens that differ only in case
    cognates: Ints  # the same for tokens that look alike
    kinds: Ints
    sizes: Floats  # in letters, where a character that is a syllable is worth three

    @classmethod
    def of(cls, surfaces: Sequence[str]) -> Self:
        folded = [fold(surface) for surface in surfaces]
        identities, distinct = number_distinct(folded)
        keys = (word if is_unspaced(word) else cognate_key(word) for word in distinct)
        sizes = [len(w) if w.isascii() else len(w) + 2 * len(_find_syllables(w)) for w in distinct]
        return cls(
            folded,
            identities,
            number_distinct(keys)[0][identities],
            np.fromiter(map(_kind_of, surfaces, folded), np.int32, len(folded)),
            np.array(sizes, np.float32)[identities],
        )


@dataclass(frozen=True)
class Batch:
    words: Words
    sides: tuple[Ragged, Ragged]
    folds: Ints  # the part of the corpus that must not vouch for each pair

    @classmethod
    def of(cls, texts: Sequence[tuple[str, str]]) -> Self:
        vocabulary = Vocabulary(folded=False)
        first, second = (vocabulary.encode(pair[side] for pair in texts) for side in (0, 1))
        hashes = (zlib.crc32(pair[0].encode(errors="replace")) % FOLDS for pair in texts)
        folds = np.fromiter(hashes, np.int32, len(texts))
        return cls(Words.of(vocabulary.words), (first, second), folds)

    def __len__(self) -> int:
        return len(self.folds)

    def take(self, rows: Ints) -> Self:
        sides = self.sides[0].take(rows), self.sides[1].take(rows)
        return replace(self, sides=sides, folds=self.folds[rows])

    def kinds(self, side: int) -> Ints:
        return self.words.kinds[self.sides[side].values]

    def sizes(self, side: int) -> Floats:
        return self.words.sizes[self.sides[side].values]

    def total(self, side: int, values: Floats | Ints | Bools) -> Floats:
        """The sum, for each pair, of a value for each token of one side."""
        running = np.zeros(len(values) + 1)
        np.cumsum(values, out=running[1:])
        return np.diff(running[self.sides[side].offsets])


def plain_texts(pairs: Sequence[tuple[str, str]], languages: LanguagePair) -> list[tuple[str, str]]:
    """The texts with their numbers written one way."""

    def plain(text: str, language: str) -> str:
        text = text[:MOST_CHARACTERS]
        return normalize_numerals(text, language) if _find_number(text) else text

    return [(plain(first, languages[0]), plain(second, languages[1])) for first, second in pairs]


def _kind_of(surface: str, folded: str) -> Kind:
    if not surface.isalpha() and _find_digit(surface):
        return Kind.NUMBER
    if surface[0].islower():
        return Kind.LOWER_CASE
    if is_word(surface):
        return Kind.CAPITALISED if surface[0].isupper() else Kind.UNCASED
    if folded[0] in _FULL_STOPS:
        return Kind.FULL_STOP
    return Kind.PAUSE if folded in _PAUSES else Kind.MARK
