"""Which columns of a table hold the two texts: from the user, a header, or the cells."""

import re
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from babel import Locale, localedata

from bitext.errors import TwinmineError
from bitext.files import PathLike
from bitext.identify import could_be, identify
from bitext.languages import LanguagePair, base, compatible, english_names, language_of_tag

Columns = str | Sequence[int | str]

_HEADER_WITHIN = 12  # rows; titles and notes may come before it
_TEXT_WORDS = {"text", "sentence", "sentences", "segment", "seg", "sent", "string", "phrase"}
_SIDE_WORDS = (
    {"source", "src", "original", "1", "a", "l1"},
    {"target", "tgt", "trg", "translation", "translated", "2", "b", "l2"},
)
_NEUTRAL_WORDS = _TEXT_WORDS | _SIDE_WORDS[0] | _SIDE_WORDS[1] | {"language", "lang"}
_ADDRESS = re.compile(r"[a-z][a-z0-9+.-]*:/.*|/.*|\S*/\S*|\S+\.\w{1,5}|")
_SCORE = re.compile(r"[01][.,]\d+")
_IDENTIFIER = re.compile(r"[\W\d]*|[!-~]*\d[!-~]*|[a-z]+:/\S*")


class Layout(NamedTuple):
    """Column numbers count from 0."""

    texts: tuple[int, int]
    urls: tuple[int, int] | None = None
    score: int | None = None
    skipped: int = 0  # the header, and the rows above it


def find_layout(
    sample: Sequence[list[str]], languages: LanguagePair, columns: Columns | None, path: PathLike
) -> Layout:
    """The layout of a table that starts with these rows."""
    chosen = _parse_columns(columns)
    named = [column for column in chosen if isinstance(column, str)]
    header = None
    for number, row in enumerate(sample[:_HEADER_WITHIN]):
        if header := layout_of_header(row, languages, chosen if named else ()):
            header = header._replace(skipped=number + 1)
            break
        if sum(map(bool, row)) > 2 and len(row) == len(sample[-1]) and not row[0].startswith("#"):
            break  # a full row of data, below which no header can be
    if named and not header:
        raise TwinmineError(f"{path} has no header with the columns {' and '.join(named)}.")
    body = [row for row in sample[header.skipped if header else 0 :] if any(row)]
    if named or not chosen:
        return header or _layout_of_cells(body, languages, path)
    first, second = int(chosen[0]), int(chosen[1])
    width = max(map(len, body), default=max(first, second) + 1)
    if max(first, second) >= width:
        raise TwinmineError(f"{path} has {width} columns, so no column {max(first, second) + 1}.")
    layout = Layout((first, second), skipped=header.skipped if header else 0)
    if {first, second} == {2, 3} and _starts_with_urls(body):
        return layout._replace(urls=(first - 2, second - 2), score=4)
    return layout


def layout_of_header(
    row: Sequence[str], languages: LanguagePair, chosen: Sequence[int | str] = ()
) -> Layout | None:
    """The layout that this row announces, if it is a header."""
    names = [cell.strip().casefold() for cell in row]
    if chosen:
        if not all(isinstance(column, int) or column.casefold() in names for column in chosen):
            return None
        first, second = (c if isinstance(c, int) else names.index(c.casefold()) for c in chosen)
        texts: tuple[int, int] | None = first, second
    else:
        texts = _named_sides(names, languages, set())
    if not texts:
        return None
    urls = _named_sides(names, languages, {"url"})
    return Layout(texts, urls, names.index("score") if "score" in names else None)


