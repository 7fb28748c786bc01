"""Sentence pairs from all the page pairs of a site."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

from aligner.blocks import Splitter, copied_blocks
from aligner.documents import align_documents
from aligner.records import Alignment, Method, Settings, sentences_of
from bitext.embeddings import Encoder
from bitext.languages import LanguagePair
from bitext.lexicon import Lexicon
from bitext.records import Page, SentencePair
from bitext.workers import SERIAL, Workers

_SURE = 0.8
# The model is fitted to the very pages that it judges, so its log odds are taken with reserve.
_DOUBT, _DOUBT_PER_PAIR, _CAUTION = 2.0, 0.3, 1.5


@dataclass(frozen=True)
class PageAlignment:
    pairs: list[SentencePair]
    copies: int  # blocks and sentences that are the same on both pages
    unmatched: int  # sentences, of either page, that have no partner
    score: float  # the expected share of their text that matches, copies and templates aside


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
    sentences = [(sentences_of(first), sentences_of(second)) for first, second in documents]
    weights = [_weights(pair[k] for pair in sentences) for k in (0, 1)]
    pages = []
    for number, (first, second) in enumerate(page_pairs):
        beads, log_odds = aligned[number]
        alignment = Alignment(languages, (first.url, second.url), sentences[number], beads)
        pages.append(_summary(alignment, copies[number], log_odds, weights))
    return SiteAlignment(languages, pages)


def _weights(pages: Iterable[list[str]]) -> dict[str, float]:
    """Each sentence's length, shared among its occurrences: a template matches on any two pages."""
    counts = Counter(chain.from_iterable(pages))
    return {sentence: len(sentence) / count for sentence, count in counts.items()}


def _summary(
    alignment: Alignment, copied: int, log_odds: float, weights: list[dict[str, float]]
) -> PageAlignment:
    weights0, weights1 = ([weights[k][text] for text in alignment.sentences[k]] for k in (0, 1))
    total, translated = sum(weights0) + sum(weights1), 0.0
    paired = [bead for bead in alignment.beads if bead.first and bead.second]
    pairs = []
    for (first, second, probability), pair in zip(paired, alignment.pairs(), strict=True):
        weight = sum(weights0[first[0] : first[-1] + 1]) + sum(weights1[second[0] : second[-1] + 1])
        if pair.texts[0] == pair.texts[1]:
            total -= weight
        else:
            pairs.append(pair)
            translated += probability * weight
    doubt = _DOUBT + _DOUBT_PER_PAIR * len(pairs)
    related = (1 + math.tanh((log_odds - doubt) / _CAUTION / 2)) / 2
    score = related * min(translated / total, 1.0) if pairs else 0.0
    return PageAlignment(
        pairs, copied + len(paired) - len(pairs), len(alignment.beads) - len(paired), score
    )
