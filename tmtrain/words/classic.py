"""The classic models: one table of word pairs, and what each model adds to it, trained by EM.

With `agree`, a link is counted by the product of its posteriors in the two directions (Liang,
Taskar and Klein 2006, "Alignment by agreement").
"""

from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np

from bitext.arrayfile import Section
from bitext.kernels import kernel
from bitext.ragged import Floats, Ints
from bitext.workers import Workers
from tmtrain.words.corpus import Corpus, Maps, Shard
from tmtrain.words.forms import Forms, checked
from tmtrain.words.grids import Aligner, Grid, Grids, by_source, transposed
from tmtrain.words.placement import Placement, first_placement, infer, refit
from tmtrain.words.table import WordPairs

FORMAT_VERSION = 1
FLOOR = 1e-9  # the probability of a word pair that the table lacks
_LEAST_SAVED = 1e-4
_TINY = 1e-30


# An entry's two directions lie side by side, since fetching it from memory is what takes the time.
@kernel
def _gather(translation: Floats, entries: Ints, forward: Floats, reverse: Floats) -> None:
    for cell in range(len(entries)):
        entry = np.uint32(entries[cell])
        forward[cell], reverse[cell] = translation[entry, 0], translation[entry, 1]


@kernel
def _count(forward: Floats, reverse: Floats, entries: Ints, counts: Floats) -> None:
    """With one column of counts, the directions share them, and agree."""
    for cell in range(len(entries)):
        entry = np.uint32(entries[cell])
        if counts.shape[1] == 1:
            counts[entry, 0] += forward[cell] * reverse[cell]
        else:
            counts[entry, 0] += forward[cell]
            counts[entry, 1] += reverse[cell]


@kernel
def _normalise(
    counts: Floats, rows: Ints, columns: Ints, target_totals: Floats, translation: Floats
) -> None:
    last = counts.shape[1] - 1
    for entry in range(len(columns)):
        target_totals[columns[entry]] += counts[entry, last]
    for word in range(len(rows) - 1):
        total = _TINY
        for entry in range(rows[word], rows[word + 1]):
            total += counts[entry, 0]
        for entry in range(rows[word], rows[word + 1]):
            translation[entry, 0] = max(counts[entry, 0] / total, FLOOR)
            translation[entry, 1] = max(counts[entry, last] / target_totals[columns[entry]], FLOOR)
    translation[len(columns), 0] = translation[len(columns), 1] = FLOOR


@dataclass(frozen=True)
class Direction:
    null: Floats  # t(generated | the null word)
    placement: Placement = field(default_factory=dict)  # all that is not lexical


