"""How the words of one language become index terms."""

from collections.abc import Sequence
from dataclasses import dataclass

import regex
import Stemmer

from bitext.errors import TwinmineError
from bitext.languages import parse_language
from bitext.tokens import PREFIX_LENGTH, folded_words, is_word, stems

GRAM = "#"  # starts the terms of single characters and pairs, which no word can do

# Each of these characters is a syllable with a meaning, and their words' edges are disputed.
is_syllabic = regex.compile(r"[\p{Han}\p{Hangul}]+").fullmatch


@dataclass(frozen=True)
class Analysis:
    """The settings behind an index's terms. They are stored with it, and queries follow them."""

    language: str
    stemmer: str = "auto"  # or `none`, `prefix`, or the language whose stemmer to borrow
    stop_words: frozenset[str] = frozenset()  # folded

    def terms(self, folded: Sequence[str]) -> list[str]:
        """The term of each word; empty for punctuation and stop words."""
        if self.stemmer == "none":
            cut = list(folded)
        elif self.stemmer == "prefix":
            cut = [word[:PREFIX_LENGTH] if word.isalpha() else word for word in folded]
        else:
            cut = stems(folded, self.language if self.stemmer == "auto" else self.stemmer)
        return [
            term if is_word(word) and word not in self.stop_words else ""
            for word, term in zip(folded, cut, strict=True)
        ]

    def terms_of_text(self, text: str) -> list[str]:
        return [term for term in self.terms(folded_words(text)) if term]


def parse_stemmer(name: str) -> str:
    if name in ("auto", "none", "prefix"):
        return name
    try:
        code = parse_language(name)
        Stemmer.Stemmer(code)
    except (TwinmineError, KeyError):
        raise TwinmineError(
            f"Unknown stemmer {name!r}. Give auto, none, prefix, or a language that Snowball knows."
        ) from None
    return code


def character_pairs(text: str) -> list[str]:
    return [text[start : start + 2] for start in range(len(text) - 1)]
