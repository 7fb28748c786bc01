"""Words as rows of letter numbers."""

import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Self

import regex
from anyascii import anyascii

from bitext.ragged import Ragged
from bitext.tokens import fold

LONGEST_NAME = 40  # letters

_HANGUL = regex.compile(r"\p{Hangul}+")
_DIVIDER = regex.compile(r"[\s\p{Pd}・･·•‧=＝]+")


def parts_of_name(name: str) -> list[str]:
    """The folded words of a name, which may be divided by spaces, hyphens or dots."""
    return [fold(part) for part in _DIVIDER.split(name) if part]


def script_of(letter: str) -> str:
    """The first word of the letter's Unicode name, such as `LATIN` or `CJK`."""
    return unicodedata.name(letter, "").partition(" ")[0]


def letters_of(word: str) -> str:
    """The word with Korean syllables taken apart, since it is their parts that stand for sounds."""
    return str(_HANGUL.sub(lambda found: unicodedata.normalize("NFD", found[0]), word))


class Alphabet:
    """The letters seen in one language's names, commonest first."""

    def __init__(self, letters: str) -> None:
        self.letters = letters
        self._numbers = {letter: [number] for number, letter in enumerate(letters)}

    @classmethod
    def of(cls, words: Iterable[str]) -> Self:
        counts = Counter(letters_of("".join(words)))
        return cls("".join(letter for letter, _ in counts.most_common()))

    def __len__(self) -> int:
        return len(self.letters)

    def encode(self, words: Sequence[str]) -> Ragged:
        """An unseen letter is replaced by ones that sound like it. A word that has a letter with
        no such stand-in, or is too long for a name, gives an empty row."""
        rows = []
        for word in words:
            parts = [self._numbers.get(one) or self._stand_in(one) for one in letters_of(word)]
            row = [number for part in parts for number in part]
            rows.append(row if all(parts) and len(row) <= LONGEST_NAME else [])
        return Ragged.from_rows(rows)

    def decode(self, numbers: Iterable[int]) -> str:
        return unicodedata.normalize("NFC", "".join(self.letters[number] for number in numbers))

    @cached_property
    def _by_sound(self) -> dict[tuple[str, str], int]:
        return {_sound(letter): n for n, letter in reversed(list(enumerate(self.letters)))}

    def _stand_in(self, letter: str) -> list[int]:
        script, sound = _sound(letter)
        pieces = [sound] if (script, sound) in self._by_sound else list(sound)
        numbers = [self._by_sound.get((script, piece), -1) for piece in pieces]
        return [] if -1 in numbers else numbers


def _sound(letter: str) -> tuple[str, str]:
    return script_of(letter), anyascii(letter).lower()
