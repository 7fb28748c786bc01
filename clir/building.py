"""Building an index in bounded memory: only the vocabulary and a few numbers a document stay.

Text and tokens go to scratch files as they come. When the vocabulary is whole, each shard's
postings are sorted, spilled, and then dealt into their final places.
"""

import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from bitext.arrayfile import Section
from bitext.errors import TwinmineError
from bitext.formats.documents import Document
from bitext.progress import progress
from bitext.ragged import Ints, Ragged, offsets_of
from bitext.vocabulary import Vocabulary
from clir.analysis import Analysis
from clir.collection import FIELDS, Collection
from clir.grouping import runs
from clir.index import FORMAT_VERSION
from clir.strings import Strings
from clir.terms import TermTable

SHARD_CHARACTERS = 2_000_000
_CHARACTERS_OF_OVERHEAD = 40  # so that a shard of empty documents also ends
_MOST_OCCURRENCES = np.iinfo(np.uint16).max


class Spill:
    """An array that grows on disk."""

    def __init__(self, folder: Path, name: str, dtype: DTypeLike) -> None:
        self._path, self._dtype = folder / name, np.dtype(dtype)
        self._path.touch()

    def append(self, values: NDArray[Any]) -> None:
        with self._path.open("ab") as file:
            file.write(np.ascontiguousarray(values, self._dtype).data)

    def read(self, start: int, end: int) -> NDArray[Any]:
        offset = start * self._dtype.itemsize
        return np.fromfile(self._path, self._dtype, end - start, offset=offset)

    def mapped(self, size: int | None = None) -> NDArray[Any]:
        """All that was appended or, given a size, room for that many values."""
        if not (size or self._path.stat().st_size):
            return np.zeros(0, self._dtype)
        return np.asarray(np.memmap(self._path, self._dtype, "r+", shape=size))


