"""Polite requests to one site: one at a time, paced, and only where robots.txt allows."""

import asyncio
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from email.utils import mktime_tz, parsedate_tz

from miner.crawl.addresses import canonical, origin_of
from miner.crawl.answers import Answer, Download, FetchError, StopSite
from miner.permissions import NO_TERMS, HostTerms
from miner.urls import resolve, site_of

FORBIDDEN = "forbidden by robots.txt"
LONGEST_WAIT = 600  # seconds; a site that asks for more is left for a later run

_MOST_REDIRECTS = 10
_ROBOTS_REDIRECTS = 5
_ROBOTS_SECONDS = 12 * 3600
_FAILED_ROBOTS_SECONDS = 600
_FIRST_BACKOFF = 0.5
_BUSY = (408, 429, 502, 503, 504)
_MOST_FAILURES_IN_A_ROW = 8

Follow = Callable[[str, bool], bool]  # given a redirect's target, and whether cookies were set


def seconds_to_wait(headers: Mapping[str, str]) -> float:
    """What `Retry-After` asks for. A date is read by the server's own clock, if it gives that."""
    value = headers.get("retry-after", "").strip()
    if value.replace(".", "", 1).isdecimal():
        return float(value)
    until, now = parsedate_tz(value), parsedate_tz(headers.get("date", ""))
    try:
        return mktime_tz(until) - (mktime_tz(now) if now else time.time()) if until else 0.0
    except (ValueError, OverflowError):
        return 0.0


class Fetcher:
    """`reservations` says whether to ask each host for its text-mining reservations too."""

    def __init__(
        self, download: Download, delay: float, *, tries: int = 3, reservations: bool = False
    ) -> None:
        self._download = download
        self.delay = delay
        self._tries = tries
        self._reservations = reservations
        self._hosts: dict[str, tuple[float, HostTerms | FetchError]] = {}
        self._last_answer = -float("inf")
        self._failures_in_a_row = 0
        self.held_until = 0.0  # by the wall clock, so that it can outlast this run

    async def get(
        self,
        url: str,
        follow: Follow,
        headers: Mapping[str, str] | None = None,
        cookies: Mapping[str, str] | None = None,
    ) -> Answer:
        """The answer at the end of the redirects that `follow` allows.

        Cookies last for this one visit: a shared jar would let one language hide the others.
        """
        sent, jar = dict(headers or {}), dict(cookies or {})
        for _ in range(_MOST_REDIRECTS + 1):
            terms = await self.terms(url)
            if not terms.allows(url):
                raise FetchError(FORBIDDEN)
            if jar:
                sent["Cookie"] = "; ".join(map("=".join, jar.items()))
            answer = await self.request(url, sent, terms.crawl_delay)
            jar |= (new_cookies := _cookies(answer))
            location = resolve(url, answer.headers["location"]) if answer.is_redirect else ""
            target = canonical(location)
            if not target or not follow(target, bool(new_cookies)):
                return answer._replace(url=canonical(url), cookies=jar)
            if site_of(target) != site_of(url):
                jar = {}
            # A site that adds a session id by a redirect would add it for ever if it were dropped.
            keeps_id = target == canonical(url) and location.startswith(f"{origin_of(target)}/")
            url = location if keeps_id else target
            sent = {name: sent[name] for name in sent if name == "Accept-Language"}
        raise FetchError("too many redirects")

    async def terms(self, url: str) -> HostTerms:
        origin = origin_of(url)
        until, known = self._hosts.get(origin, (0.0, NO_TERMS))
        if until < time.monotonic():
            try:
                known, seconds = await self._read_terms(origin), _ROBOTS_SECONDS
            except FetchError as error:
                known, seconds = error, _FAILED_ROBOTS_SECONDS
            self._hosts[origin] = time.monotonic() + seconds, known
        if isinstance(known, FetchError):
            raise FetchError(known.reason, passing=known.passing)
        return known

    async def _read_terms(self, origin: str) -> HostTerms:
        """RFC 9309: a missing robots.txt allows everything, and an unreachable one nothing."""
        answer = await self._read_file(f"{origin}/robots.txt", anywhere=True)
        if answer.status >= 500 or answer.status == 429:
            raise FetchError(f"robots.txt is unavailable (HTTP {answer.status})", passing=True)
        robots_txt = answer.body if 200 <= answer.status < 300 else b""
        terms = HostTerms(robots_txt)
        url = f"{origin}/.well-known/tdmrep.json"
        if self._reservations and terms.allows(url):
            with suppress(FetchError):
                answer = await self._read_file(url, terms.crawl_delay)
                if answer.status == 200:
                    return HostTerms(robots_txt, answer.body)
        return terms

    async def _read_file(self, url: str, gap: float = 0.0, *, anywhere: bool = False) -> Answer:
        for _ in range(_ROBOTS_REDIRECTS + 1):
            answer = await self.request(url, {}, gap, counted=False)
            url = canonical(resolve(url, answer.headers["location"])) if answer.is_redirect else ""
            if not url or not (anywhere or site_of(url) == site_of(answer.url)):
                break
        return answer

    async def request(
        self, url: str, headers: Mapping[str, str], gap: float = 0.0, *, counted: bool = True
    ) -> Answer:
        """One request, tried again if the server is busy. Only `counted` ones can stop the site."""
        if self._failures_in_a_row >= _MOST_FAILURES_IN_A_ROW:
            raise StopSite("the site stopped answering")
        gap = max(gap, self.delay)
        if gap > max(LONGEST_WAIT, self.delay):
            raise StopSite(f"robots.txt asks for {gap:g} s between requests")
        for attempt in range(1, self._tries + 1):
            try:
                answer = await self._paced(url, headers, gap)
                if answer.status not in _BUSY:
                    self._failures_in_a_row = 0
                    return answer
            except FetchError as error:
                if not error.passing or attempt == self._tries:
                    self._failures_in_a_row += counted and error.passing
                    raise
            gap = max(2 * gap, _FIRST_BACKOFF)
        self._failures_in_a_row += counted
        return answer

    async def _paced(self, url: str, headers: Mapping[str, str], gap: float) -> Answer:
        held = self.held_until - time.time()
        if held > LONGEST_WAIT:
            raise StopSite(f"the site asks us to wait {held / 60:.0f} minutes")
        if (wait := max(held, self._last_answer + gap - time.monotonic())) > 0:
            await asyncio.sleep(wait)
        try:
            answer = await self._download(url, headers)
        finally:
            self._last_answer = time.monotonic()
        if answer.status >= 300 and "retry-after" in answer.headers:
            self.held_until = time.time() + min(seconds_to_wait(answer.headers), 7 * 86_400)
        return answer


def _cookies(answer: Answer) -> dict[str, str]:
    lines = answer.headers.get("set-cookie", "").splitlines()
    pairs = (line.partition(";")[0].partition("=") for line in lines if line.isprintable())
    return {name.strip(): value.strip() for name, equals, value in pairs if equals}
