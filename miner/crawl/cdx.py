"""A site's addresses from a CDX server: PTMiner's file-name fetching, from a web archive."""

import asyncio
from collections.abc import AsyncIterator, Iterator
from contextlib import suppress
from typing import Any
from urllib.parse import urlencode

import orjson

from miner.crawl.answers import Download, FetchError, StopSite
from miner.crawl.fetcher import Fetcher
from miner.urls import resolve

_SECONDS_BETWEEN_CALLS = 1.0
_MOST_PAGES = 100


class CdxServer:
    """Speaks the API of pywb, which Common Crawl runs. All sites share its one pace."""

    def __init__(self, url: str, download: Download) -> None:
        self._url = url + ("&" if "?" in url else "?")
        self._fetcher = Fetcher(download, _SECONDS_BETWEEN_CALLS, tries=5)
        self._turn = asyncio.Lock()

    async def addresses(self, domain: str) -> AsyncIterator[list[str]]:
        """The captured addresses of a domain and its subdomains, a page of results at a time."""
        query = {"url": domain, "matchType": "domain", "output": "json"}
        counts = await self._ask(query | {"showNumPages": "true"})
        pages = str(counts[0].get("pages", "")) if counts else "0"
        for page in range(min(int(pages) if pages.isdecimal() else 1, _MOST_PAGES)):
            yield [
                resolve("", capture["url"])
                for capture in await self._ask(query | {"page": str(page)})
                if isinstance(capture.get("url"), str)
                and str(capture.get("status", "200")) in ("200", "-")
            ]

    async def _ask(self, query: dict[str, str]) -> list[dict[str, Any]]:
        try:
            async with self._turn:
                answer = await self._fetcher.request(self._url + urlencode(query), {})
        except StopSite as error:
            raise FetchError(str(error)) from error
        is_json = answer.body.lstrip().startswith(b"{")
        # No captures is a 404 that speaks JSON, and a page past the last is a 400.
        if (answer.status == 404 and is_json) or (answer.status == 400 and "page" in query):
            return []
        if answer.status != 200:
            raise FetchError(f"HTTP {answer.status}")
        if answer.body.strip() and not is_json:
            raise FetchError("its answer is not a JSON object a line")
        return list(_objects(answer.body))


def _objects(body: bytes) -> Iterator[dict[str, Any]]:
    for line in body.splitlines():
        with suppress(orjson.JSONDecodeError):
            if isinstance(value := orjson.loads(line), dict):
                yield value
