"""A search as a request states it, and the choices of translation that the searcher may change."""

from dataclasses import dataclass, replace
from typing import NamedTuple, Self

from bitext.errors import TwinmineError
from bitext.languages import find_compatible, language_name, parse_language
from clir.searcher import DocumentView, Results, Searcher
from twinmine.web.models import Shelf
from twinmine.web.translations import back_translations

Edit = tuple[str, str]  # a word of the query, and a translation

_WORDS_SHOWN = 20
_CHOICES_SHOWN = 20


class Choice(NamedTuple):
    text: str
    share: float  # of the word's weight, before anything is switched off
    origin: str
    on: bool
    back: list[str]


class Choices(NamedTuple):
    word: str
    language: str  # of the translations
    choices: list[Choice]
    unused: list[str]  # added by the searcher, but in no document


@dataclass(frozen=True)
class Search:
    shelf: Shelf
    number: int  # of the shelf, from 1
    searcher: Searcher
    text: str
    off: tuple[Edit, ...]
    added: tuple[Edit, ...]

    def results(self, k: int, offset: int = 0) -> Results:
        return self.searcher.search(self.text, k, offset=offset, off=self.off, added=self.added)

    def document(self, document_id: str, language: str | None, part: slice) -> DocumentView:
        return self.searcher.document(
            document_id, self.text, language=language, off=self.off, added=self.added, part=part
        )

    def choices(self) -> list[Choices]:
        found, edited = {}, {*self.off, *self.added}
        for language, query in self.searcher.translate(self.text, added=self.added).items():
            lexicon = self.searcher.lexicon(language)
            for concept in query[:_WORDS_SHOWN]:
                total = sum(option.weight for option in concept.alternatives) or 1
                choices = [
                    Choice(
                        option.text,
                        option.weight / total,
                        option.origin,
                        (concept.word, option.text) not in self.off,
                        back_translations(lexicon, option.text, language) if lexicon else [],
                    )
                    for place, option in enumerate(concept.alternatives)
                    if place < _CHOICES_SHOWN or (concept.word, option.text) in edited
                ]
                found[concept.word, language] = choices
        used = {(word, c.text.casefold()) for (word, _), own in found.items() for c in own}
        unused = [(word, new) for word, new in self.added if (word, new.casefold()) not in used]
        return [
            Choices(word, language, own, [new for old, new in unused if old == word])
            for (word, language), own in found.items()
        ]

    def toggled(self, word: str, translation: str) -> Self:
        return replace(self, off=tuple(sorted({*self.off} ^ {(word, translation)})))

    def parameters(self) -> dict[str, object]:
        """What a link must carry to come back to this search."""
        return {
            "q": self.text,
            "from": self.searcher.language,
            "index": self.number,
            "off": [":".join(edit) for edit in self.off],
            "add": [":".join(edit) for edit in self.added],
        }


def parse_edits(edits: list[str]) -> tuple[Edit, ...]:
    parts = [edit.partition(":") for edit in edits]
    for edit, (word, _, translation) in zip(edits, parts, strict=True):
        if not word or not translation.strip():
            raise TwinmineError(f"Write a translation as word:translation, not as {edit!r}.")
    return tuple(dict.fromkeys((word, translation.strip()) for word, _, translation in parts))


def searcher_of(shelf: Shelf, language: str) -> Searcher:
    usable = list(shelf.searchers)
    code = find_compatible(parse_language(language), usable) if language else usable[0]
    if code is None:
        raise TwinmineError(
            f"With the models given, {shelf.name} can be searched in "
            f"{', '.join(map(language_name, usable))}, but not in {language}. "
            "Start the workbench with another --tm."
        )
    return shelf.searchers[code]
