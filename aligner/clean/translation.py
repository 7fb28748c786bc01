"""How strongly the other side accounts for each token, by what the rest of the corpus shows.

A lexicon that was learned from a pair vouches for that pair, right or wrong. So the lexicon only
links words here. The links are counted, and a pair is judged by the counts of the other folds.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from aligner.clean.batch import FOLDS, Batch, Kind, Words
from aligner.clean.matching import Matches, Partners, match, match_equal
from bitext.lexicon import Lexicon
from bitext.ragged import Bools, Floats, Ints, offsets_of
from bitext.vocabulary import number_distinct
import os

E = lambda k, v: float(os.environ.get(k, v))
_MOST_PARTNERS = int(E("MP", 30))
_DISCOUNT = E("D", 0.6)  # taken from every count, as in Kneser-Ney smoothing
_DOUBT = E("A", 1.0)  # unlinked sightings added to every word
_COGNATE_LINK = 0.3  # what looking alike is worth beside a lexicon's probabilities
_WEAKEST_LINK = E("WL", 0.02)
_MOST_EVIDENCE = E("ME", 4.0)  # of one token, in nats


def _beginning(word: str) -> str:
    return word[:5] if word.isalpha() else word


def _core(word: str) -> str:
    """A coarser view: one Han character, or a few letters."""
    if not word.isalpha():
        return word
    return word[0] if "\u3400" <= word[0] <= "\u9fff" else word[:4]


def _end(word: str) -> str:
    if not word.isalpha():
        return word
    return word[-1] if "\u3400" <= word[0] <= "\u9fff" else word[-5:] if len(word) > 8 else word[:4]


_VIEWS = eval(os.environ.get("V", "(_beginning, _core)"))


def held_out_counts(items: Ints, folds: Ints, count: int, weights: Floats | None = None) -> Floats:
    """How often each item is seen outside each fold: folds by items."""
    within = np.bincount(folds * count + items, weights, FOLDS * count).reshape(FOLDS, count)
    return (within.sum(axis=0) - within).astype(np.float32)


@dataclass(frozen=True)
class View:
    """The counted links between one view of the words. The last form stands for unseen ones."""

    form_of: Callable[[str], str]
    numbers: dict[str, int]
    partners: tuple[Partners, Partners]  # weights are p(partner | form) / p(partner)
    explained: tuple[Floats, Floats]  # folds by forms: how likely a known partner is

    @classmethod
    def counted(
        cls, form_of: Callable[[str], str], batch: Batch, links: tuple[Ints, Ints], trust: Floats
    ) -> Self:
        forms, distinct = number_distinct(map(form_of, batch.words.folded))
        size = len(distinct) + 1
        tokens = [forms[side.values] for side in batch.sides]
        rows = [side.row_numbers() for side in batch.sides]
        seen = [
            held_out_counts(tokens[s], batch.folds[rows[s]], size, trust[rows[s]]) for s in (0, 1)
        ]
        cells = tokens[0][links[0]].astype(np.int64) * size + tokens[1][links[1]]
        cells, entries = np.unique(cells, return_inverse=True)
        linked = rows[0][links[0]]
        counts = held_out_counts(entries, batch.folds[linked], len(cells), trust[linked])
        counts = np.maximum(counts - _DISCOUNT, 0)
        ends, totals = np.divmod(cells, size), counts.sum(axis=0)
        partners, explained = [], []
        for side in (0, 1):
            kept, offsets = _strongest(ends[side], totals, size)
            own, other = ends[side][kept], ends[1 - side][kept]
            chances = counts[:, kept] / (seen[side][:, own] + _DOUBT)
            frequency = seen[1 - side].mean(axis=0) + 0.5
            weights = chances * (frequency.sum() / frequency[other])
            partners.append(
                Partners(offsets, other.astype(np.int32), np.ascontiguousarray(weights))
            )
            explained.append(np.array([np.bincount(own, row, size) for row in chances], np.float32))
        numbers = {form: number for number, form in enumerate(distinct)}
        return cls(form_of, numbers, (partners[0], partners[1]), (explained[0], explained[1]))

    def forms(self, words: Words) -> Ints:
        unseen = len(self.numbers)
        return np.array([self.numbers.get(self.form_of(w), unseen) for w in words.folded], np.int32)


@dataclass(frozen=True)
class Translations:
    views: Sequence[View]
    copy_rates: Floats  # sides by kinds: how often a rare word has a look-alike on the other side

    @classmethod
    def learn(cls, batch: Batch, lexicon: Lexicon, trust: Floats, outside: Lexicon | None) -> Self:
        alike = [match_equal(batch, side, batch.words.cognates) for side in (0, 1)]
        links = _links(batch, lexicon, alike)
        rates = np.empty((2, len(Kind)))
        for side in (0, 1):
            tokens = batch.words.identities[batch.sides[side].values]
            rare = (np.bincount(tokens)[tokens] <= 3) * trust[batch.sides[side].row_numbers()]
            copied = np.bincount(batch.kinds(side), rare * (alike[side].partner >= 0), len(Kind))
            rates[side] = (copied + 1) / (np.bincount(batch.kinds(side), rare, len(Kind)) + 5)
        return cls([View.counted(form_of, batch, links, trust) for form_of in _VIEWS], rates)

    def forms(self, words: Words) -> list[Ints]:
        return [view.forms(words) for view in self.views]

    def evidence(
        self, batch: Batch, forms: Sequence[Ints], side: int, rarity: Floats
    ) -> tuple[Floats, Bools]:
        """For each token, log p(other side | it is translated there) / p(other side | it is not)."""
        own, other = batch.sides[side], batch.sides[1 - side]
        folds = batch.folds[own.row_numbers()]
        support = explained = np.zeros(len(own.values), np.float32)
        for view, numbers in zip(self.views, forms, strict=True):
            tokens, size = own.mapped(numbers), len(view.numbers) + 1
            found = match(tokens, other.mapped(numbers), batch.folds, view.partners[side], size)
            support = support + found.support / len(self.views)
            explained = explained + view.explained[side][folds, tokens.values] / len(self.views)
        copying = self.copy_rates[side][batch.kinds(side)]
        alike = match_equal(batch, side, batch.words.cognates, rarity).support
        ratio = support + (1 - explained) * (1 - copying + copying * alike)
        return np.minimum(np.log(ratio + E("FL", 0.02)), _MOST_EVIDENCE).astype(
            np.float32
        ), alike > 0


def _strongest(rows: Ints, strengths: Floats, row_count: int) -> tuple[Ints, Ints]:
    """The best few entries of each row, in order of row, and the rows' offsets among them."""
    order = np.lexsort((-strengths, rows))
    rank = np.arange(len(rows)) - offsets_of(np.bincount(rows, minlength=row_count))[rows[order]]
    kept = order[(rank < _MOST_PARTNERS) & (strengths[order] > 0)]
    return kept, offsets_of(np.bincount(rows[kept], minlength=row_count))


