"""`report`: a store's overview and samples as one HTML file."""

from importlib.metadata import version
from pathlib import Path
from typing import NamedTuple

from bitext.corpus import DEFAULT_MIN_SCORE
from bitext.errors import TwinmineError
from bitext.files import PathLike, check_output, write_text
from bitext.store.browsing import StoredPair, latest_verdicts, pairs_numbered
from bitext.store.database import Store, open_store
from bitext.store.page_pairs import read_page_pair
from twinmine.web.catalogue import Corpus
from twinmine.web.summary import Summary
from twinmine.web.templating import environment, static_text

MOST_SAMPLES = 10_000
_MOST_SITES = 500

_Sample = tuple[StoredPair, tuple[str, ...]]  # with the addresses of its pages


class _Section(NamedTuple):
    langs: str
    corpus: Corpus
    kept: list[_Sample]
    dropped: list[_Sample]


def report(store: PathLike, output: PathLike | None = None, *, samples: int = 30) -> None:
    """Write a page that needs no other file: the funnel, the sites, and random pairs.

    Each language pair gets `samples` kept pairs, and a third as many dropped ones.
    """
    if not 0 <= samples <= MOST_SAMPLES:
        raise TwinmineError(f"A report holds from 0 to {MOST_SAMPLES:,} samples, not {samples:,}.")
    check_output(output, store)
    with open_store(store) as opened:
        summary, verdicts, sections = Summary.read(opened), latest_verdicts(opened), []
        for langs, catalogue in summary.catalogues(opened).items():
            corpus = catalogue.reviewed(verdicts, DEFAULT_MIN_SCORE)
            kept = _samples(opened, corpus.some_kept(samples))
            dropped = _samples(opened, corpus.dropped(samples // 3))
            sections.append(_Section(langs, corpus, kept, dropped))
    page = environment.get_template("report.html").render(
        name=Path(store).name,
        version=version("twinmine"),
        style=static_text("style.css"),
        summary=summary,
        sections=sections,
        sites=summary.largest_sites()[:_MOST_SITES],
    )
    with write_text(output) as file:
        file.write(page.lstrip())


def _samples(store: Store, numbers: list[int]) -> list[_Sample]:
    pairs = pairs_numbered(store, numbers)
    sources = [read_page_pair(store, pair.page_pair) for pair in pairs]
    return [(pair, found.urls if found else ()) for pair, found in zip(pairs, sources, strict=True)]
