"""Sentence pairs from all the page pairs of a site."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from bitext.languages import LanguagePair
from bitext.lexicon import Lexicon
from bitext.records import Page, SentencePair
from bitext.sentences import split_sentences
from bitext.workers import SERIAL, Workers


@dataclass(frozen=True)
class PageAlignment:
    pairs: list[SentencePair]
    copies: int  # blocks that are the same on both pages
    unmatched: int  # sentences, of either page, that have no partner
    score: float  # the share of the text, copies aside, that is expected to be translated


@dataclass(frozen=True)
class SiteAlignment:
    languages: LanguagePair
    pages: list[PageAlignment]

    @cached_property
    def lexicon(self) -> Lexicon:
        from tmtrain.training import train_lexicon

        texts = dict.fromkeys(pair.texts for page in self.pages for pair in page.pairs)
        return train_lexicon(list(texts), self.languages)


def align_pages(
    page_pairs: Sequence[tuple[Page, Page]],
    languages: LanguagePair,
    *,
    lexicon: Lexicon | None = None,
    method: str = "lexical",
    workers: Workers = SERIAL,
) -> SiteAlignment:
    """Pair blocks by position."""
    pages = []
    for first, second in page_pairs:
        pairs, copies = [], 0
        for one, other in zip(first.blocks, second.blocks, strict=False):
            if one.text == other.text:
                copies += 1
                continue
            sides = map(split_sentences, (one.text, other.text), languages)
            pairs += [SentencePair(t, (first.url, second.url)) for t in zip(*sides, strict=False)]
        pages.append(PageAlignment(pairs, copies, 0, 1.0))
    return SiteAlignment(languages, pages)
