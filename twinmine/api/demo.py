"""`demo`: the whole job on a small site that comes with twinmine."""

import itertools
import shlex
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlsplit

from bitext.errors import TwinmineError
from bitext.files import PathLike, read_lines
from bitext.languages import language_name
from twinmine.api.exporting import export
from twinmine.api.indexing import index
from twinmine.api.lookup import lookup
from twinmine.api.mining import mine
from twinmine.api.searching import open_searcher
from twinmine.api.training import train

_FOLDER = "twinmine-demo"
_OTHERS = ("fr", "zh")
_WORD = "harbour"
_QUERIES_SHOWN = 3

Say = Callable[[str], object]


class Demo(NamedTuple):
    folder: Path
    topics: int
    answered: dict[str, int]  # for each language, the topics whose relevant page came first


class _QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, format: str, *arguments: object) -> None:
        pass


def data_folder() -> Path:
    """The demo's files: inside the package when installed, and beside it in a checkout."""
    package = Path(__file__).parents[1]
    return package / "data" if (package / "data").is_dir() else package.parent / "data"


@contextmanager
def serving_site() -> Iterator[str]:
    """Serve the demo site on a free port of the loopback address, and yield its address."""
    handler = partial(_QuietHandler, directory=str(data_folder() / "site"))
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/"
        finally:
            server.shutdown()


def demo(output: PathLike | None = None, *, say: Say = print) -> Demo:
    """Crawl the demo site, train on it, and search its French and Chinese pages in English.

    The files stay in `output`, a new or empty folder. By default that is `twinmine-demo`, with a
    number added if the name is taken. The story, with the command for each step, goes to `say`.
    """
    folder = _new_folder(output)
    store = folder / "corpus.db"
    with serving_site() as address:
        say(f"Tern Island's site, in English, French and Chinese, is served at {address}")
        _show(say, "mine", address, "--langs", "en,fr,zh", "--delay", 0, "-o", store)
        status = mine(address, store, langs=("en", *_OTHERS), delay=0)
    say(f"  {status.steps[0].kept} pages crawled")
    for language in _OTHERS:
        kept = {s.name: s.kept for s in status.steps if s.languages == f"en,{language}"}
        say(
            f"  English and {language_name(language)}: {kept['page pairs']} page pairs, "
            f"{kept['clean sentence pairs']} clean sentence pairs"
        )
    topics = dict(line.split("\t") for line in read_lines(data_folder() / "topics.en.tsv"))
    answered, served = {}, []
    for language in _OTHERS:
        model, documents = _build(say, store, language)
        answered[language] = _search(say, documents, model, language, topics)
        served += ["--tm", model, "--index", documents]
    say(f"\nThe files are in {folder}. To look at them, correct them and search them in a browser:")
    say(f"  {_command('serve', store, *served)}")
    return Demo(folder, len(topics), answered)


def _new_folder(output: PathLike | None) -> Path:
    numbered = (Path(f"{_FOLDER}-{number}") for number in itertools.count(2))
    free = (p for p in itertools.chain([Path(_FOLDER)], numbered) if not p.exists())
    folder = next(free) if output is None else Path(output)
    try:
        folder.mkdir(parents=True, exist_ok=output is not None)
        if any(folder.iterdir()):
            raise TwinmineError(f"{folder} is not empty. Give the demo a new or empty folder.")
    except OSError as error:
        raise TwinmineError(
            f"Cannot make the folder {folder}: {error.strerror}. Choose another with -o."
        ) from error
    return folder


def _build(say: Say, store: Path, language: str) -> tuple[Path, Path]:
    """Export, train and index for one language, and return the model and the index."""
    langs = f"en,{language}"
    pairs, model = (store.with_name(f"en-{language}.{ending}") for ending in ("tsv", "tm"))
    documents = store.with_name(f"{language}.idx")
    _show(say, "export", store, "--langs", langs, "--format", "tsv", "-o", pairs)
    export(store, pairs, langs=langs, format="tsv")
    _show(say, "train", store, "--langs", langs, "-o", model)
    lexicon = train(store, model, langs=langs)
    _show(say, "lookup", model, _WORD, "--from", "en", "-k", 3)
    for found in lookup(lexicon, _WORD, "en", k=3):
        say(f"  {found.probability:.2f}  {found.word}")
    _show(say, "index", store, "--lang", language, "-o", documents)
    index(store, documents, lang=language)
    return model, documents


def _search(say: Say, documents: Path, model: Path, language: str, topics: dict[str, str]) -> int:
    searcher = open_searcher(documents, from_lang="en", tm=model)
    judgements = map(str.split, read_lines(data_folder() / f"qrels.{language}.txt"))
    relevant = {(topic, path) for topic, _, path, _ in judgements}
    answered = 0
    for place, (topic, query) in enumerate(topics.items()):
        hits = searcher.search(query, 1).hits
        answered += any((topic, urlsplit(hit.url).path) in relevant for hit in hits)
        if place < _QUERIES_SHOWN:
            _show(say, "search", documents, query, "--from", "en", "--tm", model, "-k", 1)
            for hit in hits:
                say(f"  {hit.title.text}  [{hit.title.gloss}]\n  {hit.url}")
    name = language_name(language)
    say(f"\nThe right {name} page came first for {answered} of {len(topics)} English queries.")
    return answered


def _command(*words: object) -> str:
    return shlex.join(["twinmine", *map(str, words)])


def _show(say: Say, *words: object) -> None:
    say(f"\n$ {_command(*words)}")
