"""Storing what a request gave, together with all that the crawl learns from it."""

from collections.abc import Callable
from dataclasses import replace

from bitext.records import Page, content_id
from bitext.store import pages, sites
from bitext.store.database import transaction
from bitext.store.frontier import Entry, Frontier, State
from miner.crawl.answers import Answer, FetchError
from miner.crawl.links import GUESS, SISTER, SITEMAP, START, LinkQueue, alternates_of
from miner.crawl.memory import Memory
from miner.crawl.reading import NEEDS_JAVASCRIPT, needs_javascript, read_answer
from miner.crawl.shared import Run
from miner.crawl.sitelist import SiteSpec
from miner.crawl.sitemaps import read_sitemap
from miner.crawl.traps import REPEAT, fingerprint_of
from miner.crawl.variants import language_of_variant
from miner.extract.page import Unreadable
from miner.markers import names_language
from miner.permissions import HostTerms, may_follow, refusal
from miner.urls import resolve, site_of

_NOFOLLOW = "nofollow"  # in a stored page's meta, since its headers are not kept


class Recorder:
    def __init__(
        self, run: Run, site: SiteSpec, frontier: Frontier, memory: Memory, links: LinkQueue
    ) -> None:
        self._run, self._site = run, site
        self._frontier, self._memory, self._links = frontier, memory, links

    def record(
        self, entry: Entry, outcome: Answer | FetchError, terms: HostTerms, save: Callable[[], None]
    ) -> None:
        """Store an outcome, and `save` the crawl's memory in the same transaction."""
        # Parsing comes first, so that other writers do not wait for it.
        read = self._read(entry, outcome, terms)
        with transaction(self._run.store):
            self._memory.tries += 1
            if isinstance(outcome, FetchError):
                self.skip(entry, outcome.reason, State.FAILED if outcome.passing else State.DONE)
            elif outcome.status >= 500 or outcome.status in (408, 429):
                self.skip(entry, f"HTTP {outcome.status}", State.FAILED)
            elif entry.role == SITEMAP:
                if outcome.status == 200:
                    self._links.add_listings(read_sitemap(outcome.url, outcome.body))
                self._frontier.close(entry, State.DONE)
            else:
                self._record_answer(entry, outcome, read, terms)
            save()

    def _read(self, entry: Entry, outcome: Answer | FetchError, terms: HostTerms) -> Page | str:
        """The page, or the reason why there is none."""
        if isinstance(outcome, FetchError) or entry.role == SITEMAP:
            return ""
        if outcome.status == 304:
            page_id = content_id(entry.url, entry.variant)
            return pages.read_page(self._run.store, page_id) or "HTTP 304"
        try:
            page = read_answer(outcome, terms, self._run.options.identifier, alternates_of(entry))
        except Unreadable as error:
            return str(error)
        if not may_follow(page, outcome.headers):
            page = replace(page, meta={**page.meta, _NOFOLLOW: "yes"})
        return replace(page, variant=entry.variant) if entry.variant else page

    def skip(self, entry: Entry, reason: str, state: State = State.DONE) -> None:
        """Close an address that gave no page. Only a lasting answer takes a stored page's place."""
        store = self._run.store
        stored = pages.read_page(store, content_id(entry.url, entry.variant))
        if stored and state != State.DONE:
            self._frontier.close(entry, state)
            return
        self._frontier.close(entry._replace(etag="", modified=""), state)
        if entry.role == START:
            self._memory.problem = f"{entry.url}: {reason}"
        if stored or not (entry.variant or entry.role in (GUESS, SITEMAP, SISTER)):
            row = pages.skipped_row(self._site.name, entry.url, reason, entry.variant)
            pages.write_rows(store, [row])

    def _record_answer(
        self, entry: Entry, answer: Answer, read: Page | str, terms: HostTerms
    ) -> None:
        moved = answer.url != entry.url
        target = self._frontier.find(answer.url) if moved else None
        is_fetched = target is not None and target[1] == State.DONE
        if answer.cookies and not entry.doubt and not entry.variant:
            self._try_cookies(entry, answer, read if is_fetched else "")
        if answer.is_redirect:
            self._record_redirect(entry, answer)
        elif entry.role == SISTER and not (isinstance(read, Page) and self._adopt(read)):
            self.skip(entry, "does not link back")
        elif moved and (is_fetched or entry.variant or self._is_switch(entry, answer)):
            # What a cookie or header brought about is not what the address gives by itself.
            self.skip(entry._replace(role=""), "redirects")
            if self._links.scope.holds(answer.url, as_twin=True):
                self._links.add([self._links.steering.entry(answer.url, entry.depth)])
        else:
            entry = self._move(entry, answer.url) if moved else entry
            if isinstance(read, str):
                self.skip(entry, read)
                if answer.status in (404, 410):
                    self._links.steering.observe_missing(entry)
            elif not entry.variant or self._is_new_version(entry, read):
                self._record_page(entry, answer, read, terms)

    def _try_cookies(self, entry: Entry, answer: Answer, again: Page | str) -> None:
        """A link is a switch if it names a language, or shows a known page `again` in a new one."""
        claim = entry.claim
        if not claim and isinstance(again, Page):
            known = pages.read_page(self._run.store, again.id)
            if known and known.language != again.language:
                claim = self._links.steering.wanted(again.language)
        if claim:
            switch, redirects = entry._replace(claim=claim), answer.url != entry.url
            self._links.add(self._memory.variants.after_switch(switch, redirects=redirects))

    def _is_switch(self, entry: Entry, answer: Answer) -> bool:
        is_marked = names_language(answer.url, entry.claim)
        return bool(answer.cookies and entry.claim and entry.role != START and not is_marked)

    def _record_redirect(self, entry: Entry, answer: Answer) -> None:
        target = self._links.canonical(resolve(answer.url, answer.headers["location"]))
        known = self._frontier.find(target, entry.variant)
        if target and (known or self._links.scope.holds(target)):
            self.skip(entry._replace(role=entry.role.replace(START, "")), "redirects")
            return
        self.skip(entry, "redirects out of scope")
        if entry.role == START and target:
            self._memory.problem = f"{entry.url} redirects to {target}; name that to crawl it"

    def _move(self, entry: Entry, url: str) -> Entry:
        """Close an address that redirects, and give the entry of the one where it led."""
        self.skip(entry._replace(role=entry.role.replace(START, "")), "redirects")
        if entry.role == START:
            self._links.scope.widen(url, entry.url)
            self._links.start([url])
        moved = self._links.steering.entry(url, entry.depth)
        moved = moved._replace(role=entry.role, doubt=entry.doubt, claim=entry.claim or moved.claim)
        self._frontier.add([moved])
        return moved

    def _is_new_version(self, entry: Entry, page: Page) -> bool:
        """Whether a variant brought a page in its language that a plain request does not."""
        steering, variants = self._links.steering, self._memory.variants
        plain = pages.read_page(self._run.store, content_id(entry.url, ""))
        language = language_of_variant(entry.variant)
        hit = steering.wanted(page.language) == language
        differs = plain is None or steering.wanted(plain.language) != language
        if variants.observe(entry.variant, hit=hit and differs):
            for earlier in self._frontier.fetched():
                if not earlier.variant and not earlier.claim:
                    self._links.add(variants.versions(earlier, [language]))
        same = plain is not None and (plain.blocks == page.blocks or not differs)
        if entry.variant in variants.active and not same:
            return True
        self.skip(entry, "the same in every language")
        return False

    def _record_page(self, entry: Entry, answer: Answer, page: Page, terms: HostTerms) -> None:
        reason = refusal(page, answer.headers, terms, self._run.options.research)
        if reason or needs_javascript(page):
            self.skip(entry, reason or NEEDS_JAVASCRIPT)
            self._follow(entry, page, self._links.steering.doubt_cast_by(page))
            return
        if entry.role == START:
            self._memory.problem = ""
        if answer.status != 304:
            pages.write_rows(self._run.store, [pages.page_row(self._site.name, page)])
            etag, modified = (_validator(answer, name) for name in ("etag", "last-modified"))
            entry = entry._replace(etag=etag, modified=modified)
            if self._run.archive:
                self._run.archive.add(answer, entry.variant)
        self._learn(entry, page, varies="language" in answer.headers.get("vary", "").lower())

    def _learn(self, entry: Entry, page: Page, *, varies: bool = False) -> None:
        memory, steering = self._memory, self._links.steering
        fingerprint = fingerprint_of(page)
        same_as = self._frontier.address_with_text(fingerprint)
        memory.pages += 1
        steering.observe(entry, page)
        self._frontier.close(entry, State.DONE, fingerprint)
        known = memory.addresses
        self._follow(entry, page, REPEAT if same_as else steering.doubt_cast_by(page))
        memory.traps.observe(entry.url, entry.doubt, same_as, leads_on=memory.addresses > known)
        if not entry.variant and (not entry.claim or entry.role == START):
            own = steering.wanted(page.language)
            others = [language for language in self._run.languages if language != own]
            language = own or page.language
            self._links.add(memory.variants.after_page(entry, language, others, varies=varies))

    def _follow(self, entry: Entry, page: Page, doubt: str) -> None:
        if _NOFOLLOW not in page.meta:
            self._links.follow(entry, page, "" if entry.role == START else doubt)

    def replay(self) -> None:
        """Learn from the stored pages again, with no request, as the settings have changed."""
        steering = self._links.steering
        fetched = sorted(self._frontier.fetched(), key=lambda entry: entry.role != START)
        for entry in fetched:
            self._frontier.close(entry, State.DONE)
        for entry in fetched:
            if page := pages.read_page(self._run.store, content_id(entry.url, entry.variant)):
                now = steering.entry(entry.url, entry.depth)
                self._learn(entry._replace(claim=now.claim, doubt=now.doubt, stem=now.stem), page)

    def _adopt(self, page: Page) -> bool:
        """Take in another domain if its page links back to ours by hreflang."""
        scope, sister = self._links.scope, site_of(page.url)
        if scope.is_own(page.url):
            return True
        targets = (self._links.canonical(link.url) for link in page.links if link.hreflang)
        if not any(url and scope.is_own(url) for url in targets):
            return False
        scope.add_sister(page.url, self._site.urls[0])
        self._links.forget_links()
        if Frontier(self._run.store, sister).read_memory() or sister in self._run.sites:
            self._take_over(sister)
        return True

    def _take_over(self, sister: str) -> None:
        """A page belongs to one site, so a sister that was named too becomes a part of this one."""
        theirs = Frontier(self._run.store, sister)
        memory = Memory.load(theirs)
        if memory.part_of:
            return
        self._memory.pages += memory.pages
        self._frontier.absorb(sister)
        named = self._run.sites.get(sister)
        for root in (*memory.roots, *(named.urls if named else ())):
            self._links.scope.add_root(root)
        self._links.start(named.urls if named else ())
        self._run.taken_over.add(sister)
        sites.add_site(self._run.store, sister)
        sites.set_note(self._run.store, sister, f"crawled as a part of {self._site.name}")
        Memory(part_of=self._site.name).save(theirs)


def _validator(answer: Answer, name: str) -> str:
    value = answer.headers.get(name, "")
    return value if value.isascii() and value.isprintable() and len(value) < 200 else ""
