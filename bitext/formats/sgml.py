"""Records in the loose SGML of TREC and CLEF, where a field need not be closed."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from bitext.errors import TwinmineError
from bitext.files import MAX_LINE_LENGTH, PathLike

_TAG_START = re.compile(r"<(/?)(?=[A-Za-z][\w.:-]*(?:\s[^<>]*)?/?>)")
_PREFIX = "x-"  # keeps HTML's rules for `title` and the like away from these tags
_EMPTY = re.compile(rf"<(?!/?{_PREFIX}|!--|!\[CDATA)")


class Run(NamedTuple):
    """Text between two tags."""

    tags: tuple[str, ...]  # the open elements inside the record, innermost first, in lower case
    text: str


def read_sgml(
    lines: Iterable[str], names: Sequence[str], path: PathLike
) -> Iterator[tuple[int, list[Run]]]:
    """The first line and the text of each element that has one of these names."""
    edges = re.compile(rf"(</?(?:{'|'.join(names)})(?:\s[^<>]*)?>)", re.IGNORECASE)
    pieces: list[str] = []
    start = size = 0
    for number, line in enumerate(lines, 1):
        for place, piece in enumerate(edges.split(line + "\n")):
            if place % 2:
                if start:
                    yield start, _runs("".join(pieces))
                start, pieces, size = 0 if piece[1] == "/" else number, [], 0
            elif start:
                pieces.append(piece)
                size += len(piece)
        if size > MAX_LINE_LENGTH:
            raise TwinmineError(f"{path}, line {start}: the record does not end.")
    if start:
        yield start, _runs("".join(pieces))


def _runs(markup: str) -> list[Run]:
    from bs4 import BeautifulSoup

    markup = _EMPTY.sub("&lt;", _TAG_START.sub(rf"<\1{_PREFIX}", markup))
    soup = BeautifulSoup(f"<record>{markup}</record>", "html.parser")
    return [
        Run(tuple(tag.name.removeprefix(_PREFIX) for tag in string.parents)[:-2], text)
        for string in soup.strings
        if (text := " ".join(string.split()))
    ]
