"""An answer to a page, or to the reason why it gives none."""

from dataclasses import replace

from bitext.identify import Identifier
from bitext.records import Link, Page
from miner.crawl.answers import Answer
from miner.extract.page import Unreadable, extract
from miner.link_header import hreflang_links
from miner.permissions import HostTerms, licence_of

NEEDS_JAVASCRIPT = "needs JavaScript"

_LONGEST_NOTICE = 200


def read_answer(
    answer: Answer,
    terms: HostTerms,
    identifier: Identifier = "fast",
    alternates: tuple[Link, ...] = (),
) -> Page:
    """The page, with the twins that its headers and `alternates` name. Raises `Unreadable`."""
    if answer.is_redirect:
        raise Unreadable("redirects")
    if answer.status not in (200, 203):
        raise Unreadable(f"HTTP {answer.status}")
    page = extract(answer.url, answer.body, answer.headers, identifier)
    header = answer.headers.get("link", "")
    if not (header or alternates or terms.licence):
        return page
    links = tuple(dict.fromkeys(page.links + hreflang_links(page.url, header) + alternates))
    return replace(page, links=links, licence=licence_of(page, answer.headers, terms))


def needs_javascript(page: Page) -> bool:
    """Whether the page has scripts, and no text but a title or a notice about them."""
    if "scripts" not in page.meta or "refresh" in page.meta or len(page.blocks) > 5:
        return False
    text = " ".join(block.text for block in page.blocks if block.tag != "title").lower()
    notice = "javascript" in text or text.startswith("loading")
    return not text or (notice and len(text) < _LONGEST_NOTICE)
