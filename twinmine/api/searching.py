"""Searching an index."""

from bitext.files import PathLike
from bitext.languages import parse_language
from bitext.lexicon import Lexicon
from clir.index import Index
from clir.searcher import Results, Searcher


def open_searcher(
    index: PathLike, *, from_lang: str | None = None, tm: PathLike | None = None
) -> Searcher:
    loaded = Index.load(index)
    language = parse_language(from_lang) if from_lang else next(iter(loaded.collections))
    return Searcher(loaded, language, [Lexicon.load(tm)] if tm else [])


def search(
    index: PathLike,
    query: str,
    *,
    from_lang: str | None = None,
    tm: PathLike | None = None,
    k: int = 10,
) -> Results:
    return open_searcher(index, from_lang=from_lang, tm=tm).search(query, k)
