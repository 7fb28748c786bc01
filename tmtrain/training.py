"""Training word-alignment models on sentence pairs."""

from collections.abc import Iterable, Iterator

import numpy as np

from bitext.languages import LanguagePair
from bitext.lexicon import Lexicon
from bitext.workers import SERIAL, Workers
from tmtrain.words.classic import ClassicModel
from tmtrain.words.corpus import Corpus
from tmtrain.words.forms import Forms
from tmtrain.words.links import LinkedPair
from tmtrain.words.model import WordModel


def train_model(
    pairs: Iterable[tuple[str, str]],
    languages: LanguagePair,
    *,
    model: str = "joint",
    iterations: int | None = None,
    pretokenized: bool = False,
    workers: Workers = SERIAL,
) -> WordModel:
    corpus = Corpus(pairs, pretokenized=pretokenized)
    source, target = map(Forms.of, corpus.words, corpus.counts)
    state = ClassicModel.uniform(corpus, (source, target))
    maps = state.maps(corpus.words)
    for kind in ["ibm1"] * (iterations or 3) + ["hmm"] * (0 if model == "quick" else 3):
        shards = (shard.mapped(maps) for shard in corpus.training_shards() if shard.cell_count)
        if corpus.used:
            state, _ = state.improved(kind, shards, workers, agree=True)
    counts = [np.bincount(maps[s], corpus.counts[s], state.forms[s].size)[:-1] for s in (0, 1)]
    return WordModel(languages, state, (counts[0], counts[1]), pretokenized)


def train_lexicon(
    pairs: Iterable[tuple[str, str]],
    languages: LanguagePair,
    *,
    model: str = "joint",
    iterations: int | None = None,
    pretokenized: bool = False,
    workers: Workers = SERIAL,
) -> Lexicon:
    """The lexicon of `train_model`. `model="quick"` is the cheapest that is still useful."""
    return train_model(
        pairs, languages, model=model, iterations=iterations, pretokenized=pretokenized, workers=workers
    ).lexicon


def link_pairs(
    pairs: Iterable[tuple[str, str]],
    languages: LanguagePair,
    *,
    method: str = "posterior",
    pretokenized: bool = False,
    workers: Workers = SERIAL,
) -> Iterator[LinkedPair]:
    """Train the default model on the pairs, and link them with it."""
    listed = list(pairs)
    model = train_model(listed, languages, pretokenized=pretokenized, workers=workers)
    return model.link(listed, method=method, workers=workers)
