"""The one tokeniser, and the named views of a token."""

import unicodedata
from collections.abc import Sequence
from typing import Literal, NamedTuple

import regex
import Stemmer
from icu4py.breakers import WordBreaker

from bitext.languages import base

View = Literal["surface", "folded", "stem", "prefix"]

# Stored with every model and index. Raise it when a change here gives other tokens.
ANALYSIS_VERSION = 1
PREFIX_LENGTH = 5

_UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}ーｰ\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]"
_LETTER = rf"[[\p{{L}}\p{{M}}\p{{N}}]--{_UNSPACED}]"
_JOINER = (
    r"[_\u00ad\u200c\u200d\u2060]+"
    r"|(?<=\d)[.,](?=\d)"
    r"|(?<=\p{Cyrillic})['’](?=\p{Cyrillic})"
)
_TOKEN = regex.compile(
    rf"{_LETTER}+(?:(?:{_JOINER}){_LETTER}+)*|{_UNSPACED}+|[^\s\p{{Cc}}\p{{Cf}}]", regex.V1
)
_find_unspaced = regex.compile(_UNSPACED).search
_find_letter = regex.compile(r"[\p{L}\p{N}]").search
_TURKISH_LETTERS = frozenset("ığĞşŞİ")  # beside these, I is the capital of the dotless ı
_FOLDS = str.maketrans("’‘İ", "''i", " \u00ad\u200c\u200d\u2060")


class Token(NamedTuple):
    """A word, number or punctuation mark, and where it stands in its text."""

    surface: str
    start: int
    end: int


def split_words(text: str) -> list[str]:
    """The surface of each token. No token holds white space, and none depends on the language."""
    pieces: list[str] = _TOKEN.findall(text)
    if text.isascii() or not _find_unspaced(text):
        return pieces
    words: list[str] = []
    for piece in pieces:
        if len(piece) > 1 and _find_unspaced(piece):
            words.extend(WordBreaker(piece, "und"))
        else:
            words.append(piece)
    return words


def tokenize(text: str) -> list[Token]:
    """The tokens of `split_words`, with their offsets."""
    tokens, end = [], 0
    for surface in split_words(text):
        start = text.index(surface, end)
        end = start + len(surface)
        tokens.append(Token(surface, start, end))
    return tokens


def fold(surface: str) -> str:
    """A token in lower case and compatibility form. Accents stay."""
    if surface.isascii():
        return surface.lower()
    if "I" in surface and not _TURKISH_LETTERS.isdisjoint(surface):
        surface = surface.replace("I", "ı")
    return unicodedata.normalize("NFKC", surface).translate(_FOLDS).lower() or surface


def folded_words(text: str) -> list[str]:
    return [fold(word) for word in split_words(text)]


def is_word(token: str) -> bool:
    """Whether the token is a word or number, and so not punctuation."""
    return token.isalnum() or _find_letter(token) is not None


def is_unspaced(text: str) -> bool:
    """Whether the text holds a script that is written without spaces."""
    return not text.isascii() and _find_unspaced(text) is not None


def stems(folded: Sequence[str], language: str) -> list[str]:
    """Snowball stems; the words themselves where the language has no stemmer."""
    try:
        stemmer = Stemmer.Stemmer(base(language), 0)
    except KeyError:
        return list(folded)
    return [stem or word for stem, word in zip(stemmer.stemWords(folded), folded, strict=True)]


def view_of(
    surfaces: Sequence[str], view: View, language: str, prefix_length: int = PREFIX_LENGTH
) -> list[str]:
    """One view of each token. Folded words may stand in for surfaces."""
    if view == "surface":
        return list(surfaces)
    folded = [fold(surface) for surface in surfaces]
    if view == "stem":
        return stems(folded, language)
    if view == "prefix":
        return [word[:prefix_length] for word in folded]
    return folded
