import asyncio
import os
import socket
from contextlib import ExitStack
from typing import NamedTuple
from urllib.parse import urlsplit

import pytest

from bitext.store.database import open_store
from bitext.store.pages import read_pages
from bitext.store.sites import read_sites
from miner.crawl import fetcher
from miner.crawl.client import Client
from miner.crawl.job import CrawlJob
from miner.crawl.options import CrawlOptions
from miner.crawl.sitelist import merge_sites, site_at
from tests.web import PROXY_VARIABLES, Server, home_environment, resolve_at_home


@pytest.fixture(autouse=True)
def at_home(monkeypatch, tmp_path_factory):
    """No name leads off this machine, in this process or in its children."""
    monkeypatch.setattr(socket, "getaddrinfo", resolve_at_home)
    monkeypatch.setattr(fetcher, "_FIRST_BACKOFF", 0.01)
    for name in PROXY_VARIABLES:
        monkeypatch.delenv(name, raising=False)
    environment = home_environment(tmp_path_factory.mktemp("home"), os.environ)
    monkeypatch.setenv("PYTHONPATH", environment["PYTHONPATH"])


@pytest.fixture
def serve():
    with ExitStack() as stack:
        yield lambda *arguments, **options: stack.enter_context(Server(*arguments, **options))


def run_here(job):
    """A job's events. It runs in this process, which saves starting one for each test."""

    async def run():
        client = Client(job.named_urls, job.options)
        try:
            return [event async for event in job.run(client.download)]
        finally:
            await client.close()

    return asyncio.run(run())


def target_of(url):
    return urlsplit(url)._replace(scheme="", netloc="").geturl()


class Crawled(NamedTuple):
    pages: list
    skipped: dict  # the reason, by path and query
    notes: dict
    finished: list

    @property
    def targets(self):
        return {target_of(page.url) for page in self.pages}

    @property
    def note(self):
        return " ".join(self.notes.values())


def stored(path, finished=()):
    with open_store(path) as store:
        rows = store.execute("SELECT url, skipped FROM pages WHERE skipped != ''")
        skipped = {target_of(url): reason for url, reason in rows}
        notes = {site.name: site.note for site in read_sites(store)}
        return Crawled(list(read_pages(store)), skipped, notes, list(finished))


@pytest.fixture
def store_path(tmp_path):
    return tmp_path / "corpus.db"


@pytest.fixture
def crawl(store_path):
    def run(*sites, langs="en,fr", **options):
        specs = merge_sites(site_at(site) if isinstance(site, str) else site for site in sites)
        settings = CrawlOptions(**{"delay": 0} | options)
        events = run_here(CrawlJob(str(store_path), specs, tuple(langs.split(",")), settings))
        result = stored(store_path, (event["finished"] for event in events if "finished" in event))
        assert "the crawl failed" not in result.note
        return result

    return run
