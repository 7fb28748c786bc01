"""Ranking documents for a query of weighted concepts."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple, Protocol

import numpy as np

from bitext.ragged import Floats, Ints
from clir.collection import Collection
from clir.postings import Field, Postings
from clir.query import Concept, Query

K1, B = 0.9, 0.4

_LOOKUP_COST = 4  # of finding one document in a posting list, in steps of reading the list
_SAMPLED_PER_HIT = 32


class Ranking(NamedTuple):
    documents: Ints  # best first, and equal scores in the order of indexing
    scores: Floats


class Matches(NamedTuple):
    """Where a concept's alternatives occur."""

    concept: Concept
    postings: list[Postings]

    def document_frequency(self) -> float:
        """The expected frequency (Darwish and Oard 2003), or that of the union (Pirkola 1998)."""
        if self.concept.synonyms and len(self.postings) > 1:
            return len(np.unique(np.concatenate([found.documents for found in self.postings])))
        return sum(weight * len(found.documents) for weight, found in self.weighted())

    def collection_frequency(self) -> float:
        return sum(weight * int(found.counts.sum()) for weight, found in self.weighted())

    def weighted(self) -> list[tuple[float, Postings]]:
        pairs = zip(self.concept.alternatives, self.postings, strict=True)
        return [(alternative.weight, found) for alternative, found in pairs]


class Model(Protocol):
    """A score that is a sum over the concepts that a document holds."""

    def rarity(self, matches: Matches) -> float: ...

    def ceiling(self, rarity: float) -> float: ...

    def gain(self, rarity: float, documents: Ints, counts: Floats) -> Floats: ...


class Bm25:
    """idf · tf / (tf + k1 · (1 - b + b · length / mean length)), after Robertson et al. (1994)."""

    def __init__(self, field: Field, k1: float = K1, b: float = B) -> None:
        self._size = len(field)
        relative = field.lengths * (self._size / field.total_length)
        self._damping = (k1 * (1 - b + b * relative)).astype(np.float32)

    def rarity(self, matches: Matches) -> float:
        frequency = min(matches.document_frequency(), self._size)
        return math.log((self._size + 1) / (frequency + 0.5))

    def ceiling(self, rarity: float) -> float:
        return rarity

    def gain(self, rarity: float, documents: Ints, counts: Floats) -> Floats:
        return rarity * counts / (counts + self._damping.take(documents))


class Likelihood:
    """log(1 + (1 - λ) · p(concept | document) / (λ · p(concept | collection))).

    Query likelihood with linear smoothing, as the ratio of Kraaij, Nie and Simard (2003).
    """

    def __init__(self, field: Field, smoothing: float) -> None:
        self._odds = field.total_length * (1 - smoothing) / smoothing
        self._lengths = field.lengths.clip(min=1).astype(np.float32)

    def rarity(self, matches: Matches) -> float:
        return self._odds / (matches.collection_frequency() + 0.5)

    def ceiling(self, rarity: float) -> float:
        return math.log1p(rarity)

    def gain(self, rarity: float, documents: Ints, counts: Floats) -> Floats:
        shares = np.minimum(counts / self._lengths.take(documents), 1)
        gains: Floats = np.log1p(rarity * shares)
        return gains


@dataclass(frozen=True)
class Ranker:
    """Term-at-a-time scoring with the MaxScore cut of Turtle and Flood (1995).

    Rare concepts come first. Once the common ones that remain cannot lift any other document
    into the top, they are looked up for the contenders alone. The result is the same.
    """

    collection: Collection
    model: Model
    heading_model: Model | None = None  # titles are scored apart, and added
    heading_weight: float = 0.0

    def rank(self, query: Query, depth: int) -> Ranking:
        return self.rank_with_ideal(query, depth)[0]

    def rank_with_ideal(self, query: Query, depth: int) -> tuple[Ranking, float]:
        """Also the score that no document can pass, were even the missing words in it."""
        if not depth:
            return Ranking(np.zeros(0, np.int64), np.zeros(0)), 1.0
        steps = list(_steps(query, self.collection, self.model, 1.0))
        if self.collection.headings and self.heading_model and self.heading_weight:
            steps += _steps(
                query, self.collection.headings, self.heading_model, self.heading_weight
            )
        ideal = sum(step.ceiling for step in steps)
        steps = sorted((step for step in steps if step.size), key=lambda step: step.size)

        scores = np.zeros(len(self.collection), np.float32)
        contenders = None
        for place, step in enumerate(steps):
            if step.size > len(scores) // 8 > depth:
                reach = sum(later.ceiling for later in steps[place:])
                contenders = _contenders(scores, depth, reach, contenders)
            if contenders is not None and len(contenders) * _LOOKUP_COST < step.size:
                documents, counts = _counts_among(step.matches, contenders)
            else:
                documents, counts = _counts(step.matches, len(scores))
            np.add.at(
                scores, documents, step.weight * step.model.gain(step.rarity, documents, counts)
            )
        return best(scores, depth), ideal or 1.0


