"""Scoring runs against relevance judgements."""

from collections.abc import Sequence
from pathlib import Path

from bitext.errors import TwinmineError
from bitext.files import PathLike
from bitext.formats.runs import read_qrels, read_run
from bitext.progress import log
from clir import evaluation
from clir.evaluation import MEASURES, Evaluation, Test


def evaluate(
    qrels: PathLike,
    *runs: PathLike,
    measures: str | Sequence[str] = MEASURES,
    baseline: PathLike | None = None,
    monolingual: PathLike | None = None,
    test: Test = "t",
) -> Evaluation:
    """Score TREC runs on every topic that has a relevant document; one with no hits scores zero.

    The first measure is tested against `baseline` (by default the first run), and given as a
    share of that of the `monolingual` run.
    """
    names = measures.replace(",", " ").split() if isinstance(measures, str) else list(measures)
    if not runs or not names:
        raise TwinmineError("Give at least one run and one measure.")
    judgements = read_qrels(qrels)
    topics = evaluation.judged_topics(judgements)
    paths = list(dict.fromkeys(Path(path) for path in (monolingual, baseline, *runs) if path))
    distinct = len({path.name for path in paths}) == len(paths)
    labels = {path: path.name if distinct else str(path) for path in paths}
    scores = {}
    for path, label in labels.items():
        run = read_run(str(path))
        if run and not run.keys() & judgements.keys():
            raise TwinmineError(
                f"{path} and {qrels} have no topic in common: "
                f"their ids look like {next(iter(run))!r} and {topics[0]!r}."
            )
        if missing := sum(topic not in run for topic in topics):
            log.warning("%s has no hits for %d of %d topics: zero.", path, missing, len(topics))
        if unjudged := len(run.keys() - judgements.keys()):
            log.warning("%s has %d topics with no judgements: left out.", path, unjudged)
        scores[label] = evaluation.score_topics(judgements, run, names)
    return evaluation.compare(
        scores,
        topics,
        names,
        baseline=labels[Path(baseline or monolingual or runs[0])],
        monolingual=labels[Path(monolingual)] if monolingual else None,
        test=test,
    )
