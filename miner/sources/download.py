"""A document as a source gives it, and its way to a row of the store."""

import re
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import NamedTuple

from bitext.identify import Identifier, could_be
from bitext.languages import language_of_tag
from bitext.store.pages import PageRow, page_row, skipped_row
from miner.extract.page import Unreadable, extract
from miner.link_header import hreflang_links
from miner.markers import languages_in_url
from miner.permissions import HostTerms, licence_of, refusal

_DECLARED_LANGUAGE = re.compile(rb"<html[^>]*\blang=[\"']?([\w-]+)", re.IGNORECASE)
_terms_of = lru_cache(maxsize=100)(HostTerms)


class Download(NamedTuple):
    """A document as it was served. Header names are in lower case."""

    url: str
    body: bytes
    headers: dict[str, str]
    skipped: str = ""  # why the body is of no use, if it is not
    variant: str = ""
    terms: tuple[bytes, bytes] = (b"", b"")  # its host's robots.txt and tdmrep.json


@dataclass(frozen=True)
class Reader:
    """Extracts downloads. It is small, so that it can be sent to workers."""

    languages: tuple[str, ...]
    identifier: Identifier = "fast"
    research: bool = False

    def screened(self, download: Download) -> Download:
        """Set aside, unparsed, a page whose address and markup agree on an unwanted language."""
        declared = _DECLARED_LANGUAGE.search(download.body, 0, 2_000)
        language = language_of_tag(declared[1].decode()) if declared else None
        if language and not self._wants(language):
            named = languages_in_url(download.url)
            if any(could_be(language, n) for n in named) and not any(map(self._wants, named)):
                return download._replace(body=b"", skipped="marked as another language")
        return download

    def rows(self, shard: list[tuple[str, Download]]) -> list[PageRow]:
        """A row for each site's name and download."""
        return [self._row(site, download) for site, download in shard]

    def _wants(self, language: str) -> bool:
        return any(could_be(language, wanted) for wanted in self.languages)

    def _row(self, site: str, download: Download) -> PageRow:
        url, body, headers, reason, variant, _ = download
        reason = reason or ("" if body else "empty")
        if not reason:
            try:
                page = extract(url, body, headers, self.identifier)
                terms = _terms_of(*download.terms)
                reason = refusal(page, headers, terms, self.research)
            except Unreadable as error:
                reason = str(error)
        if reason:
            return skipped_row(site, url, reason, variant)
        links = page.links + hreflang_links(url, headers.get("link", ""))
        licence = licence_of(page, headers, terms)
        return page_row(site, replace(page, links=links, variant=variant, licence=licence))
