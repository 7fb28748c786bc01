"""What every reader of a dictionary or table gives, and what every writer walks."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache

from bitext.languages import LanguagePair
from bitext.lexicon import Lexicon
from bitext.phrases import join_unspaced
from bitext.progress import log

LONGEST_TERM = 200  # characters


@dataclass
class Listing:
    """A file's entries as written, in columns. Side 0 comes first in the file."""

    terms: tuple[list[str], list[str]] = field(default_factory=lambda: ([], []))
    weights: list[float] = field(default_factory=list)
    parts: list[int] = field(default_factory=list)  # as in `Table.parts`
    languages: LanguagePair | None = None  # if the file tells
    # For a table of a trained model, the side that its probabilities are given.
    given: int | None = None
    backward: list[float] = field(default_factory=list)  # the other direction's, if it has both
    null: dict[str, float] = field(default_factory=dict)  # p(generated | the null word)
    entries: int = 0  # as the file counts them: lines, or articles
    untranslated: int = 0  # entries that only explain, or refer to another
    malformed: list[tuple[int, str]] = field(default_factory=list)  # line and fault

    def add(self, first: str, second: str, weight: float = 1.0) -> None:
        self.entries += 1
        self.terms[0].append(first)
        self.terms[1].append(second)
        self.weights.append(weight)
        self.parts.append(0)

    def add_article(
        self, headwords: Sequence[str], glosses: Sequence[tuple[str, int]], weight: float = 1.0
    ) -> None:
        """Glosses, each with its parts of speech. Dictionaries put the usual sense first."""
        self.entries += 1
        if not glosses:
            self.untranslated += 1
            return
        texts, parts = zip(*glosses, strict=True)
        weights = _sense_weights(len(texts), weight)
        for headword in headwords:
            self.terms[0].extend([headword] * len(texts))
            self.terms[1].extend(texts)
            self.weights += weights
            self.parts += parts

    def reject(self, line: int, fault: str) -> None:
        self.malformed.append((line, fault))


@cache
def _sense_weights(count: int, weight: float) -> list[float]:
    return [weight / math.sqrt(rank) for rank in range(1, count + 1)]


def parse_number(text: str) -> float | None:
    """The finite number that `text` spells, if any."""
    try:
        number = float(text)
    except ValueError:
        return None
    return number if math.isfinite(number) else None


def rows_of(lexicon: Lexicon, side: int) -> Iterator[tuple[int, range]]:
    """Each word of a side that has translations, and their places in the table."""
    offsets = lexicon.tables[side].offsets.tolist()
    for word in sorted(range(len(offsets) - 1), key=lexicon.words[side].__getitem__):
        if offsets[word] < offsets[word + 1]:
            yield word, range(offsets[word], offsets[word + 1])


def word_rows(lexicon: Lexicon, side: int) -> Iterator[tuple[str, list[tuple[str, float]]]]:
    """The rows of a table, best entry first, for formats that cannot hold a space in a term."""
    given, generated = (list(map(join_unspaced, lexicon.words[s])) for s in (side, 1 - side))
    table, left_out = lexicon.tables[side], 0
    for word, places in rows_of(lexicon, side):
        part = slice(places.start, places.stop)
        entries = zip(
            table.generated[part].tolist(), table.probabilities[part].tolist(), strict=True
        )
        row = [(generated[n], p) for n, p in entries if p > 0 and " " not in generated[n]]
        row = [] if " " in given[word] else row
        left_out += len(places) - len(row)
        if row:
            yield given[word], row
    if left_out:
        log.info("Left out %s entries with phrases: this format holds words.", f"{left_out:,}")
