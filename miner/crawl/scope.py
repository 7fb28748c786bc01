"""Which addresses belong to a site: the part that the start address names, and its twins."""

import re
from collections.abc import Sequence
from typing import NamedTuple
from urllib.parse import urlsplit

from miner.crawl.addresses import origin_of, path_of
from miner.crawl.sitelist import SiteSpec
from miner.markers import languages_in_url, neutral_address
from miner.urls import site_of

_DOCUMENTS = (".pdf", ".docx")
_MOST_HOSTS = 200  # more can only be a wildcard domain that makes them up


class _Part(NamedTuple):
    domain: str
    subdomain: str  # without `www` and language markers, like the folders
    folders: tuple[str, ...]


class Scope:
    """`roots` are the twins of start pages that were found so far. The scope adds to them."""

    def __init__(self, site: SiteSpec, languages: Sequence[str], roots: list[str]) -> None:
        self._roots = roots
        marked = (language for url in site.urls for language in languages_in_url(url))
        self._languages = tuple(dict.fromkeys([*languages, *marked]))
        self._include = [re.compile(pattern) for pattern in site.include]
        self._exclude = [re.compile(pattern) for pattern in site.exclude]
        self._parts = {self._part_of(url) for url in (*site.urls, *roots)}
        self._folders_by_origin: dict[str, list[tuple[str, ...]]] = {}
        self.domains = {part.domain for part in self._parts}

    def _neutral(self, name: str) -> str:
        return neutral_address(f"://{name}", self._languages)

    def _part_of(self, url: str) -> _Part:
        domain = site_of(url)
        subdomain = (urlsplit(url).hostname or "").removesuffix(domain.partition(":")[0])
        folders = map(self._neutral, path_of(url).split("/")[:-1])
        return _Part(domain, self._neutral(subdomain), tuple(filter(None, folders)))

    def widen(self, twin: str, original: str) -> bool:
        """Take in the part around a start page's twin, unless that leads to a home page above."""
        part = self._part_of(twin)
        if len(part.folders) < len(self._part_of(original).folders) or self._in_part(twin):
            return False
        self.add_root(twin)
        return True

    def add_root(self, url: str) -> None:
        self._roots.append(url)
        self._parts.add(self._part_of(url))
        self.domains.add(site_of(url))
        self._folders_by_origin.clear()

    def add_sister(self, twin: str, start: str) -> None:
        """Take in as much of a sister domain as the start address takes of its own."""
        depth, folders = len(self._part_of(start).folders), path_of(twin).split("/")[1:-1]
        root = f"{origin_of(twin)}/"
        while folders and len(self._part_of(root).folders) < depth:
            root += f"{folders.pop(0)}/"
        self.add_root(root)

    def is_own(self, url: str) -> bool:
        return site_of(origin_of(url)) in self.domains

    def exclude(self, patterns: Sequence[str]) -> None:
        self._exclude += map(re.compile, patterns)

    def excludes(self, url: str) -> bool:
        return any(pattern.search(url) for pattern in self._exclude)

    def holds(self, url: str, *, as_twin: bool = False) -> bool:
        """Twins and documents often lie outside the part, so they need only be on the site."""
        if self._exclude and self.excludes(url):
            return False
        if self._include:
            matches = any(pattern.search(url) for pattern in self._include)
            return (matches or as_twin) and self.is_own(url)
        if self._in_part(url):
            return True
        return (as_twin or url.lower().endswith(_DOCUMENTS)) and self.is_own(url)

    def _in_part(self, url: str) -> bool:
        origin = origin_of(url)
        roots = self._folders_by_origin.get(origin)
        if roots is None:
            if not self.is_own(url) or len(self._folders_by_origin) >= _MOST_HOSTS:
                return False
            host = self._part_of(f"{origin}/")
            roots = self._folders_by_origin[origin] = [
                part.folders
                for part in self._parts
                if part.domain == host.domain
                and (not part.subdomain or f" {host.subdomain}".endswith(f" {part.subdomain}"))
            ]
        if not roots or () in roots:
            return bool(roots)
        folders = self._part_of(url).folders
        return any(folders[: len(root)] == root for root in roots)
