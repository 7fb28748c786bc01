"""What passes from stage to stage: pages, page pairs and sentence pairs."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from hashlib import blake2b
from typing import NamedTuple


def content_id(*parts: str) -> str:
    """An id that depends only on content, so that it is the same in every store."""
    return blake2b("\0".join(parts).encode(errors="replace"), digest_size=12).hexdigest()


class Block(NamedTuple):
    """A run of text between block-level tags, with white space collapsed."""

    text: str
    tag: str = "p"  # the innermost block-level element
    anchor: str = ""  # the nearest id or name before or around the text
    code: bool = False  # preformatted, or nothing but code
    navigation: bool = False  # nothing but links, or inside nav, header, footer or aside


class Link(NamedTuple):
    url: str  # absolute http, https or file, with no fragment
    label: str = ""  # the link's text, or else its title, aria-label or image's alt
    hreflang: str = ""  # the language that the page claims for the target, as written


@dataclass(frozen=True, slots=True)
class Page:
    """What one pass over a document keeps of it."""

    url: str
    blocks: tuple[Block, ...] = ()
    title: str = ""
    links: tuple[Link, ...] = ()
    images: tuple[str, ...] = ()  # file names
    tags: str = ""  # the sequence of elements, a character each
    declared_language: str = ""
    language: str = ""  # that of most of the body; empty if it cannot be told
    # The values of meta tags by lower-case name, and what else the page says of itself.
    meta: Mapping[str, str] = field(default_factory=dict)
    licence: str = ""
    machine_translation: str = ""  # the sign of it, if any
    variant: str = ""  # tells apart the versions that cookies or Accept-Language give at one URL

    @property
    def id(self) -> str:
        return content_id(self.url, self.variant)

    @property
    def text(self) -> str:
        return "\n".join(block.text for block in self.blocks)


@dataclass(frozen=True, slots=True)
class PagePair:
    """Two pages that may translate each other, and what was decided."""

    pages: tuple[str, str]  # ids
    urls: tuple[str, str]
    languages: tuple[str, str]
    score: float  # the probability that they do
    evidence: Mapping[str, float | str] = field(default_factory=dict)
    reason: str = ""  # why the pair was rejected; empty if it was kept

    @property
    def id(self) -> str:
        return content_id(*sorted(self.pages))


@dataclass(frozen=True, slots=True)
class SentencePair:
    """Two texts that may translate each other. The sides follow the languages asked for."""

    texts: tuple[str, str]
    urls: tuple[str, str] = ("", "")
    score: float = 1.0
    shape: tuple[int, int] = (1, 1)  # how many sentences each side joins
    scores: Mapping[str, float] = field(default_factory=dict)  # the evidence behind `score`
    reason: str = ""  # why the pair was rejected; empty if it was kept

    @property
    def id(self) -> str:
        return content_id(*sorted(self.texts))
