"""Name resolution that lets no request reach a private address which the user did not name."""

import socket
import time
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from ipaddress import IPv6Address, ip_address, ip_network
from urllib.parse import urlsplit

from aiohttp.abc import AbstractResolver, ResolveResult
from aiohttp.resolver import ThreadedResolver

from miner.crawl.answers import FetchError
from miner.urls import site_of

PRIVATE = "a private address that was not named"

_REMEMBER_SECONDS = 300
_MOST_REMEMBERED = 5_000
_NAT64 = ip_network("64:ff9b::/96")


def is_public(address: str) -> bool:
    parsed = ip_address(address.partition("%")[0])
    if isinstance(parsed, IPv6Address):
        if parsed in _NAT64:
            parsed = ip_address(parsed.packed[-4:])
        else:
            parsed = parsed.ipv4_mapped or parsed.sixtofour or parsed
    return parsed.is_global and not parsed.is_multicast


def _service(port: int | None) -> int:
    """The usual ports count as one, since a site may move from http to https."""
    return 80 if port in (None, 443) else port or 80


class GuardedResolver(AbstractResolver):
    """Connections go to the very addresses that were checked, so a name cannot change in between.

    A named host may be private. So may its site's other hosts, if they have the same address and
    port, and so may the `allowed` hosts.
    """

    def __init__(self, named_urls: Iterable[str], allowed: Iterable[str] = ()) -> None:
        self._allowed = {host.lower().rpartition("://")[2].rstrip("/") for host in allowed}
        self._resolver = ThreadedResolver()
        self._checked: dict[tuple[str, int], tuple[float, list[ResolveResult]]] = {}
        self._named: dict[str, set[tuple[str, int]]] = defaultdict(set)
        for url in named_urls:
            parts = urlsplit(url)
            host = parts.hostname or ""
            self._named[_domain(host)].add((host, _service(parts.port)))

    async def resolve(
        self, host: str, port: int = 0, family: socket.AddressFamily = socket.AF_UNSPEC
    ) -> list[ResolveResult]:
        until, results = self._checked.get((host, port), (0.0, []))
        if until < time.monotonic():
            results = await self._look_up(host, port)
            await self._check(host, port, {result["host"] for result in results})
            if len(self._checked) > _MOST_REMEMBERED:
                self._checked.clear()
            self._checked[host, port] = time.monotonic() + _REMEMBER_SECONDS, results
        return results

    async def _look_up(self, host: str, port: int) -> list[ResolveResult]:
        return await self._resolver.resolve(host, port, socket.AF_UNSPEC)

    async def _check(self, host: str, port: int, addresses: set[str]) -> None:
        private = {address for address in addresses if not is_public(address)}
        kin = self._named.get(_domain(host), set())
        is_allowed = self._allowed & {host, f"{host}:{port}", f"[{host}]", f"[{host}]:{port}"}
        if not private or is_allowed or (host, _service(port)) in kin:
            return
        for named_host, service in kin:
            if service == _service(port):
                with suppress(OSError):
                    private -= {found["host"] for found in await self._look_up(named_host, port)}
        if private:
            raise FetchError(PRIVATE)

    async def close(self) -> None:
        await self._resolver.close()


def _domain(host: str) -> str:
    return host if ":" in host else site_of(f"http://{host}/")
