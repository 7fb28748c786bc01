"""The plots of an experiment, as SVG and PDF. They need the `plots` extra."""

import math
from collections.abc import Mapping
from pathlib import Path

import numpy as np
from matplotlib import rc_context
from matplotlib.figure import Figure

from bitext.files import replacing
from bitext.ragged import Floats
from clir.evaluation import RECALL_LEVELS, Evaluation

_LINES = ("-", "--", ":", "-.")
_MARKERS = "osD^vP<>X*"
_COLUMNS = 3


def plot_precision(curves: Mapping[str, Floats], stem: Path) -> None:
    """Interpolated precision at eleven levels of recall."""
    figure = Figure((8, max(4.5, 0.22 * len(curves))), layout="constrained")
    axes = figure.subplots()
    for number, (name, curve) in enumerate(curves.items()):
        style = {"linestyle": _LINES[number // 10 % len(_LINES)], "marker": _MARKERS[number % 10]}
        axes.plot(RECALL_LEVELS, curve, label=_plain(name), markersize=4, **style)  # type: ignore[arg-type]
    axes.set(xlabel="Recall", ylabel="Precision", xlim=(0, 1), ylim=(0, 1))
    axes.grid(alpha=0.3)
    figure.legend(loc="outside right upper", frameon=False, fontsize="small")
    _save(figure, stem)


def plot_differences(evaluation: Evaluation, stem: Path) -> None:
    """For each run, its gain over the baseline on each topic, from the largest gain down."""
    measure = evaluation.measures[0]
    scores = {run.name: run.by_topic[measure] for run in evaluation.runs}
    baseline = scores.pop(evaluation.baseline)
    columns = min(len(scores), _COLUMNS)
    rows = math.ceil(len(scores) / columns)
    figure = Figure((max(3.6 * columns, 6), 2.3 * rows + 0.8), layout="constrained")
    grid = figure.subplots(rows, columns, sharey=True, squeeze=False).ravel()
    for axes, (name, own) in zip(grid, scores.items(), strict=False):
        gains = np.sort(own - baseline)[::-1]
        axes.stairs(gains.clip(min=0), fill=True, color="tab:blue")
        axes.stairs(gains.clip(max=0), fill=True, color="tab:orange")
        axes.axhline(0, color="black", linewidth=0.5)
        better, worse = (gains > 0).sum(), (gains < 0).sum()
        axes.set_title(f"{_plain(name)}\n{better} better, {worse} worse", fontsize="medium")
    for axes in grid[len(scores) :]:
        axes.remove()
    figure.supxlabel("Topics, by difference")
    figure.suptitle(f"{measure} minus that of {_plain(evaluation.baseline)}")
    _save(figure, stem)


def _plain(name: str) -> str:
    return name.replace("$", r"\$")


def _save(figure: Figure, stem: Path) -> None:
    """With no date and no random ids, so that the same results give the same bytes."""
    for kind, date in (("svg", "Date"), ("pdf", "CreationDate")):
        with rc_context({"svg.hashsalt": ""}), replacing(f"{stem}.{kind}") as temporary:
            figure.savefig(temporary, format=kind, metadata={date: None})
