"""Reading folders and WARC files into a store."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, groupby
from pathlib import Path

from bitext.progress import progress
from bitext.store.database import Store, transaction
from bitext.store.pages import PageRow, delete_pages_under, move_pages, write_rows
from bitext.store.sites import add_site, read_sites
from bitext.workers import Workers
from miner.permissions import RESERVED
from miner.sources.download import Download, Reader
from miner.sources.folder import list_documents, read_documents
from miner.sources.warc import is_warc, read_warc
from miner.urls import site_of

_REFUSALS = "robots tag", RESERVED
_SAYS_SOMETHING = re.compile(rb"train|license|tdm-reservation", re.IGNORECASE)
_SHARD_BYTES = 2**22
_SHARD_PAGES = 500
_TERMS = "/robots.txt", "/.well-known/tdmrep.json"


def load_warcs(store: Store, paths: Sequence[Path], reader: Reader, workers: Workers) -> list[str]:
    """Sort the archives' pages into sites, and give their names."""

    terms: dict[str, bytes] = {}
    outdated = True

    def downloads() -> Iterator[tuple[str, Download]]:
        nonlocal outdated
        outdated, hosts, settled = False, set(), bool(terms)
        for download in chain.from_iterable(map(read_warc, paths)):
            host = "/".join(download.url.split("/", 3)[:3])
            if download.url.endswith(_TERMS):
                telling = _SAYS_SOMETHING.search(download.body)
                if telling and not settled and terms.get(download.url) != download.body:
                    terms[download.url] = download.body
                    outdated = outdated or host in hosts
            elif site := site_of(download.url):
                hosts.add(host)
                robots, tdmrep = (terms.get(host + ending, b"") for ending in _TERMS)
                yield site, download._replace(terms=(robots, tdmrep))

    sites = _load(store, downloads(), reader, workers, None)
    # A host's terms also hold for the pages that were archived before them.
    return _load(store, downloads(), reader, workers, None) if outdated else sites


def load_files(store: Store, paths: Sequence[Path], reader: Reader, workers: Workers) -> list[str]:
    """Read folders and documents as one site, since each language may have a folder of its own."""
    if not paths:
        return []
    paths = [path.resolve() for path in paths]
    site = _folder_site(store, Path(os.path.commonpath(paths)).as_uri())
    files = list(
        dict.fromkeys(file for path in paths for file in list_documents(path) if not is_warc(file))
    )
    _load(store, ((site, found) for found in read_documents(files)), reader, workers, len(files))
    present = {file.as_uri() for file in files}
    with transaction(store):
        for path in filter(Path.is_dir, paths):
            delete_pages_under(store, site, f"{path.as_uri()}/", present)
    return [site]


def _folder_site(store: Store, address: str) -> str:
    """A file belongs to one site, so folders that lie one inside the other are the same site."""
    names = [site.name for site in read_sites(store) if site.name.startswith("file:")]
    site = next((name for name in names if _holds(name, address)), address)
    with transaction(store):
        add_site(store, site)
        for inner in names:
            if inner != site and _holds(site, inner):
                move_pages(store, inner, site)
                store.execute("DELETE FROM sites WHERE name = ?", [inner])
    return site


def _holds(outer: str, inner: str) -> bool:
    return f"{inner}/".startswith(f"{outer.removesuffix('/')}/")


def _is_failed_capture(row: PageRow) -> bool:
    """Such a record does not replace a good one of the same address, but a refusal does."""
    return (
        bool(row.skipped)
        and not row.url.startswith("file:")
        and not row.skipped.startswith(_REFUSALS)
    )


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
                for failed, run in groupby(rows, _is_failed_capture):
                    write_rows(store, run, replace=not failed)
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
