"""JSON values, each on a line of its own or all in one array."""

from collections.abc import Iterator
from typing import Any

import orjson

from bitext.errors import TwinmineError
from bitext.files import PathLike, open_text, read_lines


def read_json_values(path: PathLike) -> Iterator[tuple[str, Any]]:
    """Each value's place in the file, such as `line 3`, and the value."""
    number = 0
    try:
        for number, line in enumerate(read_lines(path), 1):
            if number == 1 and line.lstrip().startswith("["):
                with open_text(path) as file:
                    items = orjson.loads(file.read())
                yield from ((f"item {i}", item) for i, item in enumerate(items, 1))
                return
            if line.strip():
                yield f"line {number}", orjson.loads(line)
    except orjson.JSONDecodeError as error:
        raise TwinmineError(
            f"{path}, line {number + error.lineno - 1}: not valid JSON ({error.msg})."
        ) from error
