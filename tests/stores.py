"""Stores with chosen sentence pairs, made without mining."""

from bitext.records import Block, Page, PagePair, SentencePair
from bitext.store.page_pairs import replace_page_pairs
from bitext.store.pages import page_row, write_rows
from bitext.store.sentence_pairs import replace_sentence_pairs
from bitext.store.sites import add_site


def good(first, second, score=0.9):
    return SentencePair((first, second), score=score)


def add_pages(store, site, pages, languages=("en", "fr"), licence="", evidence=None):
    """`pages` holds each page pair's sentence pairs."""
    add_site(store, site)
    page_pairs = []
    for number, pairs in enumerate(pages):
        own = [
            Page(
                f"http://{site}/{language}/{number:03}",
                tuple(Block(pair.texts[side]) for pair in pairs),
                licence=licence,
            )
            for side, language in enumerate(languages)
        ]
        write_rows(store, [page_row(site, page) for page in own])
        ids, urls = tuple(page.id for page in own), tuple(page.url for page in own)
        page_pairs.append(PagePair(ids, urls, languages, 0.99, evidence or {}))
    replace_page_pairs(store, site, languages, page_pairs, {})
    replace_sentence_pairs(
        store, site, languages, zip((p.id for p in page_pairs), pages, strict=True)
    )
