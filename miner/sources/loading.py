"""Reading folders and WARC files into a store."""

import os
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from bitext.progress import progress
from bitext.store.database import Store, transaction
from bitext.store.pages import delete_pages_under, write_unless_lost
from bitext.store.sites import add_site
from bitext.workers import Workers
from miner.sources.download import Download, Reader
from miner.sources.folder import list_documents, read_documents
from miner.sources.warc import read_warc
from miner.urls import site_of

_SHARD_BYTES = 2**22
_SHARD_PAGES = 500
_TERMS = "/robots.txt", "/.well-known/tdmrep.json"


def load_warcs(store: Store, paths: Sequence[Path], reader: Reader, workers: Workers) -> list[str]:
    """Sort the archives' pages into sites, and give their names."""

    def downloads() -> Iterator[tuple[str, Download]]:
        # A host's terms hold for all of its pages, also for those that were archived before them.
        terms = {found.url: found.body for path in paths for found in read_warc(path, _TERMS)}
        for path in paths:
            for download in read_warc(path):
                if not download.url.endswith(_TERMS) and (site := site_of(download.url)):
                    host = "/".join(download.url.split("/", 3)[:3])
                    robots, tdmrep = (terms.get(host + ending, b"") for ending in _TERMS)
                    yield site, download._replace(terms=(robots, tdmrep))

    return _load(store, downloads(), reader, workers, None)


def load_files(store: Store, paths: Sequence[Path], reader: Reader, workers: Workers) -> list[str]:
    """Read folders and documents as one site, since each language may have a folder of its own."""
    if not paths:
        return []
    paths = [path.resolve() for path in paths]
    site = Path(os.path.commonpath(paths)).as_uri()
    files = list(dict.fromkeys(file for path in paths for file in list_documents(path)))
    add_site(store, site)
    _load(store, ((site, found) for found in read_documents(files)), reader, workers, len(files))
    present = {file.as_uri() for file in files}
    with transaction(store):
        for path in filter(Path.is_dir, paths):
            delete_pages_under(store, site, f"{path.as_uri()}/", present)
    return [site]


def _load(
    store: Store,
    downloads: Iterable[tuple[str, Download]],
    reader: Reader,
    workers: Workers,
    total: int | None,
) -> list[str]:
    sites: set[str] = set()
    screened = ((site, reader.screened(download)) for site, download in downloads)
    with progress("Reading pages", total) as advance:
        for rows in workers.map(reader.rows, _shards(screened)):
            with transaction(store):
                for site in {row.site for row in rows} - sites:
                    add_site(store, site)
                    sites.add(site)
                write_unless_lost(store, rows)
            advance(len(rows))
    return sorted(sites)


def _shards(items: Iterable[tuple[str, Download]]) -> Iterator[list[tuple[str, Download]]]:
    shard, size = [], 0
    for item in items:
        shard.append(item)
        size += len(item[1].body)
        if size >= _SHARD_BYTES or len(shard) == _SHARD_PAGES:
            yield shard
            shard, size = [], 0
    if shard:
        yield shard
