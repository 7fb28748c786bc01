"""How strongly the other side accounts for each token, by what the rest of the corpus shows.

A lexicon that was learned from a pair vouches for that pair, right or wrong. So the lexicon only
links words here. The links are counted, and a pair is judged by the counts of the other folds.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from aligner.clean.batch import FOLDS, Batch, Kind, Words
from aligner.clean.matching import Matches, Partners, match, match_equal, strongest
from bitext.lexicon import Lexicon
from bitext.ragged import Bools, Floats, Ints
from bitext.vocabulary import number_distinct

_DISCOUNT = 0.5  # taken from every count, as in Kneser-Ney smoothing
_DOUBT = 1.0  # unlinked sightings added to every word
_COGNATE_LINK = 0.3  # what looking alike is worth beside a lexicon's probabilities
_WEAKEST_LINK = 0.02
_RARE = 3  # sightings
_OUTSIDE_TRUST = 0.7  # how often a word is translated as another corpus or a dictionary says
_LEAST_RATIO, _MOST_EVIDENCE = 0.02, 4.0  # no one token decides


def _beginning(word: str) -> str:
    return word[:5] if word.isalpha() else word


def _root(word: str) -> str:
    """A coarser view, for small corpora: one Han character, or a few letters."""
    if not word.isalpha():
        return word
    return word[0] if "\u3400" <= word[0] <= "\u9fff" else word[:4]


def _ending(word: str) -> str:
    """The head of a compound: the last Han character, or the last letters of a long word."""
    if not word.isalpha():
        return word
    return word[-1] if "\u3400" <= word[0] <= "\u9fff" else word[-5:] if len(word) > 8 else word


VIEWS = _beginning, _root, _ending


class Resources(NamedTuple):
    lexicon: Lexicon  # learned from the corpus itself
    outside: Lexicon | None  # from other text, or a dictionary
    views: Sequence[Callable[[str], str]]


def held_out_counts(items: Ints, folds: Ints, count: int, weights: Floats) -> Floats:
    """The summed weight of each item outside each fold: folds by items."""
    within = np.bincount(folds * count + items, weights, FOLDS * count).reshape(FOLDS, count)
    outside: Floats = within.sum(axis=0) - within
    return outside.astype(np.float32)


@dataclass(frozen=True)
class View:
    """The translations between one view of the words. The last form stands for unseen ones."""

    form_of: Callable[[str], str]
    numbers: dict[str, int]
    partners: Sequence[Partners]  # for each side; weights are p(partner | form) / p(partner)
    explained: Sequence[Floats]  # for each side, folds by forms: how likely a known partner is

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
        view = cls(form_of, {form: number for number, form in enumerate(distinct)}, [], [])
        for side in (0, 1):
            kept, offsets = strongest(ends[side], totals, size)
            own, other = ends[side][kept], ends[1 - side][kept]
            chances = counts[:, kept] / (seen[side][:, own] + _DOUBT)
            view = view._with_side(Partners(offsets, other, chances), own, seen[1 - side][0])
        return view

    @classmethod
    def of_lexicon(cls, lexicon: Lexicon, batch: Batch) -> Self:
        """A lexicon from other text has nothing to hold out, so every fold is the same."""
        words = [*batch.words.folded, *lexicon.words[0], *lexicon.words[1]]
        forms, distinct = number_distinct(words)
        own_forms, *listed = np.split(
            forms, np.cumsum([len(batch.words.folded), len(lexicon.words[0])])
        )
        size = len(distinct) + 1
        seen = [np.bincount(own_forms[side.values], minlength=size) for side in batch.sides]
        view = cls(str, {form: number for number, form in enumerate(distinct)}, [], [])
        for side, table in enumerate(lexicon.tables):
            own, other = listed[side][table.given()], listed[1 - side][table.generated]
            kept, offsets = strongest(own, table.probabilities * (seen[side][own] > 0), size)
            chances = np.tile(_OUTSIDE_TRUST * np.minimum(table.probabilities[kept], 1), (FOLDS, 1))
            partners = Partners(offsets, other[kept], chances)
            view = view._with_side(partners, own[kept], seen[1 - side].astype(np.float32))
        return view

    def forms(self, words: Words) -> Ints:
        unseen = len(self.numbers)
        return np.array([self.numbers.get(self.form_of(w), unseen) for w in words.folded], np.int32)

    def _with_side(self, chances: Partners, rows: Ints, other_counts: Floats) -> Self:
        """This view with the next side, from p(partner | form) and the row of each entry."""
        rarity = (other_counts.sum() + 1) / (other_counts[chances.forms] + 0.5)
        weights = np.ascontiguousarray(chances.weights * rarity, np.float32)
        partners = Partners(chances.offsets, chances.forms.astype(np.int32), weights)
        sums = [np.bincount(rows, fold, len(other_counts)) for fold in chances.weights]
        explained = np.minimum(np.array(sums, np.float32), 1)
        return type(self)(
            self.form_of, self.numbers, [*self.partners, partners], [*self.explained, explained]
        )


@dataclass(frozen=True)
class Translations:
    views: Sequence[View]
    copy_rates: Floats  # sides by kinds: how often a rare word has a look-alike on the other side

    @classmethod
    def learn(cls, batch: Batch, resources: Resources, trust: Floats) -> Self:
        """`trust` is how far each pair is believed to be good."""
        lexicon, outside, forms_of = resources
        alike = [match_equal(batch, side, batch.words.cognates) for side in (0, 1)]
        links = _links(batch, lexicon, alike)
        rates = np.empty((2, len(Kind)), np.float32)
        for side in (0, 1):
            tokens = batch.words.identities[batch.sides[side].values]
            rare = (np.bincount(tokens)[tokens] <= _RARE) * trust[batch.sides[side].row_numbers()]
            copied = np.bincount(batch.kinds(side), rare * (alike[side].partner >= 0), len(Kind))
            rates[side] = (copied + 1) / (np.bincount(batch.kinds(side), rare, len(Kind)) + 5)
        views = [View.counted(form_of, batch, links, trust) for form_of in forms_of]
        return cls([*views, View.of_lexicon(outside, batch)] if outside else views, rates)

    def evidence(
        self, batch: Batch, forms: Sequence[Ints], side: int, rarity: Floats
    ) -> tuple[Floats, Bools]:
        """Each token's log odds of being translated on the other side, and whether it is copied.

        The odds are the sum over its known partners there of p(partner | token) / p(partner), plus
        the chance that its partner is unknown, which look-alikes raise and their absence lowers.
        """
        own, other = batch.sides[side], batch.sides[1 - side]
        folds = batch.folds[own.row_numbers()]
        support, explained = np.zeros((2, len(own.values)), np.float32)
        own_views = sum(view.form_of in VIEWS for view in self.views)
        for view, numbers in zip(self.views, forms, strict=True):
            tokens, size = own.mapped(numbers), len(view.numbers) + 1
            found = match(tokens, other.mapped(numbers), batch.folds, view.partners[side], size)
            # The corpus's own views are averaged, and an outside one fills in what they leave.
            weight = 1 / own_views if view.form_of in VIEWS else 1 - explained
            support += weight * _shared_out(found, len(other.values))
            explained += weight * view.explained[side][folds, tokens.values]
        copying = self.copy_rates[side][batch.kinds(side)]
        alike = match_equal(batch, side, batch.words.cognates, rarity).support
        ratio = support + (1 - explained) * (1 - copying + copying * alike)
        return np.minimum(np.log(ratio + _LEAST_RATIO), _MOST_EVIDENCE), alike > 0


def _shared_out(found: Matches, other_count: int) -> Floats:
    """The support, where tokens that chose the same partner divide its support among them."""
    claims = np.bincount(found.partner + 1, found.best, other_count + 1)[found.partner + 1]
    return np.asarray(found.support - found.best * (1 - found.best / (claims + 1e-9)), np.float32)


def _links(batch: Batch, lexicon: Lexicon, alike: Sequence[Matches]) -> tuple[Ints, Ints]:
    """The tokens that choose each other, by the lexicon's two directions or by their looks."""
    sizes = [len(words) + 1 for words in lexicon.words]
    sides = [
        tokens.mapped(np.array([numbers.get(w, size - 1) for w in batch.words.folded], np.int32))
        for tokens, numbers, size in zip(batch.sides, lexicon.numbers, sizes, strict=True)
    ]
    agreed = lexicon.matrix(0).multiply(lexicon.matrix(1).T).tocoo()
    strengths = np.sqrt(agreed.data) * (agreed.data > _WEAKEST_LINK**2)
    ends, folds = (agreed.row, agreed.col), np.zeros_like(batch.folds)
    chosen = []
    for side in (0, 1):
        kept, offsets = strongest(ends[side], strengths, sizes[side])
        partners = Partners(offsets, ends[1 - side][kept], strengths[None, kept])
        found = match(sides[side], sides[1 - side], folds, partners, sizes[1 - side])
        by_looks = _COGNATE_LINK * alike[side].best > found.best
        chosen.append(np.where(by_looks, alike[side].partner, found.partner))
    first = np.flatnonzero(chosen[0] >= 0)
    first = first[chosen[1][chosen[0][first]] == first]
    second = chosen[0][first]
    # Two different numbers do not translate each other, however often a corpus mixes them up.
    one, other = batch.sides[0].values[first], batch.sides[1].values[second]
    widths, keys = batch.words.widths, batch.words.cognates
    sound = (widths[one] * widths[other] == 0) | (keys[one] == keys[other])
    return first[sound], second[sound]
