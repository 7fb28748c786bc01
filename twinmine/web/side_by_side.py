"""Two pages in rows: their aligned sentences, and between them the text that was left over."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from bitext.store.browsing import StoredPair


class Row(NamedTuple):
    position: int  # of the pair, or of the pair that the leftovers follow
    pair: StoredPair | None
    leftovers: tuple[list[str], list[str]]  # blocks, or parts of them


def side_by_side(texts: tuple[str, str], pairs: Sequence[StoredPair]) -> list[Row]:
    """The rows of two pages, given their texts with a line for each block."""
    first, second = (_leftovers(texts[s], [pair.mined[s] for pair in pairs]) for s in (0, 1))
    rows = []
    for position in range(-1, len(pairs)):
        if position >= 0:
            rows.append(Row(position, pairs[position], ([], [])))
        leftovers = first.get(position, []), second.get(position, [])
        if any(leftovers):
            rows.append(Row(position, None, leftovers))
    return rows


def _leftovers(text: str, sentences: Sequence[str]) -> dict[int, list[str]]:
    """The lines that no sentence covers, by the sentence before them; -1 at the start."""
    # Aligning joins sentences across blocks, so white space cannot be compared.
    characters = np.frombuffer(text.encode("utf-32-le"), "<U1")
    offsets = np.flatnonzero(~np.strings.isspace(characters))
    squeezed = "".join(text.split())
    spans, cursor = [], 0
    for position, sentence in enumerate(sentences):
        wanted = "".join(sentence.split())
        start = squeezed.find(wanted, cursor)
        if start < 0:  # in a section that this page sorts differently
            start = squeezed.rfind(wanted)
        if start >= 0 and wanted:
            cursor = start + len(wanted)
            spans.append((int(offsets[start]), int(offsets[cursor - 1]) + 1, position))
    leftovers, covered, before = {}, 0, -1
    for start, end, position in [*sorted(spans), (len(text), len(text), -1)]:
        if gap := text[covered:start].strip():
            leftovers[before] = gap.split("\n")
        covered, before = max(covered, end), position
    return leftovers
