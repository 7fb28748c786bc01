"""Embeddings of documents, which are cut into passages that an encoder can read whole."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from bitext.embeddings import load_encoder
from bitext.ragged import Floats, Ints
from bitext.sentences import split_sentences

_PASSAGE_BYTES = 500  # about 120 subwords in any script

shared_encoder = lru_cache(1)(load_encoder)


class Passages(NamedTuple):
    vectors: Floats  # of unit length
    offsets: Ints  # each document has at least one passage

    def closest(self, query: Floats) -> Floats:
        """For each document, the cosine of its best passage (Dai and Callan 2019)."""
        scores: Floats = np.maximum.reduceat(self.vectors @ query, self.offsets[:-1])
        return scores


def split_passages(text: str, language: str) -> Iterator[str]:
    """Runs of whole sentences; at least one, even for no text."""
    passage = ""
    for line in text.splitlines():
        for sentence in split_sentences(line, language):
            if passage and len((passage + sentence).encode(errors="replace")) > _PASSAGE_BYTES:
                yield passage
                passage = ""
            passage = f"{passage} {sentence}".lstrip()
    yield passage