def are_swapped(sample: Sequence[tuple[str, str]], languages: LanguagePair) -> bool:
    """Whether the first texts are plainly in the second language, and the second in the first."""
    spread = sample[:: 1 + len(sample) // 100]
    found = [base(identify("\n".join(texts[side][:200] for texts in spread))) for side in (0, 1)]
    wanted = [base(language) for language in languages]
    # One side may be impossible to identify, as a list of names is.
    crossed = [could_be(own, other) for own, other in zip(found, wanted[::-1], strict=True) if own]
    return bool(crossed) and all(crossed) and not any(map(could_be, found, wanted))


def _parse_columns(columns: Columns | None) -> list[int | str]:
    if columns is None:
        return []
    given = [str(c).strip() for c in (columns.split(",") if isinstance(columns, str) else columns)]
    if len(given) != 2 or given[0] == given[1] or not all(c.lstrip("0") for c in given):
        raise TwinmineError(
            f"Give two different columns, by name or counted from 1, such as 3,4. Got {columns!r}."
        )
    return [int(column) - 1 if column.isdecimal() else column for column in given]


def _named_sides(
    names: Sequence[str], languages: LanguagePair, required: set[str]
) -> tuple[int, int] | None:
    """The two columns that are named by language or else by side, and by the required words."""
    candidates = {
        column: words - required
        for column, name in enumerate(names)
        if len(name) < 60 and required <= (words := _words_of(name))
    }
    by_language = [
        [c for c, words in candidates.items() if _names_language(words, language, languages)]
        for language in languages
    ]
    by_side = [
        [
            column
            for column, words in candidates.items()
            if words & side and not words - side - _TEXT_WORDS
            if required or any(len(word) > 1 for word in words)
        ]
        for side in _SIDE_WORDS
    ]
    for first, second in (by_language, by_side):
        if first and second and first[0] != second[0]:
            return first[0], second[0]
    return None


def _words_of(name: str) -> set[str]:
    """The words of a column's name. A tag such as `zh_CN` is one word."""
    words = set()
    for part in re.findall(r"^(?:url|text)(?=_)|(?!_)[^\s()\[\].:/#]+", name):
        words |= {part} if language_of_tag(part) else set(re.findall(r"[^\d_-]+|\d+", part))
    return words


def _names_language(words: set[str], language: str, languages: LanguagePair) -> bool:
    rest = words - _NEUTRAL_WORDS
    naming = {
        word
        for word in rest
        if word in _names_of(language, languages)
        or compatible(language_of_tag(word) or "", language)
    }
    return bool(naming) and rest - naming <= {"simplified", "traditional", "us", "uk"}


@cache
def _names_of(language: str, languages: LanguagePair) -> set[str]:
    """The language's name in English, and in the two languages themselves."""
    code = base(language)
    locales = [Locale.parse(base(own)) for own in languages if localedata.exists(base(own))]
    names = [english_names().get(code, ""), *(locale.languages.get(code, "") for locale in locales)]
    return {name.casefold() for name in names}


def _starts_with_urls(rows: Sequence[list[str]]) -> bool:
    wide = [row for row in rows if len(row) >= 4]
    addressed = sum(all(map(_ADDRESS.fullmatch, row[:2])) for row in wide)
    return 2 * addressed > len(rows)


def _layout_of_cells(rows: Sequence[list[str]], languages: LanguagePair, path: PathLike) -> Layout:
    if _starts_with_urls(rows):
        return Layout((2, 3), (0, 1), 4)
    full = [row for row in rows if sum(map(bool, row)) > 1]
    width = max(map(len, full), default=0)
    if width <= 2:
        return Layout((0, 1))
    if all(len(row) > 2 and _SCORE.fullmatch(row[2]) for row in full):
        return Layout((0, 1), score=2)
    cells = [[row[i] for row in full if i < len(row) and row[i]] for i in range(width)]
    textual = [
        i
        for i, column in enumerate(cells)
        if 2 * sum(not _IDENTIFIER.fullmatch(cell) for cell in column) > len(full)
    ]
    if len(textual) == 2:
        return Layout((textual[0], textual[1]))
    found = {i: identify("\n".join(cells[i])) for i in textual}
    first, second = ([i for i in textual if could_be(found[i], wanted)] for wanted in languages)
    for columns in (first, second):
        if len(columns) > 1:  # a column of labels or credits repeats itself
            columns[:] = [i for i in columns if 2 * len(set(cells[i])) > len(cells[i])]
    if len(first) == len(second) == 1 and first != second:
        return Layout((first[0], second[0]))
    raise TwinmineError(
        f"{path} has {width} columns, and it is not clear which hold the {languages[0]} and "
        f"{languages[1]} texts. Choose them with --columns, such as --columns 1,2."
    )
