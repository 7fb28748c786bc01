"""Records with named fields, from JSON Lines or from delimited text."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import closing
from itertools import chain, islice
from typing import Any, Literal

from bitext.errors import TwinmineError
from bitext.files import PathLike, read_lines
from bitext.formats.delimited import read_rows
from bitext.formats.jsonl import read_json_values

Record = tuple[str, Mapping[str, Any]]  # where it stands in its file, and its fields

_ROWS_BEFORE_HEADER = 5


def syntax_of(path: PathLike) -> Literal["json", "sgml", "table"]:
    if path == "-":
        return "json"  # a look ahead would use the input up
    with closing(read_lines(path)) as lines:  # type: ignore[type-var]
        start = next((line.strip() for line in lines if line.strip()), "")
    if start.startswith("<"):
        return "sgml"
    return "json" if start[:1] == "{" or start.replace(" ", "")[:2] in ("[", "[{") else "table"


def field_name(written: str) -> str:
    """`Doc ID`, `doc_id` and `docid` are one name."""
    return "".join(filter(str.isalnum, written.lower()))


def first_field(record: Mapping[str, Any], names: Sequence[str]) -> str | None:
    for name in names:
        if (value := record.get(name)) is not None:
            if isinstance(value, list):
                return "\n".join(map(str, value))
            return value if isinstance(value, str) else str(value)
    return None


def json_records(path: PathLike) -> Iterator[Record]:
    keys: tuple[str, ...] = ()
    names: list[str] = []
    for place, record in read_json_values(path):
        if not isinstance(record, dict):
            raise TwinmineError(f"{path}, {place}: not a JSON object.")
        if keys != tuple(record):
            keys, names = tuple(record), list(map(field_name, record))
        yield place, dict(zip(names, record.values(), strict=True))


def table_records(
    path: PathLike, known: Collection[str], unnamed: Mapping[int, Sequence[str]]
) -> Iterator[Record]:
    """Rows under a header that has `known` names, or else named by their number of cells."""
    rows = read_rows(path)
    head = list(islice(rows, 100))
    names: Sequence[str] = ()
    for place, (_, cells) in enumerate(head[:_ROWS_BEFORE_HEADER]):
        if len({field_name(cell) for cell in cells} & set(known)) >= 2:
            names, head = list(map(field_name, cells)), head[place + 1 :]
            break
    else:
        widths = [max(place for place, cell in enumerate(row, 1) if cell) for _, row in head]
        width = max(widths, key=widths.count, default=2)
        if width == 1:
            raise TwinmineError(
                f"{path}, line {head[0][0]}: expected an id, a tab and a text on each line."
            )
        names = unnamed[min(width, max(unnamed))]
        head = head[next((place for place, found in enumerate(widths) if found > 1), 0) :]
    for number, cells in chain(head, rows):
        if len(cells) == 1:
            raise TwinmineError(f"{path}, line {number}: expected an id, a tab and a text.")
        last = " ".join(cells[len(names) - 1 :]).strip()
        filled = chain(cells[: len(names) - 1], [last], [""] * len(names))
        yield f"line {number}", dict(zip(names, filled, strict=False))
