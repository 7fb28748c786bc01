"""PTMiner's anchor-text queries (Chen and Nie 2000), put to the user's own SearXNG."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import permutations
from urllib.parse import urlencode

import orjson
from babel import Locale, localedata

from bitext.errors import TwinmineError
from bitext.languages import base, language_name
from miner.crawl.addresses import canonical, origin_of
from miner.crawl.answers import FetchError, StopSite
from miner.crawl.fetcher import Fetcher
from miner.discover.candidates import Candidate, second_largest, start_urls
from miner.urls import resolve, site_of

_RESULT_PAGES = 5


def queries(languages: tuple[str, ...], terms: str = "") -> Iterator[tuple[str, str]]:
    """A page's language, and words with which it might offer a version in another."""
    for own, other in permutations(dict.fromkeys(map(base, languages)), 2):
        english = language_name(other)
        native = Locale.parse(other).language_name if localedata.exists(other) else None
        for anchor in dict.fromkeys((native or english, f"{english} version", f"in {english}")):
            yield own, f'"{anchor}" {terms}'.strip()


async def search(
    fetcher: Fetcher, instance: str, languages: tuple[str, ...], terms: str = ""
) -> list[Candidate]:
    """The sites of the results. Those found from both languages rank first, as in PTMiner."""
    hits: dict[str, Counter[str]] = defaultdict(Counter)
    origins: dict[str, set[str]] = defaultdict(set)
    anchors: dict[str, dict[str, None]] = defaultdict(dict)
    for language, query in queries(languages, terms):
        seen: set[str] = set()
        for number in range(1, _RESULT_PAGES + 1):
            urls = await _results(fetcher, instance, query, language, number) - seen
            if not urls:
                break
            seen |= urls
            for url in urls:
                hits[site_of(url)][language] += 1
                origins[site_of(url)].add(origin_of(url))
                anchors[site_of(url)][query] = None
    return [
        Candidate(
            start_urls(origins[site], languages),
            site,
            0.6 if len(counts) > 1 else 0.5,
            second_largest(counts.values()),
            "searxng",
            f"{counts.total()} results for {', '.join(anchors[site])}",
        )
        for site, counts in hits.items()
    ]


async def _results(
    fetcher: Fetcher, instance: str, query: str, language: str, number: int
) -> set[str]:
    parameters = urlencode({"q": query, "format": "json", "language": language, "pageno": number})
    url = f"{instance.rstrip('/').removesuffix('/search')}/search?{parameters}"
    try:
        answer = await fetcher.request(url, {"Accept": "application/json, text/html"})
    except (FetchError, StopSite) as error:
        raise TwinmineError(f"Cannot search with {instance}: {error}.") from error
    if answer.status == 403:
        raise TwinmineError(
            f"{instance} refuses to answer in JSON. Add `json` to `search.formats` in its settings."
        )
    if answer.status != 200:
        raise TwinmineError(f"Cannot search with {instance}: HTTP {answer.status}.")
    try:
        results = orjson.loads(answer.body)["results"]
        return {canonical(resolve("", result.get("url") or "")) for result in results} - {""}
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        raise TwinmineError(f"{instance} does not answer like SearXNG.") from error
