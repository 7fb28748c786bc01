"""The driver: which rounds each model takes, running them, and resuming after an interruption."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from bitext.arrayfile import load_section, reporting_damage, save_sections
from bitext.errors import TwinmineError
from bitext.progress import log
from bitext.workers import Workers
from tmtrain.words.classic import FORMAT_VERSION, ClassicModel
from tmtrain.words.corpus import Corpus
from tmtrain.words.forms import Forms
from tmtrain.words.model import Parameters, parameters_of

# The stages of each model, and the rounds of each stage.
SCHEDULES = {
    "joint": {"ibm1": 3, "hmm": 3},
    "quick": {"ibm1": 4},
    "ibm1": {"ibm1": 5},
    "ibm2": {"ibm1": 2, "ibm2": 5},
    "hmm": {"ibm1": 5, "hmm": 5},
}
MAX_ITERATIONS = 1_000
_CHECKPOINT = "checkpoint"


@dataclass(frozen=True)
class Recipe:
    model: str = "joint"
    iterations: int | None = None  # of the last stage
    singletons_as_unknown: bool = False

    def __post_init__(self) -> None:
        if self.model not in SCHEDULES:
            raise TwinmineError(
                f"Unknown model {self.model!r}. Choose from {', '.join(SCHEDULES)}."
            )
        if self.iterations is not None and not 1 <= self.iterations <= MAX_ITERATIONS:
            raise TwinmineError(
                f"The iterations must be from 1 to {MAX_ITERATIONS:,}, not {self.iterations:,}."
            )

    def rounds(self) -> list[str]:
        stages = dict(SCHEDULES[self.model])
        if self.iterations:
            stages[list(stages)[-1]] = self.iterations
        return [stage for stage, count in stages.items() for _ in range(count)]


class Round(NamedTuple):
    number: int
    total: int
    stage: str
    log_likelihoods: tuple[float, float]  # of the target given the source, and the reverse
    perplexities: tuple[float, float]


def run_rounds(
    corpus: Corpus,
    recipe: Recipe,
    workers: Workers,
    report: Callable[[Round], None] = lambda _: None,
    checkpoint: Path | None = None,
) -> Parameters:
    """Train. After each round the parameters go to `checkpoint`, which the caller removes."""
    stages = recipe.rounds() if corpus.used else []
    run = f"{corpus.fingerprint()} {recipe}" if checkpoint else ""
    done, parameters = _resume(checkpoint, run) or (0, _start(corpus, recipe))
    tokens = np.array([corpus.counts[1].sum(), corpus.counts[0].sum()])
    for number, stage in enumerate(stages[done:], done + 1):
        agree = recipe.model in ("joint", "quick")
        parameters, likelihoods = parameters.improved(stage, corpus, workers, agree=agree)
        if checkpoint:
            section = parameters.section()
            meta = {**section.meta, "run": run, "rounds": number}
            save_sections(checkpoint, {_CHECKPOINT: replace(section, meta=meta)})
        forward, reverse = likelihoods.tolist()
        first, second = np.exp(-likelihoods / tokens).tolist()
        report(Round(number, len(stages), stage, (forward, reverse), (first, second)))
    return parameters.finished()


def _start(corpus: Corpus, recipe: Recipe) -> Parameters:
    least = 2 if recipe.singletons_as_unknown else 1
    source, target = (Forms.of(corpus.words[s], corpus.counts[s], least=least) for s in (0, 1))
    return ClassicModel.uniform(corpus, (source, target))


def _resume(checkpoint: Path | None, run: str) -> tuple[int, Parameters] | None:
    if checkpoint is None or not checkpoint.exists():
        return None
    section = load_section(checkpoint, _CHECKPOINT, FORMAT_VERSION)
    with reporting_damage(checkpoint):
        if section.meta["run"] != run:
            log.info("%s is of other text or settings, so training starts afresh.", checkpoint)
            return None
        log.info("Resuming after round %d.", section.meta["rounds"])
        return int(section.meta["rounds"]), parameters_of(section)
