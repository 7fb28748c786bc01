"""Telling with a few requests whether a site is bilingual."""

from collections import Counter
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from zlib import crc32

from bitext.languages import base
from bitext.records import Link, Page
from miner.crawl.addresses import canonical, may_be_text, origin_of
from miner.crawl.answers import Answer, Download, FetchError, StopSite
from miner.crawl.client import UNREACHABLE
from miner.crawl.fetcher import Fetcher
from miner.crawl.options import CrawlOptions
from miner.crawl.reading import NEEDS_JAVASCRIPT, needs_javascript, read_answer
from miner.crawl.sitemaps import read_sitemap
from miner.crawl.variants import HEADER, headers_for
from miner.discover.candidates import Candidate, second_largest
from miner.discover.evidence import Sighting, judge, wanted_language
from miner.extract.page import Unreadable
from miner.markers import language_of_link, languages_in_url, neutral_address
from miner.permissions import may_follow
from miner.urls import resolve, site_of

MOST_REQUESTS = 10  # robots.txt and redirects count too

_ENOUGH_TRANSLATIONS = 2
_MOST_LEADS = 2_000
_MOST_SITEMAPS = 2
_MOST_BROKEN_CLAIMS = 2


class Probe:
    """Spends its requests on the most telling addresses first: twins in a language not yet seen."""

    def __init__(self, download: Download, languages: tuple[str, ...], options: CrawlOptions):
        self._download, self._languages, self._options = download, languages, options
        self._fetcher = Fetcher(self._counted, options.delay, tries=1)
        self._requests = 0
        self._site = ""
        self._sightings: list[Sighting] = []
        self._leads: dict[str, tuple[str, str]] = {}  # the language that each claims, and its stem
        self._tried: set[str] = set()
        self._broken_claims = 0
        self.outward: dict[str, str] = {}  # the home page of each site that this one links to

    async def _counted(self, url: str, headers: Mapping[str, str]) -> Answer:
        if self._requests == MOST_REQUESTS:
            raise StopSite("too many redirects")
        self._requests += 1
        return await self._download(url, headers)

    async def run(self, url: str) -> Candidate:
        try:
            url, home = await self._open(url)
        except (FetchError, StopSite, Unreadable) as error:
            return Candidate(url, site_of(url), 0.0, 0, "probe", str(error))
        with suppress(StopSite):
            await self._explore(home)
        verdict = judge(self._sightings)
        evidence = verdict.evidence
        if not verdict.score and needs_javascript(home):
            evidence = NEEDS_JAVASCRIPT
        elif evidence.startswith("only one") and self._broken_claims:
            evidence = "links to the other language lead nowhere"
        counts = Counter(claim for claim, _ in self._leads.values() if claim in self._languages)
        unmarked = sum(not claim for claim, _ in self._leads.values())
        pages = max(second_largest([*counts.values(), unmarked]), 1) if verdict.score else 0
        return Candidate(url, self._site, verdict.score, pages, "probe", evidence)

    async def _open(self, url: str) -> tuple[str, Page]:
        """The start address that works, and its page."""
        try:
            answer = await self._fetcher.get(url, lambda *_: True)
        except FetchError as error:
            if error.reason != UNREACHABLE or not url.startswith("https://"):
                raise
            return await self._open(url.replace("https", "http", 1))
        self._site = site_of(answer.url)
        self._tried.add(url)
        return url if site_of(url) == self._site else answer.url, await self._take(answer)

    async def _explore(self, home: Page) -> None:
        fallbacks = [self._read_sitemaps, self._negotiate, self._guess]
        while (verdict := judge(self._sightings)).translations < _ENOUGH_TRANSLATIONS:
            rank, url = min(map(self._rank, self._leads.keys() - self._tried), default=(9, ""))
            # Plain links take turns with the other ways of finding a second language.
            if not verdict.score and rank >= 2 and fallbacks and (not url or self._requests % 2):
                with suppress(FetchError, Unreadable):
                    await fallbacks.pop(0)(home)
            elif url:
                await self._visit(url)
            else:
                return

    def _rank(self, url: str) -> tuple[float, str]:
        claim, stem = self._leads[url]
        seen = {one.language for one in self._sightings} - {""}
        twins = {one.language for one in self._sightings if one.stem == stem or url in one.twins}
        is_twin = bool(twins - {""}) and claim not in twins - {""}
        if claim and claim not in self._languages:
            rank = 4
        elif claim in self._languages and self._broken_claims < _MOST_BROKEN_CLAIMS:
            rank = 0 if is_twin else 1 if claim not in seen else 3
        else:
            rank = 1 if is_twin and len(seen) > 1 else 3 if claim else 2
        return rank + crc32(url.encode()) / 2**32, url

    async def _visit(self, url: str) -> None:
        self._tried.add(url)
        claim = self._leads[url][0]
        try:
            answer = await self._fetcher.get(url, lambda target, _: site_of(target) == site_of(url))
            is_new = answer.url == url or answer.url not in self._tried
            page = await self._take(answer, url)
            if (
                claim
                and answer.cookies
                and wanted_language(page.language, self._languages) != claim
            ):
                known = self._sightings[0].url
                await self._take(
                    await self._fetcher.get(known, lambda *_: False, {}, answer.cookies)
                )
            self._broken_claims += bool(claim) and not is_new and not answer.cookies
        except (FetchError, Unreadable):
            self._broken_claims += bool(claim)

    async def _take(self, answer: Answer, asked: str = "") -> Page:
        self._tried.add(answer.url)
        page = read_answer(answer, await self._fetcher.terms(answer.url), self._options.identifier)
        if site_of(page.url) != self._site and not any(
            link.hreflang and site_of(link.url) == self._site for link in page.links
        ):
            raise Unreadable("does not link back")
        sighting = Sighting.of(page, self._languages)
        # The link that proposed this page may have led here through a redirect.
        originals = {one.url for one in self._sightings if asked in one.twins}
        self._sightings.append(replace(sighting, twins=sighting.twins | originals))
        if may_follow(page, answer.headers):
            for link in page.links:
                self._add_lead(link)
        return page

    def _add_lead(self, link: Link) -> None:
        url = canonical(link.url)
        if not url or not may_be_text(url) or self._leads.get(url, ("", ""))[0]:
            return
        named = language_of_link(link, self._languages)
        is_own = site_of(origin_of(url)) == self._site
        if not is_own:
            self.outward.setdefault(site_of(url), f"{origin_of(url)}/")
        if is_own or (link.hreflang and wanted_language(named, self._languages)):
            claims = [named] * bool(named) + languages_in_url(url)
            wanted = (wanted_language(claim, self._languages) for claim in claims)
            claim = next(filter(None, wanted), claims[0] if claims else "")
            if claim in self._languages or len(self._leads) < _MOST_LEADS:
                self._leads[url] = claim, neutral_address(url, self._languages, initials=True)

    async def _read_sitemaps(self, home: Page) -> None:
        named = (await self._fetcher.terms(home.url)).sitemaps or ["/sitemap.xml"]
        waiting = [canonical(resolve(home.url, url)) for url in named]
        for _ in range(_MOST_SITEMAPS):
            own = [url for url in waiting if url and site_of(url) == self._site]
            if not own:
                return
            answer = await self._fetcher.get(own[0], lambda url, _: site_of(url) == self._site)
            listings = list(islice(read_sitemap(answer.url, answer.body), 10 * _MOST_LEADS))
            waiting = [canonical(listing.url) for listing in listings if listing.is_sitemap]
            for listing in listings:
                for link in () if listing.is_sitemap else (*listing.alternates, Link(listing.url)):
                    self._add_lead(link)

    def _missing(self) -> str:
        seen = {sighting.language for sighting in self._sightings}
        return next((language for language in self._languages if language not in seen), "")

    async def _negotiate(self, home: Page) -> None:
        url = next((one.url for one in self._sightings if one.language), home.url)
        headers = headers_for(HEADER + self._missing())
        await self._take(
            await self._fetcher.get(url, lambda u, _: site_of(u) == self._site, headers)
        )

    async def _guess(self, home: Page) -> None:
        url = f"{origin_of(home.url)}/{base(self._missing())}/"
        if url not in self._tried and not any(claim for claim, _ in self._leads.values()):
            await self._take(await self._fetcher.get(url, lambda u, _: site_of(u) == self._site))
