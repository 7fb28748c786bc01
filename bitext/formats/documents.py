"""Documents to search: JSON Lines."""

from collections.abc import Iterator
from typing import NamedTuple

import orjson

from bitext.files import PathLike, read_lines


class Document(NamedTuple):
    id: str
    text: str
    title: str = ""
    url: str = ""
    language: str = ""  # empty if the source does not say

    @property
    def full_text(self) -> str:
        return f"{self.title} .\n{self.text}" if self.title else self.text


def read_documents(path: PathLike) -> Iterator[Document]:
    for line in read_lines(path):
        record = orjson.loads(line)
        yield Document(str(record["id"]), record["text"], record.get("title", ""))
