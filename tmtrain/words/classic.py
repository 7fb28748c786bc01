"""The classic models: one table of word pairs, and what each model adds to it, trained by EM.

With `agree`, a link is counted by the product of its posteriors in the two directions (Liang, Taskar
and Klein 2006, "Alignment by agreement").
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
from tmtrain.words.table import WordPairs, gather

FORMAT_VERSION = 1
FLOOR = 1e-9  # the probability of a word pair that the table lacks
_LEAST_SAVED = 1e-4


@kernel
def _scatter(weights: Floats, entries: Ints, counts: Floats) -> None:
    for cell in range(len(entries)):
        counts[np.uint32(entries[cell])] += weights[cell]


@kernel
def _normalise(counts: Floats, given: Ints, totals: Floats, out: Floats) -> None:
    for entry in range(len(given)):
        totals[given[entry]] += counts[entry]
    for entry in range(len(given)):
        out[entry] = max(counts[entry] / (totals[given[entry]] + 1e-30), FLOOR)


@dataclass(frozen=True)
class Direction:
    translation: Floats  # t(generated | given) for each entry, and last for a missing one
    null: Floats  # t(generated | the null word)
    placement: Placement = field(default_factory=dict)  # all that is not lexical


@dataclass(frozen=True)
class ClassicModel:
    kind: str  # the model that the parameters were last trained for
    forms: tuple[Forms, Forms]
    pairs: WordPairs
    directions: tuple[Direction, Direction]

    @classmethod
    def uniform(cls, corpus: Corpus, forms: tuple[Forms, Forms]) -> Self:
        maps = forms[0].number(corpus.words[0]), forms[1].number(corpus.words[1])
        shards = (shard.mapped(maps) for shard in corpus.training_shards())
        pairs = WordPairs.cooccurring(shards, (forms[0].size, forms[1].size))
        forward, reverse = (
            Direction(
                *(
                    np.full(size, 1 / max(len(generated.known), 1), np.float32)
                    for size in (len(pairs) + 1, generated.size)
                )
            )
            for generated in forms[::-1]
        )
        return cls("ibm1", forms, pairs, (forward, reverse))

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

        def expect(shard: Shard) -> tuple[Ints, list[Floats], list[Placement]]:
            shard = shard.mapped(maps)
            entries = self.pairs.locate(shard)
            grids = self._translations(shard, entries)
            statistics = []
            for given, grid in enumerate(grids):
                likelihood, own = infer(kind, grid, placements[given])
                null = np.bincount(grid.generated.values, grid.null, sizes[1 - given])
                statistics.append(own | {"null": null, "likelihood": np.array([likelihood])})
            forward, reverse = by_source(grids)
            weights = [np.multiply(forward, reverse, forward)] if agree else [forward, reverse]
            return entries, weights, statistics

        counts = [np.zeros(len(self.pairs) + 1) for _ in range(1 if agree else 2)]
        totals: tuple[Placement, Placement] = {}, {}
        for entries, weights, statistics in workers.map(expect, corpus.training_shards()):
            for own_weights, own_counts in zip(weights, counts, strict=True):
                _scatter(own_weights, entries, own_counts)
            for total, own in zip(totals, statistics, strict=True):
                total |= {name: total.get(name, 0) + value for name, value in own.items()}

        def maximise(given: int) -> Direction:
            translation = np.full(len(self.pairs) + 1, FLOOR, np.float32)
            sums = np.zeros(sizes[given])
            _normalise(counts[0 if agree else given], self.pairs.words(given), sums, translation)
            null = np.maximum(totals[given]["null"] / (totals[given]["null"].sum() + FLOOR), FLOOR)
            placement = refit(kind, placements[given], totals[given], sizes[given])
            return Direction(translation, null.astype(np.float32), placement)

        forward, reverse = workers.map(maximise, (0, 1))
        likelihoods = np.concatenate([total["likelihood"] for total in totals])
        return replace(self, kind=kind, directions=(forward, reverse)), likelihoods

    def finished(self) -> Self:
        """Without the word pairs that are improbable in both directions."""
        forward, reverse = self.directions
        keep = np.maximum(forward.translation, reverse.translation) >= _LEAST_SAVED
        keep[-1] = True
        forward, reverse = (
            replace(own, translation=own.translation[keep]) for own in self.directions
        )
        return replace(self, pairs=self.pairs.where(keep[:-1]), directions=(forward, reverse))

    def translations(self, given: int) -> Floats:
        """p(generated | given) for each entry of `pairs`."""
        return self.directions[given].translation[:-1]

    def null(self, side: int) -> Floats:
        return self.directions[1 - side].null

    def section(self) -> Section:
        arrays = self.pairs.arrays("pairs")
        for side, own in enumerate(self.directions):
            arrays[f"forms{side}"] = self.forms[side].packed()
            named = own.placement | {"translation": own.translation, "null": own.null}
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
                checked(arrays[f"translation{side}"], len(pairs) + 1),
                checked(arrays[f"null{side}"], pairs.sizes[1 - side]),
                {
                    name: checked(arrays[f"{name}{side}"], *first.shape)
                    for name, first in first_placement(kind, pairs.sizes[side]).items()
                },
            )
            for side in (0, 1)
        )
        return cls(kind, (source, target), pairs, (forward, reverse))

    def _translations(self, shard: Shard, entries: Ints) -> Grids:
        forward, reverse = self.directions
        source, target = shard.sides
        cells = transposed(gather(forward.translation, entries), source, target)
        return (
            Grid(source, target, cells, forward.null[target.values]),
            Grid(target, source, gather(reverse.translation, entries), reverse.null[source.values]),
        )
