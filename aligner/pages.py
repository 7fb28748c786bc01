"""Sentence pairs from all the page pairs of a site."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from aligner.blocks import Splitter, copied_blocks
from aligner.documents import align_documents
from aligner.records import Alignment, Method, Settings, sentences_of
from bitext.embeddings import Encoder
from bitext.languages import LanguagePair
from bitext.lexicon import Lexicon
from bitext.records import Page, SentencePair
from bitext.workers import SERIAL, Workers

_SURE = 0.8


@dataclass(frozen=True)
class PageAlignment:
    pairs: list[SentencePair]
    copies: int  # blocks and sentences that are the same on both pages
    unmatched: int  # sentences, of either page, that have no partner
    score: float  # the share of the text, copies aside, that is expected to be translated


@dataclass(frozen=True)
class SiteAlignment:
    languages: LanguagePair
    pages: list[PageAlignment]

    @cached_property
    def lexicon(self) -> Lexicon:
        """What the sure sentence pairs teach. It is trained when first asked for."""
        from tmtrain.training import train_lexicon

        pairs = (pair for page in self.pages for pair in page.pairs)
        texts = dict.fromkeys(pair.texts for pair in pairs if pair.score >= _SURE)
        return train_lexicon(texts, self.languages, model="quick")


def align_pages(
    page_pairs: Sequence[tuple[Page, Page]],
    languages: LanguagePair,
    *,
    lexicon: Lexicon | None = None,
    method: Method = "lexical",
    encoder: Encoder | None = None,
    workers: Workers = SERIAL,
) -> SiteAlignment:
    """Align each pair of pages, learning from all of them together. `workers` are threads."""
    splitters = Splitter(languages[0]), Splitter(languages[1])
    documents, copies = [], []
    for first, second in page_pairs:
        copied = copied_blocks(first.blocks, second.blocks)
        copies.append(sum(copied.values()))
        documents.append(
            (
                splitters[0].document(first.blocks, copied),
                splitters[1].document(second.blocks, copied),
            )
        )
    aligned = align_documents(documents, Settings(languages, method, lexicon, encoder), workers)
    pages = []
    for (first, second), pair, beads, copied_count in zip(
        page_pairs, documents, aligned, copies, strict=True
    ):
        sentences = sentences_of(pair[0]), sentences_of(pair[1])
        alignment = Alignment(languages, (first.url, second.url), sentences, beads)
        pages.append(_summary(alignment, copied_count))
    return SiteAlignment(languages, pages)


def _summary(alignment: Alignment, copied_blocks: int) -> PageAlignment:
    pairs, copies = [], copied_blocks
    size = sum(len(sentence) for side in alignment.sentences for sentence in side)
    translated = 0.0
    for pair in alignment.pairs():
        first, second = pair.texts
        if first == second:
            copies += 1
            size -= 2 * len(first)
        else:
            pairs.append(pair)
            translated += pair.score * (len(first) + len(second))
    unmatched = len(alignment.beads) - len(pairs) - (copies - copied_blocks)
    return PageAlignment(pairs, copies, unmatched, min(translated / max(size, 1), 1.0))
