"""From links, sitemaps and naming rules to entries of the frontier."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from bitext.languages import base, language_of_tag
from bitext.records import Link, Page
from bitext.store.frontier import Entry, Frontier, Rank
from miner.crawl.addresses import canonical, is_runaway, may_be_text, origin_of, path_of
from miner.crawl.memory import Memory
from miner.crawl.options import CrawlOptions
from miner.crawl.scope import Scope
from miner.crawl.sitelist import SiteSpec
from miner.crawl.sitemaps import Listing
from miner.crawl.steering import Steering
from miner.markers import language_of_label, language_of_link, languages_in_url
from miner.urls import resolve, site_of

START, SITEMAP, GUESS, SISTER = "start", "sitemap", "guess", "sister"
MOST_ADDRESSES = 1_000_000

_MOST_SITEMAPS = 500
_MOST_SISTERS = 10
_TRIES_PER_SISTER = 3
_LINKS_REMEMBERED = 4_000


def alternates_of(entry: Entry) -> tuple[Link, ...]:
    pairs = (line.partition(" ") for line in entry.alternates.splitlines())
    return tuple(Link(url, "", hreflang) for hreflang, _, url in pairs)


class LinkQueue:
    """Decides which addresses a site's frontier gets, and with what rank."""

    def __init__(
        self,
        site: SiteSpec,
        languages: Sequence[str],
        options: CrawlOptions,
        frontier: Frontier,
        memory: Memory,
    ) -> None:
        self._site = site
        self._languages = tuple(languages)
        self._max_depth = options.max_depth
        self._frontier = frontier
        self._memory = memory
        self.scope = Scope(site, languages, memory.roots)
        self.steering = Steering(languages, memory.tally, frontier)
        # Menus repeat on every page. This only saves work: it never changes what is queued.
        self._recent: dict[tuple[str, str, str], str] = {}

    def add(self, entries: Iterable[Entry]) -> None:
        if self._memory.addresses < MOST_ADDRESSES:
            self._memory.addresses += self._frontier.add(entries)

    def canonical(self, url: str) -> str:
        return canonical(url, self._memory.traps.session_parameters)

    def start(self, urls: Iterable[str]) -> None:
        for url in urls:
            entry = self.steering.entry(url, 0)._replace(role=START, rank=Rank.START, doubt="")
            self.add([entry, *self._guesses(self._renamed(url), 0)])

    def _renamed(self, url: str) -> Iterator[str]:
        """A start address with its language folder swapped, in case no link leads to its twins."""
        folders = path_of(url).split("/")
        for index, folder in enumerate(folders):
            if re.fullmatch(r"[a-z]{2}([-_]\w+)?", folder) and (named := language_of_tag(folder)):
                for other in self._languages:
                    if other != self.steering.wanted(named):
                        path = "/".join([*folders[:index], base(other), *folders[index + 1 :]])
                        yield origin_of(url) + path

    def guess_folders(self) -> None:
        """Try `/fr/` below the start addresses if French has not turned up, since no link may."""
        self._memory.guessed = True
        missing = [code for code in self._languages if code not in self._memory.tally.found]
        folders = [
            url for url in self._site.urls if url.endswith("/") and not languages_in_url(url)
        ]
        self.add(self._guesses((f"{url}{base(code)}/" for url in folders for code in missing), 1))

    def _guesses(self, urls: Iterable[str], depth: int) -> Iterator[Entry]:
        for url in map(self.canonical, urls):
            if url and self.scope.holds(url, as_twin=True):
                entry = self.steering.entry(url, depth)
                yield entry._replace(role=GUESS, rank=Rank.TWIN, doubt="")

    def meet_host(self, origin: str, sitemaps: Sequence[str]) -> None:
        self._memory.hosts.append(origin)
        named = [resolve(f"{origin}/", url) for url in sitemaps] or [f"{origin}/sitemap.xml"]
        self.add_listings(Listing(url, is_sitemap=True) for url in named)

    def add_listings(self, listings: Iterable[Listing]) -> None:
        remaining = iter(listings)
        while batch := list(islice(remaining, 1_000)):
            alternates = []
            for listing in batch:
                url = self.canonical(listing.url)
                if url and listing.is_sitemap:
                    self._add_sitemap(url)
                elif url and self.scope.holds(url):
                    self.add(self._entries([Link(url)], 1))
                    lines = (f"{link.hreflang} {link.url}" for link in listing.alternates)
                    alternates += [(url, "\n".join(lines))] * bool(listing.alternates)
            self._frontier.set_alternates(alternates)

    def _add_sitemap(self, url: str) -> None:
        if self.scope.is_own(url) and self._memory.sitemaps < _MOST_SITEMAPS:
            self._memory.sitemaps += self._frontier.add([Entry(url, "", SITEMAP, Rank.SITEMAP)])

    def follow(self, entry: Entry, page: Page, doubt: str) -> None:
        """Queue a page's links, with the doubt that the page casts on them."""
        if entry.role == START:
            self._widen(entry, page)
        if len(self._recent) > _LINKS_REMEMBERED:
            self._recent.clear()
        links = []
        for link in page.links:
            key = link.url, link.hreflang, language_of_label(link.label, self._languages)
            if self._recent.get(key) not in ("", doubt):
                links.append(link)
                if entry.depth < self._max_depth and len(self._recent) <= _LINKS_REMEMBERED:
                    self._recent[key] = doubt
        self.add(self._entries(links, entry.depth + 1, doubt))
        if self._site.rule and not doubt:
            self.add(self._guesses(self._by_rule(page), entry.depth))

    def _by_rule(self, page: Page) -> Iterator[str]:
        parts = dict(zip(self._languages, self._site.rule, strict=False))
        own = parts.get(self.steering.wanted(page.language))
        if own and own in page.url:
            for other in parts.values():
                yield other.join(page.url.rsplit(own, 1))

    def _widen(self, start: Entry, page: Page) -> None:
        """A start page's twins may live under translated folders, or on other hosts."""
        for link in page.links:
            url = self.canonical(link.url)
            is_twin = self.steering.wanted(language_of_link(link, self._languages))
            if url and is_twin and self.scope.is_own(url) and self.scope.widen(url, start.url):
                self.forget_links()

    def forget_links(self) -> None:
        """Call this when the scope has changed."""
        self._recent.clear()

    def _entries(self, links: Iterable[Link], depth: int, doubt: str = "") -> Iterator[Entry]:
        for link in links:
            url = self.canonical(link.url)
            if not url or not may_be_text(url) or is_runaway(url):
                continue
            language = language_of_link(link, self._languages)
            wanted = self.steering.wanted(language)
            if self.scope.holds(url, as_twin=bool(wanted)):
                # A twin is as deep as its original, so that no limit on depth can part them.
                if depth <= self._max_depth + bool(wanted):
                    yield self.steering.entry(url, depth, language, doubt)
                elif not self._frontier.find(url):
                    self._memory.too_deep = True
            elif wanted and link.hreflang and self._may_try_sister(url):
                yield Entry(url, "", SISTER, Rank.START, depth, wanted, "", self.steering.stem(url))

    def _may_try_sister(self, url: str) -> bool:
        tries, domain = self._memory.sister_tries, site_of(url)
        if self.scope.is_own(url) or self.scope.excludes(url) or self._frontier.find(url):
            return False
        if tries.get(domain, 0) >= _TRIES_PER_SISTER or len({*tries, domain}) > _MOST_SISTERS:
            return False
        tries[domain] = tries.get(domain, 0) + 1
        return True
