"""An index file: a collection for each language, and the ranking constants."""

from dataclasses import dataclass
from typing import Self

from bitext.arrayfile import load_section, load_sections, reporting_damage
from bitext.errors import TwinmineError
from bitext.files import PathLike
from clir.collection import Collection

FORMAT_VERSION = 1


@dataclass(frozen=True)
class Index:
    path: PathLike
    collections: dict[str, Collection]  # by language, the largest first

    @classmethod
    def load(cls, path: PathLike) -> Self:
        head = load_section(path, "index", FORMAT_VERSION)
        sections = load_sections(path)
        with reporting_damage(path):
            languages = head.meta["languages"]
            return cls(path, {code: Collection(sections[code]) for code in languages})

    def __len__(self) -> int:
        return sum(map(len, self.collections.values()))

    def locate(self, document_id: str, language: str | None = None) -> tuple[Collection, int]:
        """The collection of a document, and its number there."""
        for collection in self.collections.values():
            if language in (None, collection.language) and document_id in collection.numbers:
                return collection, collection.numbers[document_id]
        raise TwinmineError(f"{self.path} holds no document {document_id!r}.")
