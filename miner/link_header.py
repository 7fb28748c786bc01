"""The HTTP `Link` header (RFC 8288)."""

import re
from collections.abc import Iterator

from bitext.records import Link
from miner.urls import resolve

_LINK = re.compile(r"<([^<>]*)>([^<]*)")
_PARAMETER = re.compile(r';\s*([\w*-]+)\s*=\s*(?:"([^"]*)"|([^\s;,]*))')


def header_links(base: str, header: str) -> Iterator[tuple[str, dict[str, str]]]:
    """Each link's absolute address, and its parameters in lower case."""
    for reference, rest in _LINK.findall(header):
        if url := resolve(base, reference):
            parameters = _PARAMETER.findall(rest.lower())
            yield url, {name: quoted or bare for name, quoted, bare in parameters}


def hreflang_links(base: str, header: str) -> tuple[Link, ...]:
    return tuple(
        Link(url, "", parameters["hreflang"])
        for url, parameters in header_links(base, header)
        if "hreflang" in parameters
    )
