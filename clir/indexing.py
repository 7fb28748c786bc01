"""Writing an index: its collections, and what was asked for besides."""

import tempfile
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from bitext.arrayfile import Section, save_sections
from bitext.errors import TwinmineError
from bitext.files import PathLike
from bitext.formats.documents import Document
from bitext.languages import find_compatible
from bitext.progress import progress
from bitext.ragged import offsets_of
from bitext.workers import shards_of
from clir.analysis import Analysis
from clir.building import Spill, build_sections
from clir.collection import Collection
from clir.expansion import expansion_of
from clir.index import FORMAT_VERSION, Index, embeddings_name, translation_name
from clir.programs import Translator
from clir.resources import same

_DOCUMENTS_PER_STEP = 2_000


@dataclass(frozen=True)
class Extras:
    translated_into: str | None = None
    translator: Translator | None = None
    embedding_model: str | None = None
    expanded: bool = False
    neighbours: Index | None = None  # where expansion looks; by default among the documents


def write_index(
    documents: Iterable[Document],
    path: PathLike,
    analysis_of: Callable[[str], Analysis] = Analysis,
    extras: Extras | None = None,
) -> dict[str, int]:
    """Index documents whose language is set. Returns how many each language has."""
    extras = extras or Extras()
    try:
        with tempfile.TemporaryDirectory(".partial", ".", Path(path).absolute().parent) as folder:
            scratch = Path(folder)
            sections = build_sections(documents, analysis_of, scratch)
            if not sections:
                raise TwinmineError("There are no documents to index.")
            collections = {code: Collection(section) for code, section in sections.items()}
            for collection in collections.values():
                sections |= _derived(collection, extras, scratch)
            head = {
                "languages": list(collections),
                "translated_into": extras.translated_into,
                "embedding_model": extras.embedding_model,
                "expanded": extras.expanded,
            }
            save_sections(path, {"index": Section(FORMAT_VERSION, head, {})} | sections)
            return {code: len(collection) for code, collection in collections.items()}
    except OSError as error:
        raise TwinmineError(f"Cannot write {path}: {error.strerror}.") from error


def _derived(collection: Collection, extras: Extras, scratch: Path) -> dict[str, Section]:
    code, into = collection.language, extras.translated_into
    sections: dict[str, Section] = {}
    if extras.expanded:
        neighbours = collection
        if extras.neighbours and find_compatible(code, list(extras.neighbours.collections)):
            neighbours = extras.neighbours.collection(code)
        expanded = _expanded(collection, neighbours)
        sections |= build_sections(expanded, lambda _: collection.analysis, scratch)
    if into and extras.translator and not same(code, into):
        translated = _translated(collection, extras.translator, into)
        sections[translation_name(code, into)] = build_sections(translated, Analysis, scratch)[into]
    if extras.embedding_model:
        sections[embeddings_name(code)] = _embedded(collection, extras.embedding_model, scratch)
    return sections


def _in_steps(collection: Collection, description: str) -> Iterator[list[Document]]:
    with progress(description, len(collection)) as advance:
        for step in shards_of(collection.documents(), _DOCUMENTS_PER_STEP):
            yield step
            advance(len(step))


def _expanded(collection: Collection, neighbours: Collection) -> Iterator[Document]:
    expand = expansion_of(neighbours)
    for step in _in_steps(collection, "Expanding"):
        yield from (document._replace(expansion=expand(document)) for document in step)


def _translated(collection: Collection, translator: Translator, into: str) -> Iterator[Document]:
    for step in _in_steps(collection, "Translating"):
        lines = [[document.title, *document.text.splitlines()] for document in step]
        flat = [line for own in lines for line in own]
        translations = iter(translator(flat, (collection.language, into)))
        for document, own in zip(step, lines, strict=True):
            title, *text = (next(translations) for _ in own)
            yield document._replace(title=title, text="\n".join(text), language=into)


def _embedded(collection: Collection, model: str, scratch: Path) -> Section:
    from clir.passages import shared_encoder, split_passages

    spill = Spill(scratch, embeddings_name(collection.language), np.float32)
    sizes: list[int] = []
    for step in shards_of(collection.documents(), _DOCUMENTS_PER_STEP):
        passages = [list(split_passages(one.full_text, one.language)) for one in step]
        spill.append(shared_encoder(model)([text for own in passages for text in own]).ravel())
        sizes += map(len, passages)
    vectors = spill.mapped().reshape(sum(sizes), -1)
    return Section(FORMAT_VERSION, {}, {"vectors": vectors, "offsets": offsets_of(sizes)})
