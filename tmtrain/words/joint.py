"""The default model: two HMMs that share one table of link counts, and are trained to agree.

A link is counted by the product of its two posteriors (Liang, Taskar and Klein 2006). That alone
would teach nothing about a word with several partners, which one direction cannot express, so a
link of one direction also counts, for less, if it extends an agreed one. Only links that some pair
makes likely enter the table, which therefore stays small.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from bitext.arrayfile import Section
from bitext.kernels import kernel
from bitext.lexicon import Lexicon
from bitext.ragged import Floats, Ints
from bitext.workers import Workers
from tmtrain.words import hmm
from tmtrain.words.backoff import PREFIX_LENGTHS, Level, SoftLinks, linked_mass, translation_ratios
from tmtrain.words.classic import FORMAT_VERSION, ClassicModel
from tmtrain.words.corpus import Corpus, Maps, Shard
from tmtrain.words.forms import Forms, checked
from tmtrain.words.grids import Aligner, Grids, by_source
from tmtrain.words.spelling import Spellings
from tmtrain.words.spool import Spool
from tmtrain.words.table import PairCounter, WordPairs

KIND = "joint"
SEED_PREFIX_LENGTH = 4
_WORDS_WITH_OWN_JUMPS = 200
_LEAST_COUNTED = 0.005
_LEAST_CONSIDERED = 0.02  # the sum of a cell's two posteriors
_EXTENSION = 0.4  # the weight of a link that extends an agreed one
# Any other link of one direction counts this share of that, so that rare words keep a translation.
_ONE_SIDED = 0.05
_PRIOR_LEXICON_LINKS = 3.0  # how many links a sure entry of a prior lexicon is worth


@kernel
def _agree(
    forward: Floats,
    reverse: Floats,
    source_offsets: Ints,
    target_offsets: Ints,
    extension: float,
    cells: Ints,
    weights: Floats,
) -> int:
    """Write the cells that are worth counting, and return their number."""
    size = start = 0
    for pair in range(len(source_offsets) - 1):
        width = target_offsets[pair + 1] - target_offsets[pair]
        end = start + width * (source_offsets[pair + 1] - source_offsets[pair])
        for place in range(np.uint64(start), np.uint64(end)):
            one, other = forward[place], reverse[place]
            if one + other < _LEAST_CONSIDERED:
                continue
            cell = np.int64(place)
            j = (cell - start) % width
            beside = above = 0.0
            if j > 0:
                beside += forward[cell - 1] * reverse[cell - 1]
            if j < width - 1:
                beside += forward[cell + 1] * reverse[cell + 1]
            if cell - width >= start:
                above += forward[cell - width] * reverse[cell - width]
            if cell + width < end:
                above += forward[cell + width] * reverse[cell + width]
            extending = one * (1 - other) * min(beside, 1) + other * (1 - one) * min(above, 1)
            cells[size] = cell
            weights[size] = one * other + extension * (extending + _ONE_SIDED * (one + other))
            size += weights[size] > _LEAST_COUNTED
        start = end
    return size


def agreed_links(shard: Shard, grids: Grids, extension: float) -> SoftLinks:
    cells, weights = np.empty(shard.cell_count, np.int32), np.empty(shard.cell_count, np.float32)
    offsets = shard.source.offsets, shard.target.offsets
    size = _agree(*by_source(grids), *offsets, extension, cells, weights)
    return SoftLinks(cells[:size].copy(), weights[:size].copy())


@dataclass(frozen=True)
class _Expected:
    """What a round learns from one shard."""

    links: SoftLinks
    alike: tuple[Ints, Floats]
    words: tuple[Ints, Ints]  # of each link
    unlinked: Floats  # by word: the source side, then the target side
    jumps: Floats
    likelihoods: Floats


@dataclass(frozen=True)
class JointModel:
    views: tuple[tuple[Forms, Forms], ...]  # whole words, then each kind of prefix
    words: Level
    jumps: Floats  # for each direction
    # During training: each shard's share of the counts, and its cells that are spelled alike.
    memory: Spool | None = None

    @classmethod
    def seeded(
        cls, seed: ClassicModel, corpus: Corpus, workers: Workers, prior: Lexicon | None
    ) -> tuple[Self, Floats]:
        """Count the links of a simpler model. Also returns that model's log-likelihoods."""
        source, target = map(Forms.of, corpus.words, corpus.counts)
        maps = source.number(corpus.words[0]), target.number(corpus.words[1])
        sizes = source.size, target.size
        frequencies = [
            np.bincount(maps[s], corpus.counts[s], sizes[s]).astype(np.float32) for s in (0, 1)
        ]
        words = Level.of(*PairCounter(sizes).result(), frequencies, frequencies)
        jumps = np.stack([hmm.first_jumps(_WORDS_WITH_OWN_JUMPS + 1)] * 2)
        empty = cls(_views(source, target, words), words, jumps)
        align, spellings = seed.aligner(corpus.words), Spellings.of(corpus.words)

        def expect(shard: Shard) -> _Expected:
            grids, likelihoods = align(shard)
            links = agreed_links(shard, grids, 0.0)
            return empty._expected(
                shard.mapped(maps), links, spellings.alike(shard), jumps, likelihoods
            )

        model, likelihoods = empty._maximised(workers.map(expect, corpus.training_shards()), prior)
        return replace(model, jumps=jumps), likelihoods

    @property
    def forms(self) -> tuple[Forms, Forms]:
        return self.views[0]

    @property
    def pairs(self) -> WordPairs:
        return self.words.pairs

    def aligner(self, words: tuple[list[str], list[str]]) -> Aligner:
        levels, maps, spellings = self._levels, self._maps(words), Spellings.of(words)

        def align(shard: Shard) -> tuple[Grids, Floats]:
            grids = translation_ratios(shard, levels, maps, spellings.alike(shard))
            return grids, self._infer(shard.mapped(maps[0]), grids, counting=False)[1]

        return align

    def improved(
        self, corpus: Corpus, workers: Workers, prior: Lexicon | None
    ) -> tuple[Self, Floats]:
        """One round. Also returns each direction's log-likelihood, with every token held out."""
        levels, maps = self._levels, self._maps(corpus.words)

        def expect(job: tuple[Shard, list[np.ndarray]]) -> _Expected:
            shard, (cells, weights, alike_cells, likeness) = job
            alike, words = (alike_cells, likeness), shard.mapped(maps[0])
            grids = translation_ratios(shard, levels, maps, alike, SoftLinks(cells, weights))
            jumps, likelihoods = self._infer(words, grids, counting=True)
            return self._expected(
                words, agreed_links(shard, grids, _EXTENSION), alike, jumps, likelihoods
            )

        jobs = zip(corpus.training_shards(), self.memory or (), strict=True)
        return self._maximised(workers.map(expect, jobs), prior)

    def finished(self) -> Self:
        return replace(self, memory=None)

    def translations(self, given: int) -> Floats:
        """p(generated | given) for each entry of `pairs`."""
        return self.words.counts[:-1] / self.words.totals[given][self.pairs.words(given)]

    def null(self, side: int) -> Floats:
        unlinked = self.words.unlinked[side]
        return unlinked / np.float32(max(unlinked.sum(), 1e-9))

    def section(self) -> Section:
        arrays = self.pairs.arrays("pairs") | {
            "counts": self.words.counts[:-1],
            "jumps": self.jumps,
        }
        for side, forms in enumerate(self.forms):
            arrays[f"forms{side}"] = forms.packed()
            arrays[f"frequencies{side}"] = self.words.frequencies[side]
            arrays[f"unlinked{side}"] = self.words.unlinked[side]
        return Section(FORMAT_VERSION, {"kind": KIND}, arrays)

    @classmethod
    def from_section(cls, section: Section) -> Self:
        arrays = section.arrays
        source, target = (Forms.unpacked(arrays[f"forms{side}"], None) for side in (0, 1))
        pairs = WordPairs.from_arrays(arrays, "pairs", (source.size, target.size))
        frequencies, unlinked = (
            [checked(arrays[f"{name}{side}"], pairs.sizes[side]) for side in (0, 1)]
            for name in ("frequencies", "unlinked")
        )
        words = Level.of(pairs, checked(arrays["counts"], len(pairs)), frequencies, unlinked)
        jumps = checked(arrays["jumps"], 2, *hmm.first_jumps(_WORDS_WITH_OWN_JUMPS + 1).shape)
        return cls(_views(source, target, words), words, jumps)

    @cached_property
    def _levels(self) -> list[Level]:
        # No word is empty, so "" stands for the unknown one.
        maps = self._maps(([*self.forms[0].known, ""], [*self.forms[1].known, ""]))
        coarser = zip(self.views[1:], maps[1:], strict=True)
        return [self.words] + [
            self.words.coarsened(own, (source.size, target.size))
            for (source, target), own in coarser
        ]

    def _maps(self, words: tuple[list[str], list[str]]) -> list[Maps]:
        return [(source.number(words[0]), target.number(words[1])) for source, target in self.views]

    def _infer(self, words: Shard, grids: Grids, *, counting: bool) -> tuple[Floats, Floats]:
        """Turn ratios into posteriors. Returns the expected jumps and the log-likelihoods."""
        jumps, likelihoods = [], []
        for given, grid in enumerate(grids):
            classes = np.minimum(words.sides[given].values, _WORDS_WITH_OWN_JUMPS) + 1
            gain, counts = hmm.infer_hmm(grid, classes, self.jumps[given], counting=counting)
            frequencies = np.maximum(self.words.frequencies[1 - given], 1)
            unigrams = frequencies.take(words.sides[1 - given].values) / frequencies.sum()
            likelihoods.append(gain + np.log(unigrams).sum(dtype=np.float64))
            jumps.append(counts)
        return np.stack(jumps), np.array(likelihoods)

    def _expected(
        self,
        words: Shard,
        links: SoftLinks,
        alike: tuple[Ints, Floats],
        jumps: Floats,
        likelihoods: Floats,
    ) -> _Expected:
        ends, masses = linked_mass(words, links)
        unlinked = [
            np.bincount(side.values, np.maximum(1 - mass, 0), size)
            for side, mass, size in zip(words.sides, masses, self.pairs.sizes, strict=True)
        ]
        linked_words = words.source.values[ends[0]], words.target.values[ends[1]]
        return _Expected(links, alike, linked_words, np.concatenate(unlinked), jumps, likelihoods)

    def _maximised(self, shards: Iterable[_Expected], prior: Lexicon | None) -> tuple[Self, Floats]:
        counter, memory = PairCounter(self.pairs.sizes), Spool()
        unlinked, jumps = np.zeros(sum(self.pairs.sizes)), np.zeros(self.jumps.shape)
        likelihoods = np.zeros(2)
        for expected in shards:
            counter.add(*expected.words, expected.links.weights)
            memory.append(*expected.links, *expected.alike)
            unlinked += expected.unlinked
            jumps += expected.jumps
            likelihoods += expected.likelihoods
        for entries in _entries(prior, self.forms) if prior else ():
            counter.add(*entries)
        by_side = np.split(unlinked.astype(np.float32), [self.pairs.sizes[0]])
        words = Level.of(*counter.result(), self.words.frequencies, by_side)
        refitted = np.stack([hmm.refit_jumps(counts) for counts in jumps])
        return replace(self, words=words, jumps=refitted, memory=memory), likelihoods


def _views(source: Forms, target: Forms, words: Level) -> tuple[tuple[Forms, Forms], ...]:
    prefixes = (
        (
            Forms.of(source.known, words.frequencies[0][:-1], length),
            Forms.of(target.known, words.frequencies[1][:-1], length),
        )
        for length in PREFIX_LENGTHS
    )
    return (source, target), *prefixes


def _entries(prior: Lexicon, forms: tuple[Forms, Forms]) -> Iterator[tuple[Ints, Ints, Floats]]:
    """The prior's entries between words of the corpus, as link counts: half from each table."""
    numbers = [own.number(words) for own, words in zip(forms, prior.words, strict=True)]
    for side, table in enumerate(prior.tables):
        given, generated = numbers[side][table.given()], numbers[1 - side][table.generated]
        known = (given < len(forms[side].known)) & (generated < len(forms[1 - side].known))
        known &= table.probabilities > _LEAST_COUNTED
        ends = given[known], generated[known]
        weights = (table.probabilities[known] * _PRIOR_LEXICON_LINKS / 2).astype(np.float32)
        yield ends[side], ends[1 - side], weights
