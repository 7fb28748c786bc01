"""From the blocks of a page to the passages that the aligner reads."""

from collections import Counter
from collections.abc import Container, Sequence

from aligner.records import Document, Layout, Passage
from aligner.side import is_punctuated
from bitext.records import Block
from bitext.sentences import split_sentences

_SECTION_TAGS = frozenset(["h1", "h2", "h3", "h4", "h5", "h6", "dt"])
_LONE_TAGS = _SECTION_TAGS | {"title", "td", "th", "caption", "option"}


class Splitter:
    """Splits one language's blocks into sentences. Sites repeat themselves, so it remembers."""

    def __init__(self, language: str) -> None:
        self._language = language
        self._known: dict[str, list[str]] = {}

    def document(self, blocks: Sequence[Block], copies: Container[str] = ()) -> Document:
        """The blocks as passages. Those in `copies` are left out, but serve as landmarks."""
        passages = []
        section, landmark = 0, ""
        for block, following in zip(blocks, [*blocks[1:], Block("", "")], strict=False):
            text, tag = block.text, block.tag
            section += tag in _SECTION_TAGS
            if text in copies:
                landmark = text
            elif sentences := [text] if block.code else self._split(text):
                walled = following.text in copies or not _may_join(block, following)
                passages.append(
                    Passage(sentences, Layout(tag, block.anchor, landmark), walled, section)
                )
        return passages

    def _split(self, text: str) -> list[str]:
        if text not in self._known:
            self._known[text] = split_sentences(text, self._language)
        return self._known[text]


def _may_join(block: Block, following: Block) -> bool:
    """Whether both are running text of one kind. Without markup, a heading is what has no stop."""
    if block.tag != following.tag or block.tag in _LONE_TAGS:
        return False
    if block.code or block.navigation or following.code or following.navigation:
        return False
    goes_on = following.text[:1].islower()
    return goes_on or (is_punctuated(block.text) and is_punctuated(following.text))


def copied_blocks(first: Sequence[Block], second: Sequence[Block]) -> dict[str, int]:
    """The texts that both pages hold equally often, and how often.

    One that is translated in some places only must stay, or its translations would lose it.
    """
    counts, others = (Counter([block.text for block in blocks]) for blocks in (first, second))
    return dict(counts.items() & others.items())