class _CollectionWriter:
    def __init__(self, analysis: Analysis, folder: Path) -> None:
        self.analysis, self.folder = analysis, folder
        self.size = 0
        self._vocabulary = Vocabulary()
        self._word_counts: Ints = np.zeros(0, np.int64)
        self._spills = {field: Spill(folder, field, np.uint8) for field in FIELDS}
        self._spills |= {
            name: Spill(folder, name, np.int32) for name in ("tokens", "heading.tokens")
        }
        self._row_lengths: dict[str, list[Ints]] = defaultdict(list)
        self._id_hashes: list[Ints] = []

    def add(self, documents: list[Document]) -> None:
        self.size += len(documents)
        columns = dict(zip(Document._fields, zip(*documents, strict=True), strict=True))
        for field in FIELDS:
            strings = Strings.of(columns[field])
            self._append(field, strings.data, strings.offsets)
        self._id_hashes.append(np.fromiter(map(hash, columns["id"]), np.int64))
        tokens = self._vocabulary.encode(
            self.analysis.with_values(document.full_text) for document in documents
        )
        self._append("tokens", tokens.values, tokens.offsets)
        headings = self._vocabulary.encode(document.heading for document in documents)
        self._append("heading.tokens", headings.values, headings.offsets)
        counts = np.bincount(tokens.values, minlength=len(self._vocabulary))
        counts[: len(self._word_counts)] += self._word_counts
        self._word_counts = counts

    def finish(self) -> Section:
        arrays = {}
        for name in (*FIELDS, "tokens"):
            arrays[name] = self._spills[name].mapped()
            arrays[f"{name}.offsets"] = offsets_of(np.concatenate(self._row_lengths[name]))
        self._refuse_repeated_ids(Strings(arrays["id"], arrays["id.offsets"]))
        table = TermTable(self.analysis, self._vocabulary.words, self._word_counts, self._shards())
        arrays |= table.arrays() | self._invert(table, "")
        if any(lengths.any() for lengths in self._row_lengths["heading.tokens"]):
            arrays |= self._invert(table, "heading.")
        meta = {
            "language": self.analysis.language,
            "stemmer": self.analysis.stemmer,
            "stop_words": sorted(self.analysis.stop_words),
        }
        return Section(FORMAT_VERSION, meta, arrays)

    def _append(self, name: str, values: NDArray[Any], offsets: Ints) -> None:
        self._spills[name].append(values)
        self._row_lengths[name].append(np.diff(offsets).astype(np.uint32))

    def _shards(self, prefix: str = "") -> Iterator[Ragged]:
        start = 0
        name = f"{prefix}tokens"
        for lengths in self._row_lengths[name]:
            offsets = offsets_of(lengths)
            yield Ragged(self._spills[name].read(start, start + offsets[-1]), offsets)
            start += offsets[-1]

    def _invert(self, table: TermTable, prefix: str) -> dict[str, NDArray[Any]]:
        keys = Spill(self.folder, f"{prefix}keys", np.int64)
        key_counts = Spill(self.folder, f"{prefix}key-counts", np.uint16)
        frequencies = np.zeros(len(table.terms), np.int64)
        lengths, spans, first, end = [], [], 0, 0
        for shard in self._shards(prefix):
            terms, rows = table.occurrences(shard)
            found, counts = runs(np.sort(terms.astype(np.int64) << 32 | (rows + first)))
            keys.append(found)
            key_counts.append(counts.clip(max=_MOST_OCCURRENCES))
            frequencies += np.bincount(found >> 32, minlength=len(frequencies))
            lengths.append(shard.where(table.term_of_word[shard.values] >= 0).lengths)
            spans.append((end, end + len(found)))
            first, end = first + len(shard), end + len(found)

        offsets = offsets_of(frequencies)
        documents = Spill(self.folder, f"{prefix}postings", np.int32).mapped(end)
        all_counts = Spill(self.folder, f"{prefix}counts", np.uint16).mapped(end)
        free = offsets[:-1].copy()
        for span in spans:
            found = keys.read(*span)
            terms, sizes = runs(found >> 32)
            places = np.repeat(free[terms] - offsets_of(sizes)[:-1], sizes) + np.arange(len(found))
            documents[places] = found & 0xFFFFFFFF
            all_counts[places] = key_counts.read(*span)
            free[terms] += sizes
        return {
            f"{prefix}postings": documents,
            f"{prefix}postings.offsets": offsets,
            f"{prefix}counts": all_counts,
            f"{prefix}lengths": np.concatenate(lengths).astype(np.int32),
        }

    def _refuse_repeated_ids(self, ids: Strings) -> None:
        hashes = np.concatenate(self._id_hashes)
        distinct, counts = runs(np.sort(hashes))
        seen = set()
        for name in ids.take(np.flatnonzero(np.isin(hashes, distinct[counts > 1]))):
            if name in seen:
                raise TwinmineError(f"Two documents have the id {name!r}. Give each its own.")
            seen.add(name)


def build_sections(
    documents: Iterable[Document], analysis_of: Callable[[str], Analysis], scratch: Path
) -> dict[str, Section]:
    """A collection for each language of the documents, the largest first, backed by `scratch`."""
    writers: dict[str, _CollectionWriter] = {}
    with progress("Indexing") as advance:
        for language, shard in _shards_by_language(documents):
            if language not in writers:
                folder = Path(tempfile.mkdtemp(dir=scratch))
                writers[language] = _CollectionWriter(analysis_of(language), folder)
            writers[language].add(shard)
            advance(len(shard))
    languages = sorted(writers, key=lambda code: (-writers[code].size, code))
    return {code: writers[code].finish() for code in languages}


def collection_in_memory(documents: Iterable[Document], analysis: Analysis) -> Collection:
    """Of one or more documents that name no language."""
    with tempfile.TemporaryDirectory() as scratch:
        section = build_sections(documents, lambda _: analysis, Path(scratch))[""]
        arrays = {name: array.copy() for name, array in section.arrays.items()}
    return Collection(Section(section.version, section.meta, arrays))


def _shards_by_language(documents: Iterable[Document]) -> Iterator[tuple[str, list[Document]]]:
    waiting: dict[str, list[Document]] = defaultdict(list)
    size = 0
    for document in documents:
        waiting[document.language].append(document)
        size += len(document.text) + _CHARACTERS_OF_OVERHEAD
        if size >= SHARD_CHARACTERS:
            yield from waiting.items()
            waiting, size = defaultdict(list), 0
    yield from waiting.items()
