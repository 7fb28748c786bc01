"""Cutting a query into the words, phrases and numbers that are translated as wholes."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from bitext.errors import TwinmineError
from bitext.tokens import fold, is_word, tokenize
from clir.analysis import rewritten_numerals

MOST_WORDS = 10_000
_LONGEST_PHRASE = 6


class Unit(NamedTuple):
    text: str  # folded tokens, joined by spaces
    capital: bool = False  # written as a name, and not for starting the query
    value: str = ""  # of a number that is not written as its plain value
    part_of_speech: str = ""
    weight: float = 1.0
    words: tuple["Unit", ...] = ()  # of a phrase


def split_units(
    text: str,
    language: str,
    is_phrase: Callable[[str], bool] | None = None,
    tags: Mapping[str, str] | None = None,
) -> list[Unit]:
    """The query's words, with the longest known phrases first (Ballesteros and Croft 1997)."""
    tokens = tokenize(text)
    if len(tokens) > MOST_WORDS:
        raise TwinmineError(f"A query may have {MOST_WORDS:,} words, and this has {len(tokens):,}.")
    words = [fold(token.surface) for token in tokens]
    values = {numeral.start: numeral.value for numeral in rewritten_numerals(text, language)}
    # Capitals tell nothing where every word has one, as in a headline.
    telling = any(token.surface[0].islower() for token in tokens)
    singles = [
        Unit(
            word,
            capital=telling and place > 0 and token.surface[0].isupper(),
            value=values.get(token.start, ""),
            part_of_speech=(tags or {}).get(word, ""),
        )
        for place, (word, token) in enumerate(zip(words, tokens, strict=True))
    ]
    units: list[Unit] = []
    start = 0
    while start < len(words):
        end = _phrase_end(words, start, is_phrase) if is_phrase else start + 1
        inside = tuple(unit for unit in singles[start:end] if is_word(unit.text))
        units += [Unit(" ".join(words[start:end]), words=inside)] if len(inside) > 1 else inside
        start = end
    return units


def _phrase_end(words: list[str], start: int, is_phrase: Callable[[str], bool]) -> int:
    ends = range(min(start + _LONGEST_PHRASE, len(words)), start + 1, -1)
    return next((end for end in ends if is_phrase(" ".join(words[start:end]))), start + 1)
