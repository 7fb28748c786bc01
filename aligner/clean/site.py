"""Cleaning all the aligned pairs of one site."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from bitext.corpus import essence
from bitext.languages import LanguagePair
from bitext.lexicon import Lexicon
from bitext.records import SentencePair
from bitext.workers import SERIAL, Workers


class CleanedSite(NamedTuple):
    pages: list[list[SentencePair]]  # every pair, in its place, with score, scores and reason
    outcomes: dict[str, int]  # for the funnel: "kept", "duplicate" and each reason


def clean_site(
    pages: Sequence[Sequence[SentencePair]],
    languages: LanguagePair,
    *,
    lexicon: Lexicon | None = None,
    workers: Workers = SERIAL,
) -> CleanedSite:
    """Score each page pair's sentence pairs, whose `score` is the aligner's probability."""
    cleaned = [
        [
            replace(pair, score=0.0, reason="untranslated")
            if essence(pair.texts[0]) == essence(pair.texts[1])
            else pair
            for pair in page
        ]
        for page in pages
    ]
    return CleanedSite(cleaned, Counter(pair.reason or "kept" for page in cleaned for pair in page))
