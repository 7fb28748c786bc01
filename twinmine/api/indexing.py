"""Indexing documents for search."""

from collections.abc import Iterator, Sequence

from bitext.files import PathLike, check_output
from bitext.formats.documents import Document, read_documents
from bitext.languages import parse_language
from bitext.store.database import is_sqlite, open_store
from bitext.store.pages import read_pages
from clir.indexing import write_index


def index(sources: PathLike | Sequence[PathLike], output: PathLike, *, lang: str) -> dict[str, int]:
    paths = sources if isinstance(sources, list | tuple) else [sources]
    check_output(output, *paths)
    language = parse_language(lang)

    def documents() -> Iterator[Document]:
        for path in paths:
            if is_sqlite(path):
                with open_store(path) as store:
                    for page in read_pages(store, language=language):
                        yield Document(page.url, page.text, page.title, page.url, language)
            else:
                yield from (found._replace(language=language) for found in read_documents(path))

    return write_index(documents(), output)