class _Step(NamedTuple):
    """One concept in one field."""

    matches: Matches
    model: Model
    weight: float
    rarity: float
    ceiling: float  # the most that it can add to a score
    size: int  # of its postings


def _steps(query: Query, field: Field, model: Model, field_weight: float) -> Iterator[_Step]:
    for concept in query:
        matches = Matches(concept, [field.match(one.pattern) for one in concept.alternatives])
        weight, rarity = field_weight * concept.weight, model.rarity(matches)
        size = sum(len(found.documents) for found in matches.postings)
        yield _Step(matches, model, weight, rarity, weight * model.ceiling(rarity), size)


def _counts(matches: Matches, size: int) -> tuple[Ints, Floats]:
    """The documents that hold a concept, and its weighted count in each."""
    documents = np.concatenate([found.documents for found in matches.postings], dtype=np.intp)
    counts = np.concatenate(
        [found.counts * np.float32(weight) for weight, found in matches.weighted()],
        dtype=np.float32,
    )
    if len(matches.postings) == 1:
        return documents, counts
    if len(documents) < size // 16:
        distinct, places = np.unique(documents, return_inverse=True)
        sums = np.zeros(len(distinct), np.float32)
        np.add.at(sums, places, counts)
        return distinct, sums
    sums = np.zeros(size, np.float32)
    np.add.at(sums, documents, counts)
    distinct = np.flatnonzero(sums > 0)
    return distinct, sums[distinct]


def _counts_among(matches: Matches, documents: Ints) -> tuple[Ints, Floats]:
    sums = np.zeros(len(documents), np.float32)
    for weight, found in matches.weighted():
        if len(found.documents):
            places = np.searchsorted(found.documents, documents.astype(found.documents.dtype))
            held = found.documents.take(places, mode="clip") == documents
            sums[held] += found.counts[places[held]].astype(np.float32) * np.float32(weight)
    return documents[sums > 0], sums[sums > 0]


def _leaders(scores: Floats, depth: int) -> Ints:
    """The documents with the `depth` highest positive scores, and all that tie with them."""
    sample = scores[:: max(len(scores) // (_SAMPLED_PER_HIT * depth), 1)]
    sample = sample[sample > 0]
    # The sample's own cut is too low if anything, and leaves few documents to look at.
    floor = np.partition(sample, -depth)[-depth] if len(sample) > depth else 0
    documents = np.flatnonzero(scores >= floor if floor else scores > 0)
    if len(documents) <= depth:
        return documents
    found = scores[documents]
    return documents.compress(found >= np.partition(found, -depth)[-depth])


def _contenders(scores: Floats, depth: int, reach: float, among: Ints | None) -> Ints | None:
    """The documents that could still reach the top by gaining `reach`; None if any could."""
    known = scores if among is None else scores[among]
    leaders = _leaders(known, depth)
    needed = known[leaders].min() * 0.9999 - reach if len(leaders) >= depth else 0
    if needed <= 0:
        return among
    kept = np.flatnonzero(known >= needed)
    return kept if among is None else among[kept]


def best(scores: Floats, depth: int) -> Ranking:
    """The documents with the highest positive scores."""
    documents = _leaders(scores, depth)
    documents = documents[np.argsort(-scores[documents], kind="stable")[:depth]]
    return Ranking(documents, scores[documents])
