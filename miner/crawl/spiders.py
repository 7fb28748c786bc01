"""The Scrapy spiders. Each runs a job, whose events are its items."""

from collections.abc import AsyncIterator, Callable, Mapping
from dataclasses import fields
from pathlib import Path
from typing import Any, Protocol

from scrapy import Request, Spider

from bitext.errors import TwinmineError
from bitext.languages import parse_languages
from miner.crawl.answers import Answer, Download
from miner.crawl.client import Client
from miner.crawl.job import CrawlJob, Event
from miner.crawl.options import CrawlOptions
from miner.crawl.sitelist import SiteSpec, merge_sites, read_site_list, site_at
from miner.discover.job import DiscoverJob


class Job(Protocol):
    @property
    def options(self) -> CrawlOptions: ...

    @property
    def named_urls(self) -> list[str]: ...

    def run(self, download: Download) -> AsyncIterator[Event]: ...


class JobSpider(Spider):
    job: Job
    client: Client

    async def start(self) -> AsyncIterator[Event]:
        try:
            self.client = Client(self.job.named_urls, self.job.options)
            try:
                # With no middleware to pass, the engine would only add a fifth to a page's cost.
                download = self._download if self._has_middleware() else self.client.download
                async for event in self.job.run(download):
                    yield event
            finally:
                await self.client.close()
        except TwinmineError as error:
            self.logger.error("%s", error)
            yield {"error": str(error)}

    def _has_middleware(self) -> bool:
        return any(order is not None for order in self.settings["DOWNLOADER_MIDDLEWARES"].values())

    async def _download(self, url: str, headers: Mapping[str, str]) -> Answer:
        request = Request(url, headers=headers, meta={"verbatim_url": True})
        response = await self.crawler.engine.download_async(request)
        received = {
            name.decode().lower(): b"\n".join(values).decode(errors="replace")
            for name, values in response.headers.items()
        }
        return Answer(url, response.status, received, response.body)


def _sites(argument: str) -> list[SiteSpec]:
    if Path(argument).is_file():
        return read_site_list(argument)
    return merge_sites(map(site_at, argument.split()))


def _options(arguments: Mapping[str, str]) -> CrawlOptions:
    """Options from `-a NAME=VALUE`, each read as the type of its default."""
    readers: dict[object, Callable[[str], Any]] = {
        int: int,
        float: float,
        tuple[str, ...]: lambda text: tuple(text.split()),
        bool: lambda text: text.lower() in ("1", "true", "yes"),
    }
    kinds = {field.name: field.type for field in fields(CrawlOptions)}
    values = {name: readers.get(kinds.get(name), str)(text) for name, text in arguments.items()}
    return CrawlOptions(**values)


class SitesSpider(JobSpider):
    """`scrapy crawl sites -a sites=URL -a langs=en,fr -a store=corpus.db [-a delay=2 ...]`"""

    name = "sites"

    def __init__(self, sites: str, langs: str, store: str, **options: str) -> None:
        super().__init__()
        self.job = CrawlJob(store, _sites(sites), parse_languages(langs), _options(options))


class ProbeSpider(JobSpider):
    """`scrapy crawl probe -a sites=domains.txt -a langs=en,fr -o candidates.jsonl`"""

    name = "probe"

    def __init__(self, sites: str, langs: str, **options: str) -> None:
        super().__init__()
        urls = [url for site in _sites(sites) for url in site.urls]
        self.job = DiscoverJob(parse_languages(langs), _options(options), urls)
