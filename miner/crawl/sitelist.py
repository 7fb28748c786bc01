"""Lists of sites: an address a line, or a table whose header names a `url` column."""

import math
import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from difflib import get_close_matches
from urllib.parse import urlsplit

from bitext.errors import TwinmineError
from bitext.files import PathLike
from bitext.formats.delimited import Row, read_rows
from bitext.formats.pairs import rereadable
from miner.crawl.addresses import canonical
from miner.urls import resolve, site_of

_COLUMNS = ("url", "site", "include", "exclude", "delay", "rule")
_URL_COLUMN = ("url", "urls", "domain", "address", "website", "site")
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
    with rereadable([path]) as (file,):
        rows = _rows(file, None)
        first = [_names(cells) for _, cells in rows[:_HEADER_WITHIN]]
        names = next((names for names in first if "url" in names), ["url"])
        if names not in first:
            rows = _rows(file, "\t")  # with no header, a comma is a part of its address
    for name in names:
        if name in _COLUMNS and names.count(name) > 1:
            raise TwinmineError(f"{path} has more than one column named {name}.")
        # Other columns are the user's own, but a misspelt `exclude` must not pass for one.
        if (near := get_close_matches(name, _COLUMNS[2:], 1, 0.85)) and near[0] not in names:
            raise TwinmineError(f"{path} has a column {name!r}. Did you mean {near[0]}?")
    start = first.index(names) + 1 if names in first else 0
    sites = []
    for line, cells in rows[start:]:
        try:
            if _names(cells) != names:  # lists that were joined repeat their header
                sites.append(_site_of_row(dict(zip(names, cells, strict=False))))
        except TwinmineError as error:
            raise TwinmineError(f"{path}, line {line}: {error}") from error
    if not sites:
        raise TwinmineError(f"{path} lists no site.")
    return merge_sites(sites)


def _rows(path: PathLike, delimiter: str | None) -> list[Row]:
    rows = read_rows(path, delimiter=delimiter)
    return [(line, cells) for line, cells in rows if not cells[0].startswith("#")]


def _names(header: list[str]) -> list[str]:
    """The columns' names. One named `domain`, say, holds the address if there is no `url`."""
    names = [cell.lower() for cell in header]
    address = next((name for name in _URL_COLUMN if name in names), None)
    return ["url" if name == address else name for name in names]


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
