"""Faults that need no classifier: no text, code, untranslated text and the wrong language."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from aligner.clean.batch import MOST_CHARACTERS, Batch, Kind
from aligner.clean.matching import match_equal
from bitext.identify import can_identify, could_be, language_shares
from bitext.languages import LanguagePair, base
from bitext.ragged import Bools, Floats

EMPTY = "empty"
TOO_LONG = "too long"
GARBLED = "garbled text"
NO_WORDS = "no words"
CODE = "code"
UNTRANSLATED = "untranslated"
WRONG_LANGUAGE = "wrong language"

_LEAST_NEW = 0.25  # the share of a side's letters that the other side must not hold
_COMMON = 0.001  # the frequency of a function word
_FAMILIAR = 0.7  # a text with this share of its letters in known words needs no identifier
_IDENTIFIED_TEXTS = 3_000  # of each side, from which the known words are taken
_SHORTEST_TO_IDENTIFY = 15  # letters
_CODE_MARKS = frozenset("{}[]<>=|\\$^~`;_")
# UTF-8 that was read as Latin-1 or Windows-1252, and bytes that could not be read at all.
_find_garbled = re.compile("\ufffd|Ã[\x80-\x9f¡-ª¬-º]|â€|[ÐÑ][\x80-\xbf][ÐÑ]").search


class Checked(NamedTuple):
    reasons: list[str]  # empty for a pair that breaks no rule
    scores: dict[str, Floats]


@dataclass(frozen=True)
class Rules:
    languages: LanguagePair
    function_words: tuple[set[str], set[str]]  # common on that side, and foreign to the other
    known_words: tuple[set[str], set[str]]  # from texts that were identified as that language
    least_new: float

    @classmethod
    def learn(cls, texts: Sequence[tuple[str, str]], batch: Batch, languages: LanguagePair) -> Self:
        words = batch.words
        new = [_new_words(batch, side) for side in (0, 1)]
        counts = [
            np.bincount(words.identities[batch.sides[side].values], new[side], len(words.kinds))
            for side in (0, 1)
        ]
        function_words, known_words = [], []
        for side, own in enumerate(counts):
            common = (own >= max(3, _COMMON * own.sum())) & (own >= 5 * counts[1 - side])
            function_words.append(
                {words.folded[i] for i in np.flatnonzero(common[words.identities])}
            )
            sample = range(0, len(texts), 1 + len(texts) // _IDENTIFIED_TEXTS)
            rows = [row for row in sample if _is_in(texts[row][side], languages[side])]
            seen = np.unique(batch.sides[side].take(np.array(rows, np.int64)).values)
            known_words.append({words.folded[i] for i in seen})
        # Close relatives, such as Danish and Norwegian, share most of their words.
        shares = np.maximum(_share(batch, 0, new[0]), _share(batch, 1, new[1]))
        usual = float(np.median(shares[shares > 0])) if shares.any() else 1.0
        return cls(
            languages,
            (function_words[0], function_words[1]),
            (known_words[0], known_words[1]),
            _LEAST_NEW * min(1.0, usual / 0.8) ** 2,
        )

    def check(self, texts: Sequence[tuple[str, str]], batch: Batch) -> Checked:
        def among(chosen: frozenset[str] | set[str], side: int) -> Bools:
            marked = np.fromiter(map(chosen.__contains__, batch.words.folded), bool)
            return marked[batch.sides[side].values]

        novelty, word_counts, copied, code, doubtful = [], [], [], [], []
        for side, tokens in enumerate(batch.sides):
            new = _new_words(batch, side)
            novelty.append(_share(batch, side, new))
            word_counts.append(batch.total(side, batch.kinds(side) < Kind.NUMBER))
            foreign = among(self.function_words[1 - side], side)
            mostly_foreign = batch.total(side, foreign) >= np.maximum(2, 0.2 * word_counts[side])
            copied.append(mostly_foreign & (_share(batch, side, new & ~foreign) < 0.5))
            code.append(batch.total(side, among(_CODE_MARKS, side)) / (tokens.lengths + 4))
            letters = batch.total(side, new * batch.sizes(side))
            known = new & among(self.known_words[side], side)
            unfamiliar = batch.total(side, known * batch.sizes(side)) < _FAMILIAR * letters
            doubtful.append(unfamiliar & (letters >= _SHORTEST_TO_IDENTIFY) & (novelty[side] > 0.5))

        broken = {
            EMPTY: np.minimum(batch.sides[0].lengths, batch.sides[1].lengths) == 0,
            TOO_LONG: np.array([max(map(len, pair)) > MOST_CHARACTERS for pair in texts], bool),
            GARBLED: np.array([bool(_find_garbled("\n".join(pair))) for pair in texts], bool),
            NO_WORDS: np.maximum(*word_counts) == 0,
            CODE: (np.minimum(*code) >= 0.2) & (np.minimum(*novelty) < 0.5),
            UNTRANSLATED: (np.maximum(*novelty) < self.least_new) | copied[0] | copied[1],
        }
        reasons: list[str] = np.select(list(broken.values()), list(broken), "").tolist()
        misfit = np.zeros(len(texts))
        for side, language in enumerate(self.languages):
            for row in np.flatnonzero(doubtful[side]):
                if not reasons[row] and self._is_other(texts[row][side], side, language):
                    reasons[row], misfit[row] = WRONG_LANGUAGE, 1.0
        scores = {
            "language": 1 - misfit,
            "copied": 1 - np.maximum(*novelty),
            "code": np.minimum(*code),
        }
        return Checked(reasons, scores)

    def _is_other(self, text: str, side: int, language: str) -> bool:
        shares = language_shares(text)
        if not shares or any(_suits(found, language) for found in shares):
            return False
        # A language that the identifier lacks is taken for its relatives.
        return can_identify(language) or _suits(next(iter(shares)), self.languages[1 - side])


def _is_in(text: str, language: str) -> bool:
    return _suits(next(iter(language_shares(text)), ""), language)


def _suits(found: str, wanted: str) -> bool:
    """A sentence is too short to tell Chinese scripts apart, or Chinese from a Japanese heading."""
    return could_be(base(found), base(wanted)) or (base(found), wanted) == ("zh", "ja")


def _new_words(batch: Batch, side: int) -> Bools:
    """The tokens that are words, and that the other side of their pair does not hold."""
    shared = match_equal(batch, side, batch.words.identities).partner >= 0
    return (batch.kinds(side) < Kind.NUMBER) & ~shared


def _share(batch: Batch, side: int, chosen: Bools) -> Floats:
    """The share of each text's letters that is in the chosen tokens."""
    sizes = batch.sizes(side) * (batch.kinds(side) < Kind.NUMBER)
    return batch.total(side, sizes * chosen) / np.maximum(batch.total(side, sizes), 1)
