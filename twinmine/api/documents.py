"""The documents of a store, a folder or a file, each with its language."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from bitext.errors import TwinmineError
from bitext.files import PathLike, open_bytes, suffix_of
from bitext.formats.documents import Document, read_documents
from bitext.languages import find_compatible, language_name, language_of_tag
from bitext.progress import log
from bitext.records import Page

_COLLECTION_SUFFIXES = (
    ".jsonl",
    ".json",
    ".ndjson",
    ".tsv",
    ".csv",
    ".sgml",
    ".sgm",
    ".trec",
    ".xml",
)
_TEXT_SUFFIXES = (".txt", ".text", ".md", ".rst")
# ir_datasets and BEIR keep these beside the documents.
_NOT_DOCUMENTS = ("queries", "topics", "qrels", "metadata", "scoreddocs", "docpairs")


def documents_of(path: PathLike, languages: list[str]) -> Iterator[Document]:
    if Path(path).is_dir():
        documents = _of_folder(Path(path))
    elif _is_store(path):
        documents = _of_store(path, languages)
    else:
        documents = (
            _of_file(Path(path), str(path)) if Path(path).is_file() else read_documents(path)
        )
    empty = True
    for document in documents:
        empty = False
        yield Document(*document[:4], _language_of(document, languages))
    if empty:
        raise TwinmineError(f"{path} holds no documents.")


def _language_of(document: Document, languages: list[str]) -> str:
    if len(languages) == 1:
        return languages[0]
    from bitext.identify import guess, identify

    text = document.full_text
    found = document.language or identify(text)
    if not found or (languages and not find_compatible(found, languages)):
        found = guess(text)[0]
    return (find_compatible(found, languages) or languages[0]) if languages else found or "und"


def _is_store(path: PathLike) -> bool:
    if not Path(path).is_file():
        return False
    with open_bytes(path) as file:
        return file.read(15) == b"SQLite format 3"


def _of_store(path: PathLike, languages: list[str]) -> Iterator[Document]:
    from bitext.store.database import open_store
    from bitext.store.pages import read_pages

    seen, others = set(), Counter[str]()
    with open_store(path) as store:
        for page in read_pages(store):
            found = page.language or language_of_tag(page.declared_language) or ""
            code = find_compatible(found, languages) if languages else found
            if code is None:
                others[language_name(found) or "no known language"] += 1
            elif (code, page.url) not in seen:
                seen.add((code, page.url))
                yield _of_page(page, page.url)._replace(language=code)
    if others and not seen:
        told = ", ".join(f"{count:,} in {name}" for name, count in others.most_common(5))
        wanted = " or ".join(map(language_name, languages))
        raise TwinmineError(f"{path} holds no pages in {wanted}. It has {told}.")


def _of_page(page: Page, name: str) -> Document:
    """Menus say nothing of a page, unless they are all that it has."""
    blocks = [block for block in page.blocks if block.tag != "title"]
    text = "\n".join(block.text for block in [b for b in blocks if not b.navigation] or blocks)
    return Document(name, text, page.title, page.url, page.language)


def _of_folder(folder: Path) -> Iterator[Document]:
    from miner.extract.page import SUFFIXES, Unreadable

    skipped = Counter[str]()
    for path in sorted(folder.rglob("*")):
        relative, suffix = path.relative_to(folder), suffix_of(path)
        if not path.is_file() or any(part.startswith(".") for part in relative.parts):
            continue
        labels = {part.lower().partition(".")[0] for part in relative.parts}
        if suffix in (*_COLLECTION_SUFFIXES, "") and labels & {*_NOT_DOCUMENTS}:
            skipped["topics or judgements"] += 1
        elif _starts_as_trec(path) or suffix in (*SUFFIXES, *_TEXT_SUFFIXES, ".jsonl", ".tsv"):
            try:
                yield from _of_file(path, relative.as_posix(), in_folder=True)
            except Unreadable as reason:
                skipped[str(reason)] += 1
        else:
            skipped["another kind of file"] += 1
    if skipped:
        told = "; ".join(f"{count:,}: {reason}" for reason, count in skipped.most_common())
        log.info("Files left out of %s: %s.", folder, told)


def _starts_as_trec(path: Path) -> bool:
    with open_bytes(path) as file:
        start = file.read(2_000).lower()
    return b"<docno>" in start


def _of_file(path: Path, name: str, *, in_folder: bool = False) -> Iterator[Document]:
    """A file of many documents, or one that is a document itself."""
    suffix = suffix_of(path)
    if suffix not in _COLLECTION_SUFFIXES and not _starts_as_trec(path):
        from miner.extract.page import MAX_BYTES, SUFFIXES, Unreadable, extract

        plain = suffix in _TEXT_SUFFIXES
        if (plain and (in_folder or not _is_table(path))) or (not plain and suffix in SUFFIXES):
            with open_bytes(path) as file:
                body = file.read(MAX_BYTES + 1)
            try:
                page = extract(
                    path.absolute().as_uri(), body, {"content-type": "text/plain"} if plain else {}
                )
            except Unreadable as reason:
                if in_folder:
                    raise
                raise TwinmineError(f"Cannot index {path}: {reason}.") from reason
            document = _of_page(page, name)
            yield document._replace(title="") if plain else document
            return
    yield from read_documents(path)


def _is_table(path: Path) -> bool:
    with open_bytes(path) as file:
        lines = file.read(100_000).replace(b"\0", b"").strip().splitlines()[:100]
    return bool(lines) and (
        lines[0].startswith(b"{") or 2 * sum(b"\t" in line.strip() for line in lines) > len(lines)
    )
