"""Scoring runs, and testing whether they differ."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

import ir_measures
import numpy as np

from bitext.errors import TwinmineError
from bitext.formats.runs import Qrels, Run
from bitext.ragged import Floats

Test = Literal["t", "randomisation", "wilcoxon"]

MEASURES = ("MAP", "nDCG@10", "P@10", "R@100", "MRR")
RECALL_LEVELS = tuple(level / 10 for level in range(11))
_SHUFFLES = 10_000


class Scored(NamedTuple):
    name: str
    by_topic: dict[str, Floats]  # for each measure, in the order of the evaluation's topics
    share: float | None  # of the same-language run's first measure
    p_value: float | None  # of the first measure against the baseline, after Holm's correction

    @property
    def means(self) -> dict[str, float]:
        return {measure: float(values.mean()) for measure, values in self.by_topic.items()}


@dataclass(frozen=True)
class Evaluation:
    topics: list[str]
    measures: Sequence[str]
    runs: list[Scored]
    baseline: str
    test: Test


def judged_topics(qrels: Qrels) -> list[str]:
    """The topics that count: those with a relevant document."""
    return [topic for topic, grades in qrels.items() if max(grades.values()) > 0]


def parse_measure(name: str) -> Any:
    try:
        measure: Any = ir_measures.parse_measure(name)
        providers: Any = ir_measures.DefaultPipeline
        measure.validate_params()
        if measure.params.get("cutoff", 1) >= 1 and providers.supports(measure):
            return measure
    except (ValueError, NameError, AssertionError, KeyError, TypeError):
        pass
    raise TwinmineError(f"Unknown measure {name!r}. Examples: {', '.join(MEASURES)}, Bpref.")


def score_topics(qrels: Qrels, run: Run, measures: Sequence[str]) -> dict[str, Floats]:
    """Each measure for each judged topic. A topic that the run lacks scores zero."""
    places = {topic: place for place, topic in enumerate(judged_topics(qrels))}
    parsed = [parse_measure(name) for name in measures]
    values = {measure: np.zeros(len(places)) for measure in parsed}
    answered = {topic: run[topic] for topic in places if run.get(topic)}
    for found in ir_measures.iter_calc(list(values), {t: qrels[t] for t in places}, answered):
        values[found.measure][places[found.query_id]] = found.value
    return {name: values[measure] for name, measure in zip(measures, parsed, strict=True)}


def compare(
    scores: Mapping[str, dict[str, Floats]],
    topics: list[str],
    measures: Sequence[str],
    *,
    baseline: str,
    monolingual: str | None = None,
    test: Test = "t",
) -> Evaluation:
    """Set runs beside a baseline and a same-language run, by the first measure."""
    main = {name: values[measures[0]] for name, values in scores.items()}
    others = [name for name in scores if name != baseline]
    raw = [paired_p_value(main[name] - main[baseline], test) for name in others]
    corrected = dict(zip(others, holm(raw), strict=True))
    whole = float(main[monolingual].mean()) if monolingual else 0
    runs = [
        Scored(name, values, main[name].mean() / whole if whole else None, corrected.get(name))
        for name, values in scores.items()
    ]
    return Evaluation(topics, measures, runs, baseline, test)


def paired_p_value(differences: Floats, test: Test) -> float:
    """Two-sided. Smucker, Allan and Carterette (2007) compare these tests for retrieval."""
    if len(differences) < 2 or not differences.any():
        return 1.0
    if test == "randomisation":
        random, observed = np.random.default_rng(0), abs(differences.sum()) - 1e-12
        as_large = sum(
            int(
                (
                    abs(random.choice([-1, 1], (100, len(differences))) @ differences) >= observed
                ).sum()
            )
            for _ in range(_SHUFFLES // 100)
        )
        return (as_large + 1) / (_SHUFFLES + 1)
    if test == "wilcoxon":
        from scipy.stats import wilcoxon

        return float(wilcoxon(differences).pvalue)
    from scipy.special import stdtr

    error = differences.std(ddof=1) / np.sqrt(len(differences))
    return float(2 * stdtr(len(differences) - 1, -abs(differences.mean()) / max(error, 1e-300)))


def holm(p_values: Sequence[float]) -> list[float]:
    """Holm's (1979) step-down correction, which bounds the chance of any false finding."""
    corrected, highest = [1.0] * len(p_values), 0.0
    for rank, place in enumerate(sorted(range(len(p_values)), key=p_values.__getitem__)):
        highest = max(highest, min((len(p_values) - rank) * p_values[place], 1.0))
        corrected[place] = highest
    return corrected