@dataclass(frozen=True)
class ClassicModel:
    kind: str  # the model that the parameters were last trained for
    forms: tuple[Forms, Forms]
    pairs: WordPairs
    translation: Floats  # t(generated | given) by entry and direction; the last entry is "missing"
    directions: tuple[Direction, Direction]

    @classmethod
    def uniform(cls, corpus: Corpus, forms: tuple[Forms, Forms]) -> Self:
        maps = forms[0].number(corpus.words[0]), forms[1].number(corpus.words[1])
        shards = (shard.mapped(maps) for shard in corpus.training_shards())
        pairs = WordPairs.cooccurring(shards, (forms[0].size, forms[1].size))
        even = np.array([1 / (maps[side].max(initial=0) + 1) for side in (1, 0)], np.float32)
        forward, reverse = map(Direction, map(np.full, pairs.sizes[::-1], even))
        return cls("ibm1", forms, pairs, np.tile(even, (len(pairs) + 1, 1)), (forward, reverse))

    def maps(self, words: tuple[list[str], list[str]]) -> Maps:
        return self.forms[0].number(words[0]), self.forms[1].number(words[1])

    def aligner(self, words: tuple[list[str], list[str]]) -> Aligner:
        maps = self.maps(words)

        def align(shard: Shard) -> tuple[Grids, Floats]:
            shard = shard.mapped(maps)
            grids = self._translations(shard, self.pairs.locate(shard))
            likelihoods = [
                infer(self.kind, grid, direction.placement)[0]
                for grid, direction in zip(grids, self.directions, strict=True)
            ]
            return grids, np.array(likelihoods)

        return align

    def improved(
        self, kind: str, corpus: Corpus, workers: Workers, *, agree: bool = False
    ) -> tuple[Self, Floats]:
        """One round of EM. Also returns each direction's log-likelihood."""
        maps, sizes = self.maps(corpus.words), self.pairs.sizes
        placements = [
            {
                name: own.placement.get(name, first)
                for name, first in first_placement(kind, size).items()
            }
            for own, size in zip(self.directions, sizes, strict=True)
        ]

        def expect(shard: Shard) -> tuple[Ints, tuple[Floats, Floats], list[Placement]]:
            shard = shard.mapped(maps)
            entries = self.pairs.locate(shard)
            grids = self._translations(shard, entries)
            statistics = []
            for given, grid in enumerate(grids):
                likelihood, own = infer(kind, grid, placements[given])
                null = np.bincount(grid.generated.values, grid.null, sizes[1 - given])
                statistics.append(own | {"null": null, "likelihood": np.array([likelihood])})
            return entries, by_source(grids), statistics

        counts = np.zeros((len(self.pairs) + 1, 1 if agree else 2))
        totals: tuple[Placement, Placement] = {}, {}
        for entries, posteriors, statistics in workers.map(expect, corpus.training_shards()):
            _count(*posteriors, entries, counts)
            for total, own in zip(totals, statistics, strict=True):
                total |= {name: total.get(name, 0) + value for name, value in own.items()}

        translation = np.empty_like(self.translation)
        _normalise(
            counts, self.pairs.rows, self.pairs.columns, np.full(sizes[1], _TINY), translation
        )
        forward, reverse = (
            Direction(
                np.maximum(total["null"] / (total["null"].sum() + _TINY), FLOOR).astype(np.float32),
                refit(kind, placement, total, size),
            )
            for placement, total, size in zip(placements, totals, sizes, strict=True)
        )
        model = replace(self, kind=kind, translation=translation, directions=(forward, reverse))
        return model, np.concatenate([total["likelihood"] for total in totals])

    def finished(self) -> Self:
        """Without the word pairs that are improbable in both directions."""
        keep = np.maximum(*self.translation.T) >= _LEAST_SAVED
        keep[-1] = True
        translation = self.translation.compress(keep, axis=0)
        return replace(self, pairs=self.pairs.where(keep[:-1]), translation=translation)

    def translations(self, given: int) -> Floats:
        """p(generated | given) for each entry of `pairs`."""
        return self.translation[:-1, given]

    def null(self, side: int) -> Floats:
        return self.directions[1 - side].null

    def section(self) -> Section:
        arrays = self.pairs.arrays("pairs") | {"translation": self.translation}
        for side, own in enumerate(self.directions):
            arrays[f"forms{side}"] = self.forms[side].packed()
            named = own.placement | {"null": own.null}
            arrays |= {f"{name}{side}": array for name, array in named.items()}
        meta = {"kind": self.kind, "prefix_length": self.forms[0].prefix_length}
        return Section(FORMAT_VERSION, meta, arrays)

    @classmethod
    def from_section(cls, section: Section) -> Self:
        arrays, kind = section.arrays, section.meta["kind"]
        source, target = (
            Forms.unpacked(arrays[f"forms{side}"], section.meta["prefix_length"]) for side in (0, 1)
        )
        pairs = WordPairs.from_arrays(arrays, "pairs", (source.size, target.size))
        forward, reverse = (
            Direction(
                checked(arrays[f"null{side}"], pairs.sizes[1 - side]),
                {
                    name: checked(arrays[f"{name}{side}"], *first.shape)
                    for name, first in first_placement(kind, pairs.sizes[side]).items()
                },
            )
            for side in (0, 1)
        )
        translation = checked(arrays["translation"], len(pairs) + 1, 2)
        return cls(kind, (source, target), pairs, translation, (forward, reverse))

    def _translations(self, shard: Shard, entries: Ints) -> Grids:
        source, target = shard.sides
        forward, reverse = np.empty((2, len(entries)), np.float32)
        _gather(self.translation, entries, forward, reverse)
        forward = transposed(forward, source, target)
        return (
            Grid(source, target, forward, self.null(1).take(target.values)),
            Grid(target, source, reverse, self.null(0).take(source.values)),
        )
