"""A trained model: its lexicon, and what it needs to link new text."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from bitext.languages import LanguagePair
from bitext.lexicon import Lexicon, Table
from bitext.ragged import Floats, offsets_of
from bitext.workers import SERIAL, Workers
from tmtrain.words.classic import ClassicModel
from tmtrain.words.corpus import MAX_LINKED_LENGTH, Corpus, Shard
from tmtrain.words.links import THRESHOLD, LinkedPair, LinkedShard, check_method, choose_links


@dataclass(frozen=True)
class WordModel:
    languages: LanguagePair
    parameters: ClassicModel
    counts: tuple[Floats, Floats]
    pretokenized: bool

    @cached_property
    def lexicon(self) -> Lexicon:
        model = self.parameters
        words = model.forms[0].known, model.forms[1].known
        tables = []
        for side in (0, 1):
            probabilities = model.directions[side].translation[:-1]
            keep = probabilities >= 0.005
            given, generated = model.pairs.words(side)[keep], model.pairs.words(1 - side)[keep]
            tables.append(Table.from_entries(given, generated, probabilities[keep], len(words[side])))
        return Lexicon(self.languages, words, (tables[0], tables[1]), self.counts, ("trained",))

    def link(
        self,
        pairs: Iterable[tuple[str, str]],
        *,
        method: str = "posterior",
        workers: Workers = SERIAL,
    ) -> Iterator[LinkedPair]:
        corpus = Corpus(pairs, pretokenized=self.pretokenized)
        for linked in self.link_corpus(corpus, method=method, workers=workers):
            yield from linked.pairs()

    def link_corpus(
        self,
        corpus: Corpus,
        *,
        method: str = "posterior",
        threshold: float = THRESHOLD,
        workers: Workers = SERIAL,
    ) -> Iterator[LinkedShard]:
        check_method(method)
        align = self.parameters.aligner(corpus.words)

        def link(whole: Shard) -> LinkedShard:
            shard = whole.limited(MAX_LINKED_LENGTH).mapped(corpus.folding)
            cells, confidences = choose_links(shard, align(shard), method, threshold)
            pairs, sources, targets = shard.positions(cells)
            offsets = offsets_of(np.bincount(pairs, minlength=len(shard)))
            longer = np.maximum(np.maximum(shard.source.lengths, shard.target.lengths), 1)
            scores = np.minimum(np.bincount(pairs, confidences, len(shard)) / longer, 1)
            return LinkedShard(whole, corpus.surfaces, offsets, (sources, targets), confidences, scores)

        return workers.map(link, corpus.surface_shards())
