"""Plain text to a page."""

from collections.abc import Iterator, Sequence

from bitext.files import detect_encoding
from bitext.records import Block, Page
from miner.extract.html import clean_text
from miner.extract.lines import count_words, ends_sentence, join_lines, starts_item
from miner.extract.unreadable import Unreadable

_WIDEST_WRAP = 130
_FULL = 0.75  # of the width: a line that is shorter was ended on purpose


def read_plain(url: str, body: bytes) -> Page:
    encoding = detect_encoding(body)
    if encoding is None:
        raise Unreadable("not a text document")
    lines = [clean_text(line) for line in body.decode(encoding, "replace").splitlines()]
    blocks = tuple(Block(text) for text in _paragraphs(lines))
    return Page(url, blocks, title=blocks[0].text[:200] if blocks else "")


def _paragraphs(lines: Sequence[str]) -> Iterator[str]:
    """Each line is a paragraph, unless the text was wrapped at a fixed width."""
    lengths = sorted(len(line) for line in lines if line)
    width = lengths[len(lengths) * 19 // 20] if lengths else 0
    full = [line for line in lines if line and len(line) >= _FULL * width]
    if width > _WIDEST_WRAP or 2 * sum(map(ends_sentence, full)) >= len(full) or len(full) < 3:
        yield from filter(None, lines)
        return
    words = count_words(lines)
    open_lines: list[str] = []
    for line in [*lines, ""]:
        if open_lines and (not line or starts_item(line) or len(open_lines[-1]) < _FULL * width):
            yield join_lines(open_lines, words)
            open_lines = []
        if line:
            open_lines.append(line)
