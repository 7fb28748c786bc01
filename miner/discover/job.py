"""The part of discovery that needs the network: searching, following outward links, probing."""

import asyncio
from collections import deque
from collections.abc import AsyncIterator
from dataclasses import asdict, dataclass, field
from typing import Any

from miner.crawl.answers import Download
from miner.crawl.options import CrawlOptions
from miner.discover.candidates import Candidate
from miner.urls import site_of

_SITES_AT_ONCE = 64


@dataclass(frozen=True)
class DiscoverJob:
    languages: tuple[str, ...]
    options: CrawlOptions
    urls: list[str] = field(default_factory=list)  # named by the user
    leads: list[str] = field(default_factory=list)  # found elsewhere, so they must be public
    seeds: list[str] = field(default_factory=list)
    hops: int = 1
    max_found: int = 1_000  # sites reached by outward links
    searxng: str | None = None
    terms: str = ""

    @property
    def named_urls(self) -> list[str]:
        return [*self.urls, *self.seeds, *filter(None, [self.searxng])]

    async def run(self, download: Download) -> AsyncIterator[dict[str, Any]]:
        """Yield each candidate's fields, of rejected ones too."""
        from miner.crawl.fetcher import Fetcher
        from miner.discover.probe import Probe
        from miner.discover.searxng import search

        if self.searxng:
            fetcher = Fetcher(download, self.options.delay)
            for candidate in await search(fetcher, self.searxng, self.languages, self.terms):
                yield asdict(candidate)
        waiting = deque((url, self.hops) for url in self.seeds)
        waiting += ((url, 0) for url in (*self.urls, *self.leads))
        known = {site_of(url) for url, _ in waiting}
        room = self.max_found
        active: dict[asyncio.Task[Candidate], tuple[Probe, str, int]] = {}
        while waiting or active:
            busy = {site_of(url) for _, url, _ in active.values()}
            while waiting and len(active) < _SITES_AT_ONCE and site_of(waiting[0][0]) not in busy:
                url, hops = waiting.popleft()
                busy.add(site_of(url))
                probe = Probe(download, self.languages, self.options)
                active[asyncio.create_task(probe.run(url))] = probe, url, hops
            done, _ = await asyncio.wait(active, return_when="FIRST_COMPLETED")
            for task in done:
                probe, url, hops = active.pop(task)
                candidate = _outcome(task, url)
                # Past the seeds, only bilingual sites are worth following: they link to their like.
                if hops and (candidate.score or url in self.seeds):
                    new = [site for site in probe.outward if site not in known][:room]
                    room -= len(new)
                    known.update(new)
                    waiting += ((probe.outward[site], hops - 1) for site in new)
                yield asdict(candidate)


def _outcome(task: asyncio.Task[Candidate], url: str) -> Candidate:
    """One site that fails never stops the others."""
    if error := task.exception():
        return Candidate(url, site_of(url), 0.0, 0, "probe", f"the probe failed: {error!r}")
    return task.result()
