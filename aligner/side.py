"""All the documents of one language, end to end, as arrays."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Self

import numpy as np

from aligner.records import Document, Passage, sentences_of
from bitext.languages import base
from bitext.ragged import Bools, Floats, Ints, offsets_of
from bitext.vocabulary import number_distinct

# Their characters hold about three letters' worth each, as their UTF-8 does.
_DENSE_SCRIPTS = ("zh", "ja", "ko")
_CLOSERS = "\"'’”»›)）」』 "
_FINAL_MARKS = {
    mark: kind
    for kind, marks in enumerate([".。।۔։።…", "?？؟", "!！", ":：", ";；؛", ",，、،"], 1)
    for mark in marks
}
ENDING_COUNT = 2 * (max(_FINAL_MARKS.values()) + 1)
OPENING_COUNT = 4
_SEPARATOR = Passage([""], walled=True, section=-1)


@dataclass(frozen=True)
class Side:
    """An empty sentence follows each document. These pair off, and so keep documents apart."""

    texts: list[str]  # distinct
    text_numbers: Ints  # this and the following have an item for each sentence
    documents: Ints
    lengths: Floats
    endings: Ints  # the kind of final punctuation; odd if a quotation or bracket closes
    openings: Ints  # the kind of first character
    ends_block: Bools
    walls: Bools  # no bead goes on past these
    passage_numbers: Ints
    passages: list[Passage]
    starts: Ints  # where each document starts, then the number of sentences

    @classmethod
    def of(cls, documents: Sequence[Document], language: str) -> Self:
        passages = [passage for document in documents for passage in (*document, _SEPARATOR)]
        passage_starts = offsets_of([len(passage.sentences) for passage in passages])
        starts = passage_starts[offsets_of([len(document) + 1 for document in documents])]
        numbers, texts = number_distinct(sentences_of(passages))
        ends_block, walls = np.zeros((2, len(numbers)), np.bool_)
        ends_block[passage_starts[1:] - 1] = True
        walls[passage_starts[1:] - 1] = [passage.walled for passage in passages]
        walls[starts[1:] - 2] = True
        dense = base(language) in _DENSE_SCRIPTS
        lengths = [len(text.encode(errors="replace") if dense else text) for text in texts]
        return cls(
            texts,
            numbers,
            np.repeat(np.arange(len(documents)), np.diff(starts)),
            np.array(lengths, np.float64)[numbers],
            np.array([_ending(text[-3:]) for text in texts])[numbers],
            np.array([_opening(text[:1]) for text in texts])[numbers],
            ends_block,
            walls,
            np.repeat(np.arange(len(passages)), np.diff(passage_starts)),
            passages,
            starts,
        )

    def __len__(self) -> int:
        return len(self.text_numbers)


Sides = tuple[Side, Side]


def share_in_document(values: Ints, documents: Ints, smoothing: float) -> Floats:
    """How common each value is in its document, drawn towards how common it is in all of them."""
    keys = documents * (int(values.max(initial=0)) + 1) + values
    _, groups, counts = np.unique(keys, return_inverse=True, return_counts=True)
    overall = np.bincount(values)[values] / max(len(values), 1)
    sizes = np.bincount(documents)[documents]
    return np.asarray((counts[groups] + smoothing * overall) / (sizes + smoothing))


def is_punctuated(text: str) -> bool:
    return text.rstrip(_CLOSERS)[-1:] in _FINAL_MARKS


@lru_cache(maxsize=10_000)
def _ending(tail: str) -> int:
    bare = tail.rstrip(_CLOSERS)
    return 2 * _FINAL_MARKS.get(bare[-1:], 0) + (bare != tail)


@lru_cache(maxsize=10_000)
def _opening(character: str) -> int:
    if character.isalpha():
        return int(character.islower())
    return 2 if character.isdigit() else 3
