"""One HTTP request, within limits on size and time, through the usual proxy and certificates."""

import asyncio
import math
import os
import ssl
from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import cache
from importlib.metadata import version
from pathlib import Path
from urllib.request import getproxies, proxy_bypass

import aiohttp
from yarl import URL

from bitext.errors import TwinmineError
from miner.crawl.answers import Answer, FetchError
from miner.crawl.guard import GuardedResolver
from miner.crawl.options import CrawlOptions
from miner.permissions import AGENT

MAX_BODY_BYTES = 50 * 2**20  # once unpacked; it is what the sitemap protocol allows
MAX_HTML_BYTES = 16 * 2**20
ANSWER_SECONDS = 30  # for the headers
BODY_SECONDS = 20  # a document gets one more for each `_SLOWEST_RATE` bytes that have come
UNREACHABLE = "cannot connect"

_SLOWEST_RATE = 100_000
_ACCEPT = "text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.8"
_MEDIA = ("image/", "audio/", "video/", "font/")
_BUNDLE_VARIABLES = ("SSL_CERT_FILE", "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE")


def user_agent(contact: str = "") -> str:
    return f"{AGENT}/{version('twinmine')} (parallel text miner{'; +' * bool(contact)}{contact})"


@cache
def _certificates(bundles: tuple[str, ...]) -> ssl.SSLContext:
    context = ssl.create_default_context()
    for bundle in bundles:
        try:
            context.load_verify_locations(*((None, bundle) if Path(bundle).is_dir() else (bundle,)))
        except OSError as error:
            raise TwinmineError(
                f"Cannot read the certificates in {bundle}: {error.strerror}. "
                f"Check {', '.join(_BUNDLE_VARIABLES)}."
            ) from error
    return context


class Client:
    """Make it inside the event loop. `named_urls` are the user's, whose hosts may be private."""

    def __init__(self, named_urls: Iterable[str], options: CrawlOptions) -> None:
        self._proxies = {
            scheme: proxy if "://" in proxy else f"http://{proxy}"
            for scheme, proxy in getproxies().items()
            if scheme in ("http", "https", "all")
        }
        self._resolver = GuardedResolver([*named_urls, *self._proxies.values()], options.allow)
        self._bundles = tuple(
            sorted({os.environ.get(name, "") for name in _BUNDLE_VARIABLES} - {""})
        )
        self._session = aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(resolver=self._resolver, use_dns_cache=False, limit=0),
            cookie_jar=aiohttp.DummyCookieJar(),
            headers={"User-Agent": user_agent(options.contact), "Accept": _ACCEPT},
            timeout=aiohttp.ClientTimeout(),
            max_field_size=2**16,
        )

    async def download(self, url: str, headers: Mapping[str, str]) -> Answer:
        answered = False
        try:
            async with asyncio.timeout(ANSWER_SECONDS) as deadline:
                target = URL(url, encoded=True)
                proxy = await self._route(target)
                tls = url.startswith("http:") or _certificates(self._bundles)
                async with self._session.get(
                    target, headers=headers, allow_redirects=False, proxy=proxy, ssl=tls
                ) as response:
                    answered = True
                    fields = _fields(response)
                    body = await _read_body(response, fields, deadline)
                    return Answer(url, response.status, fields, body)
        except TimeoutError as error:
            reason = "the response does not end" if answered else "no answer in time"
            # If this process was held up, as by a large sitemap, the server is not to blame.
            held_up = asyncio.get_running_loop().time() > (deadline.when() or 0) + 1
            raise FetchError(reason, passing=held_up or not answered) from error
        except aiohttp.ClientConnectorCertificateError as error:
            raise FetchError("the certificate is not trusted", passing=True) from error
        except (aiohttp.ClientPayloadError, aiohttp.ClientResponseError) as error:
            raise FetchError("a damaged response", passing=True) from error
        except (aiohttp.ClientError, OSError) as error:
            raise FetchError(UNREACHABLE, passing=True) from error
        except ValueError as error:
            raise FetchError("a malformed address") from error

    async def _route(self, target: URL) -> str | None:
        """Check the host, which aiohttp would not do for a number, and choose the proxy."""
        host, port = target.raw_host or "", target.port or 0
        proxy = self._proxies.get(target.scheme) or self._proxies.get("all")
        if proxy is None or proxy_bypass(f"{host}:{port}"):
            await self._resolver.resolve(host, port)
            return None
        with suppress(OSError):  # behind a proxy, only the proxy may be able to look names up
            await self._resolver.resolve(host, port)
        return proxy

    async def close(self) -> None:
        await self._session.close()


def _fields(response: aiohttp.ClientResponse) -> dict[str, str]:
    fields: dict[str, str] = {}
    for raw_name, raw_value in response.raw_headers:
        name, value = raw_name.decode("latin-1").lower(), raw_value.decode(errors="replace")
        fields[name] = f"{fields[name]}\n{value}" if name in fields else value
    return fields


async def _read_body(
    response: aiohttp.ClientResponse, fields: Mapping[str, str], deadline: asyncio.Timeout
) -> bytes:
    media = fields.get("content-type", "").lower()
    if media.startswith(_MEDIA):
        return b""
    limit, rate = (MAX_HTML_BYTES, math.inf) if "html" in media else (MAX_BODY_BYTES, _SLOWEST_RATE)
    started = asyncio.get_running_loop().time()
    chunks, size = [], 0
    while not response.content.at_eof():
        if not response.content.is_eof():
            deadline.reschedule(started + BODY_SECONDS + size / rate)
        chunks.append(await response.content.readany())
        size += len(chunks[-1])
        if max(size, response.content_length or 0) > limit:
            raise FetchError("too large")
    return b"".join(chunks)
