"""Lists of sites: an address a line, or a table whose header names a `url` column."""

import csv
import math
import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from urllib.parse import urlsplit

from bitext.errors import TwinmineError
from bitext.files import PathLike, read_lines
from miner.crawl.addresses import canonical
from miner.urls import resolve, site_of

_COLUMNS = ("url", "site", "include", "exclude", "delay", "rule")
_URL_COLUMN = ("url", "urls", "domain", "address", "website")
_HEADER_WITHIN = 10  # lines, since a title may come first
_HOST = re.compile(r"localhost|[\w-]+(\.[\w-]+)+\.?|[\da-f:.]*:[\da-f:.]*")


@dataclass(frozen=True)
class SiteSpec:
    """A site to crawl. `include` and `exclude` are regular expressions, searched in addresses."""

    name: str
    urls: tuple[str, ...]
    include: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    delay: float | None = None
    rule: tuple[str, ...] = ()  # what differs between twins' addresses, in the languages' order


def site_at(address: str) -> SiteSpec:
    """The site of a start address. A bare domain means https, and one with a port means http."""
    url = address.strip()
    if "://" not in url:
        url = f"{'http' if re.match(r'[^/]*:[0-9]+(/|$)', url) else 'https'}://{url}"
    url = resolve("", re.sub(r"^\w+", lambda scheme: scheme[0].lower(), url))
    name = site_of(url) if url.startswith("http") else ""
    host = urlsplit(url).hostname or "" if name else ""
    if not (_HOST.fullmatch(host) or (re.fullmatch(r"[\w-]+", host) and "://" in address)):
        raise TwinmineError(f"{address!r} is not a web address such as https://example.org/.")
    if urlsplit(url).username is not None:
        raise TwinmineError(f"The address at {host} holds a user name. Only public pages are read.")
    return SiteSpec(name, (canonical(url),))


def merge_sites(sites: Iterable[SiteSpec]) -> list[SiteSpec]:
    """One entry for each name, with all its addresses and patterns, and its longest delay."""
    merged: dict[str, SiteSpec] = {}
    for site in sites:
        known = merged.get(site.name, site)
        delays = [delay for delay in (known.delay, site.delay) if delay is not None]
        merged[site.name] = SiteSpec(
            site.name,
            urls=tuple(dict.fromkeys(known.urls + site.urls)),
            include=tuple(dict.fromkeys(known.include + site.include)),
            exclude=tuple(dict.fromkeys(known.exclude + site.exclude)),
            delay=max(delays, default=None),
            rule=known.rule or site.rule,
        )
    return list(merged.values())


def read_site_list(path: PathLike) -> list[SiteSpec]:
    lines = [
        (number, line)
        for number, line in enumerate(read_lines(path), 1)
        if line.strip(' \t;,"\xa0') and not line.lstrip(' "').startswith("#")
    ]
    first, delimiter, header = _find_header([line for _, line in lines[:_HEADER_WITHIN]])
    sites = []
    for number, line in lines[first:]:
        try:
            cells = _cells(line, delimiter)
            if [cell.lower() for cell in cells] != [cell.lower() for cell in header]:
                sites.append(_site_of_row(dict(zip(_names(header), cells, strict=False))))
        except TwinmineError as error:
            raise TwinmineError(f"{path}, line {number}: {error}") from error
    if not sites:
        raise TwinmineError(f"{path} lists no site.")
    return merge_sites(sites)


def _cells(line: str, delimiter: str) -> list[str]:
    try:
        cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
    except csv.Error as error:
        raise TwinmineError(f"This is not a list of sites: {error}.") from error
    return [cell.strip() for cell in cells]


def _names(header: list[str]) -> list[str]:
    """The columns' names. A column `domain` holds the address only if there is no `url`."""
    names = [cell.lower() for cell in header]
    address = next((name for name in _URL_COLUMN if name in names), None)
    return ["url" if name == address else name for name in names]


def _find_header(lines: list[str]) -> tuple[int, str, list[str]]:
    """Where the sites start, the delimiter, and the header. With none, the address comes first."""
    for index, line in enumerate(lines):
        for delimiter in "\t;,|":
            if "url" in _names(header := _cells(line[:1000], delimiter)):
                known = [name for name in _names(header) if name in _COLUMNS]
                if len(set(known)) < len(known):
                    raise TwinmineError(f"The header of the site list repeats a column: {line}")
                return index + 1, delimiter if len(header) > 1 else "\t", header
    return 0, "\t", ["url"]


def _site_of_row(row: dict[str, str]) -> SiteSpec:
    addresses = row.get("url", "").partition(" #")[0].split()
    if not addresses:
        raise TwinmineError("The address is missing.")
    starts = [site_at(address) for address in addresses]
    return replace(
        starts[0],
        name=row.get("site") or starts[0].name,
        urls=tuple(start.urls[0] for start in starts),
        include=_patterns(row.get("include", "")),
        exclude=_patterns(row.get("exclude", "")),
        delay=_delay(row.get("delay", "")),
        rule=_rule(row.get("rule", "")),
    )


def _patterns(cell: str) -> tuple[str, ...]:
    for pattern in cell.split():
        try:
            re.compile(pattern)
        except re.error as error:
            raise TwinmineError(f"{pattern!r} is not a regular expression: {error}.") from error
    return tuple(cell.split())


def _delay(cell: str) -> float | None:
    if not cell:
        return None
    try:
        seconds = float(cell.replace(",", "."))
    except ValueError:
        seconds = math.nan
    if not 0 <= seconds < math.inf:
        raise TwinmineError(f"The delay must be a number of seconds, not {cell!r}.")
    return seconds


def _rule(cell: str) -> tuple[str, ...]:
    parts = tuple(cell.replace(",", " ").split())
    if len(parts) == 1:
        raise TwinmineError(f"A rule has a part for each language, as in _e,_f, not {cell!r}.")
    return parts
