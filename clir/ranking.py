"""Ranking documents for a query of weighted concepts."""

import math
from collections import OrderedDict
from collections.abc import Callable
from threading import Lock
from typing import NamedTuple, Protocol

import numpy as np

from bitext.ragged import Floats, Ints
from clir.collection import Collection
from clir.postings import Field, Postings
from clir.query import Concept, Query

Documents = Ints | slice

K1, B = 0.9, 0.4

_COMMON = 0.25  # from this share of the documents on, it is quicker to score them all
_MOST_KEPT_BYTES = 200_000_000
_SAMPLED_PER_HIT = 8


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

    def gain(self, rarity: float, documents: Documents, counts: Floats) -> Floats: ...


class Bm25:
    """idf · tf / (tf + k1 · (1 - b + b · length / mean length)), after Robertson et al. (1994)."""

    def __init__(self, field: Field, k1: float = K1, b: float = B) -> None:
        self._size = len(field)
        relative = field.lengths * (self._size / field.total_length)
        self._damping = (k1 * (1 - b + b * relative)).clip(min=1e-9).astype(np.float32)

    def rarity(self, matches: Matches) -> float:
        frequency = min(matches.document_frequency(), self._size)
        return math.log((self._size + 1) / (frequency + 0.5))

    def ceiling(self, rarity: float) -> float:
        return rarity

    def gain(self, rarity: float, documents: Documents, counts: Floats) -> Floats:
        gains = self._damping[documents] + counts
        np.divide(counts, gains, out=gains)
        gains *= rarity
        return gains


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

    def gain(self, rarity: float, documents: Documents, counts: Floats) -> Floats:
        shares = np.minimum(counts / self._lengths[documents], 1)
        gains: Floats = np.log1p(rarity * shares)
        return gains


class _Gains(NamedTuple):
    """What one concept adds to the scores."""

    documents: Documents
    values: Floats
    ceiling: float  # the most that it could add to any


class Ranker:
    """Term-at-a-time scoring. Titles are scored as a field of their own, and added.

    Nearly all the work goes into common words, and those recur from query to query, so what each
    concept adds to each document is kept for the next time.
    """

    def __init__(
        self,
        collection: Collection,
        model: Callable[[Field], Model] = Bm25,
        heading_weight: float = 0.0,
    ) -> None:
        self.collection = collection
        self._fields: list[tuple[Field, Model, float]] = [(collection, model(collection), 1.0)]
        if collection.headings and heading_weight:
            self._fields.append((collection.headings, model(collection.headings), heading_weight))
        self._kept: OrderedDict[Concept, list[_Gains]] = OrderedDict()
        self._kept_bytes, self._lock = 0, Lock()

    def rank(self, query: Query, depth: int) -> Ranking:
        return self.rank_with_ideal(query, depth)[0]

    def rank_with_ideal(self, query: Query, depth: int) -> tuple[Ranking, float]:
        """Also the score that no document can pass, were even the missing words in it."""
        if not depth:
            return Ranking(np.zeros(0, np.int64), np.zeros(0)), 1.0
        scores, ideal = np.zeros(len(self.collection), np.float32), 0.0
        for concept in query:
            for documents, values, ceiling in self._gains(concept):
                ideal += ceiling
                if isinstance(documents, slice):
                    scores += values
                else:
                    np.add.at(scores, documents, values)
        return best(scores, depth), ideal or 1.0

    def _gains(self, concept: Concept) -> list[_Gains]:
        with self._lock:
            if gains := self._kept.get(concept):
                self._kept.move_to_end(concept)
                return gains
            gains = self._kept[concept] = [_gains(concept, *field) for field in self._fields]
            self._kept_bytes += _size(gains)
            while self._kept_bytes > _MOST_KEPT_BYTES:
                self._kept_bytes -= _size(self._kept.popitem(last=False)[1])
            return gains


def _size(gains: list[_Gains]) -> int:
    return sum(1_000 + values.nbytes + getattr(held, "nbytes", 0) for held, values, _ in gains)


def _gains(concept: Concept, field: Field, model: Model, field_weight: float) -> _Gains:
    matches = Matches(concept, [field.match(one.pattern) for one in concept.alternatives])
    documents, counts = _counts(matches, len(field))
    weight, rarity = field_weight * concept.weight, model.rarity(matches)
    values = model.gain(rarity, documents, counts)
    values *= weight
    return _Gains(documents, values, weight * model.ceiling(rarity))


def _counts(matches: Matches, size: int) -> tuple[Documents, Floats]:
    """The documents that hold a concept, and its weighted count in each."""
    lists = [found.documents for found in matches.postings]
    if not lists:
        return np.zeros(0, np.intp), np.zeros(0, np.float32)
    documents = np.concatenate(lists, dtype=np.int64)
    counts = np.concatenate([found.counts for found in matches.postings], dtype=np.float32)
    weights = np.array([one.weight for one in matches.concept.alternatives], np.float32)
    counts *= np.repeat(weights, list(map(len, lists)))
    if len(documents) >= size * _COMMON:
        sums = np.zeros(size, np.float32)
        np.add.at(sums, documents, counts)
        return slice(None), sums
    if len(lists) == 1:
        return documents, counts
    # Sorting each count's bits along with its document is quicker than sorting positions.
    packed = np.sort(documents << 32 | counts.view(np.uint32))
    documents, counts = packed >> 32, packed.astype(np.uint32).view(np.float32)
    # Few documents hold two alternatives, so the repeats are added to the first of their run.
    new = np.concatenate([[True], documents[1:] != documents[:-1]])[: len(documents)]
    repeats, sums = np.flatnonzero(~new), counts[new]
    np.add.at(sums, repeats - np.arange(1, len(repeats) + 1), counts[repeats])
    return documents[new], sums


def _leaders(scores: Floats, depth: int) -> Ints:
    """The documents with the `depth` highest positive scores, and all that tie with them."""
    step = max(len(scores) // max(_SAMPLED_PER_HIT * depth, 2_000), 1)
    sample = scores[::step]
    sample = sample[sample > 0]
    # A cut that the sample suggests leaves few documents to look at, and nearly always enough.
    rank = 2 * depth // step + _SAMPLED_PER_HIT
    floor = np.partition(sample, -rank)[-rank] if len(sample) > rank else 0
    documents = np.flatnonzero(scores >= floor if floor else scores > 0)
    if floor and len(documents) < depth:
        documents = np.flatnonzero(scores > 0)
    if len(documents) <= depth:
        return documents
    found = scores[documents]
    return documents.compress(found >= np.partition(found, -depth)[-depth])


def best(scores: Floats, depth: int) -> Ranking:
    """The documents with the highest positive scores."""
    documents = _leaders(scores, depth) if depth else np.zeros(0, np.intp)
    documents = documents[np.argsort(-scores[documents], kind="stable")[:depth]]
    return Ranking(documents, scores[documents])
