"""The settings of a crawl."""

import math
from dataclasses import dataclass
from typing import TYPE_CHECKING

from bitext.errors import TwinmineError

if TYPE_CHECKING:
    from bitext.identify import Identifier


@dataclass(frozen=True)
class CrawlOptions:
    delay: float = 1.0  # seconds from one answer to the site's next request
    max_pages: int = 50_000  # kept per site
    max_depth: int = 1_000  # links from a start page
    max_hours: float = 48.0  # per site and run
    sample: int = 200  # pages in one language after which a site is given up; 0 for never
    contact: str = ""  # an e-mail or web address, for the user agent
    refresh: bool = False  # ask again for all pages, conditionally
    research: bool = False  # the law exempts the user from text-mining reservations
    warc: str | None = None  # keep an archive here
    cdx: str | None = None  # a CDX server to ask for each site's addresses
    allow: tuple[str, ...] = ()  # private hosts that links may lead to, each with a port or not
    identifier: "Identifier" = "fast"

    def __post_init__(self) -> None:
        for name in ("delay", "max_depth", "max_hours", "sample"):
            if not 0 <= (value := getattr(self, name)) < math.inf:
                raise TwinmineError(f"{name.replace('_', '-')} must be 0 or more, not {value}.")
        if self.max_pages < 1:
            raise TwinmineError(f"max-pages must be at least 1, not {self.max_pages}.")
        if not (self.contact.isascii() and self.contact.isprintable()):
            raise TwinmineError("The contact goes into a header, so it must be one line of ASCII.")
        if self.cdx and not self.cdx.startswith(("http://", "https://")):
            raise TwinmineError(f"The CDX server must be an http or https address: {self.cdx}")
