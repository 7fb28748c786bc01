"""A sentence pair as a corpus holds it: once, with what is known of its copies."""

import unicodedata
from collections import Counter
from dataclasses import dataclass
from functools import lru_cache
from hashlib import blake2b

import regex

from bitext.errors import TwinmineError
from bitext.records import SentencePair

# A score is a probability. Pairs that break a rule score 0, and no threshold admits them.
DEFAULT_MIN_SCORE = 0.5
LOWEST_SCORE = 0.0001
LOW_SCORE = "low score"
DUPLICATE = "duplicate"
MOST_SOURCES = 100

_DECORATION = regex.compile(r"[\p{Z}\p{C}[\p{P}--[#%&*/@\\]]]+", regex.V1)
_ASCII_DECORATION = bytes(code for code in range(128) if _DECORATION.match(chr(code)))


@dataclass(frozen=True, slots=True)
class CorpusPair(SentencePair):
    count: int = 1  # how often it was found, near duplicates included
    sources: tuple[tuple[str, str], ...] = ()  # the URLs of up to MOST_SOURCES copies, `urls` first
    site: str = ""
    licence: str = ""
    extra: tuple[str, ...] = ()  # the other cells of the row that it was read from


def as_corpus_pair(pair: SentencePair) -> CorpusPair:
    if isinstance(pair, CorpusPair):
        return pair
    sources = (pair.urls,) if any(pair.urls) else ()
    return CorpusPair(
        pair.texts, pair.urls, pair.score, pair.shape, pair.scores, pair.reason, 1, sources
    )


def threshold_of(min_score: float | None) -> float:
    if min_score is not None and not 0 <= min_score <= 1:
        raise TwinmineError(f"A score is between 0 and 1, so not {min_score}.")
    return DEFAULT_MIN_SCORE if min_score is None else min_score


def list_counts(counts: Counter[str]) -> str:
    """`1,200 duplicate, 31 wrong language`, for a summary."""
    return ", ".join(f"{count:,} {reason}" for reason, count in (+counts).most_common())


def essence(text: str) -> bytes:
    """The text without case, spacing and punctuation, in which near duplicates differ."""
    if text.isascii():
        return text.encode().lower().translate(None, _ASCII_DECORATION)
    packed = unicodedata.normalize("NFKC", text).casefold().encode(errors="replace")
    rest = packed.translate(None, _ASCII_DECORATION).decode()
    return (rest if rest.isalnum() else _DECORATION.sub("", rest)).encode()


@lru_cache(2**16)  # a site's pairs are counted and then stored
def near_key(texts: tuple[str, str]) -> int:
    """A 64-bit number that near duplicates share, whichever side comes first."""
    joined = b"\0".join(sorted(map(essence, texts)))
    return int.from_bytes(blake2b(joined, digest_size=8).digest(), signed=True)