def _links(batch: Batch, lexicon: Lexicon, alike: Sequence[Matches]) -> tuple[Ints, Ints]:
    """The tokens that choose each other, by the lexicon's two directions or by their looks."""
    sizes = [len(words) + 1 for words in lexicon.words]
    sides = [
        batch.sides[s].mapped(
            np.array(
                [lexicon.numbers[s].get(w, sizes[s] - 1) for w in batch.words.folded], np.int32
            )
        )
        for s in (0, 1)
    ]
    agreed = lexicon.matrix(0).multiply(lexicon.matrix(1).T).tocoo()
    strengths = np.sqrt(agreed.data) * (agreed.data > _WEAKEST_LINK**2)
    ends = agreed.row, agreed.col
    chosen = []
    for side in (0, 1):
        kept, offsets = _strongest(ends[side], strengths, sizes[side])
        partners = Partners(offsets, ends[1 - side][kept], strengths[None, kept])
        folds = np.zeros_like(batch.folds)
        found = match(sides[side], sides[1 - side], folds, partners, sizes[1 - side])
        by_looks = _COGNATE_LINK * alike[side].best > found.best
        chosen.append(np.where(by_looks, alike[side].partner, found.partner))
    first = np.flatnonzero(chosen[0] >= 0)
    first = first[chosen[1][chosen[0][first]] == first]
    second = chosen[0][first]
    # Two different numbers do not translate each other, however often a corpus mixes them up.
    numbers = (batch.kinds(0)[first] == Kind.NUMBER) & (batch.kinds(1)[second] == Kind.NUMBER)
    sound = ~numbers | (alike[0].partner[first] == second)
    return first[sound], second[sound]
