import json
from pathlib import Path

import numpy as np
import pytest
from scipy import stats

from bitext.errors import TwinmineError
from clir.evaluation import holm, paired_p_value
from clir.experiment import read_experiment
from tests.clir.conftest import FRENCH, write_documents
from twinmine.api.evaluation import evaluate
from twinmine.api.experiments import experiment

EXPERIMENT = """
index = "fr.idx"
qrels = "qrels"
topics = "en.tsv"
from = "en"
monolingual = "French"
[variables]
model = "missing.tm"
[make]
"fr.idx" = "index docs.jsonl --lang fr"
[[runs]]
name = "French"
topics = "fr.tsv"
from = "fr"
[[runs]]
name = "R&D {method}"
tm = "$model"
grid = { method = ["first", "psq"], lexicon_size = [1, 100] }
[[runs]]
name = "No names"
drop_names = true
"""


@pytest.fixture
def folder(tmp_path):
    files = {
        "qrels": "1 0 price 1\n2 0 mayor 1\n3 0 apple 0\n",
        "en.tsv": "1\tbridge\n2\tlibrary of Kowalczyk\n",
        "fr.tsv": "1\tpont\n2\tbibliothèque\n",
        "whole.run": "1 Q0 price 1 2 x\n2 Q0 mayor 1 2 x\n",
        # The scores decide the order, and the second topic has no hits.
        "poor.run": "1 Q0 price 1 1 x\n1 Q0 apple 2 2 x\n",
        "plan.toml": EXPERIMENT,
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text, "utf-8")
    write_documents(tmp_path / "docs.jsonl", FRENCH)
    return tmp_path


def test_a_topic_with_no_hits_scores_zero(cli, folder):
    arguments = "evaluate", "qrels", "poor.run", "--monolingual", "whole.run", "--format", "json"
    whole, poor = json.loads(cli(*arguments, cwd=folder).stdout)
    assert (whole["MAP"], poor["MAP"], poor["share"], poor["R@100"]) == (1, 0.25, 0.25, 0.5)
    assert poor["p"] == pytest.approx(stats.ttest_rel([1, 1], [0.5, 0]).pvalue)


def test_runs_and_measures_that_cannot_be_scored(folder):
    (folder / "other.run").write_text("Q1 Q0 price 1 2 x\n")
    with pytest.raises(TwinmineError, match="no topic in common"):
        evaluate(folder / "qrels", folder / "other.run")
    with pytest.raises(TwinmineError, match="Unknown measure 'P'"):
        evaluate(folder / "qrels", folder / "poor.run", measures="P")


def test_significance_agrees_with_scipy():
    gains = np.random.default_rng(1).normal(0.4, 1, 12)
    exact = stats.permutation_test((gains,), np.mean, permutation_type="samples").pvalue
    assert paired_p_value(gains, "randomisation") == pytest.approx(exact, abs=0.01)
    assert paired_p_value(gains, "t") == pytest.approx(stats.ttest_1samp(gains, 0).pvalue)
    assert paired_p_value(0 * gains, "wilcoxon") == 1
    assert holm([0.04, 0.01, 0.03, 0.6]) == pytest.approx([0.09, 0.04, 0.09, 0.6])


def test_an_experiment_writes_runs_tables_and_plots(cli, folder, model):
    printed = cli("experiment", "plan.toml", "--set", f"model={model}", cwd=folder).stdout
    results = folder / "plan-results"
    assert printed == (results / "table.md").read_text()
    assert r"R\&D psq lexicon\_size=100 & \textbf{1.0000}" in (results / "table.tex").read_text()
    assert len(list((results / "runs").iterdir())) == 6
    assert all(
        (results / f"{name}.svg").stat().st_size for name in ("precision-recall", "differences")
    )

    made = (results / "fr.idx").stat().st_mtime_ns
    again = experiment(folder / "plan.toml", results, variables={"model": str(model)})
    assert [run.share for run in again.runs] == [1, 0.5, 1, 0.5, 1, 0]
    assert (results / "fr.idx").stat().st_mtime_ns == made
    write_documents(folder / "docs.jsonl", {"price": "Un pont."})
    assert (
        experiment(folder / "plan.toml", results, variables={"model": str(model)})
        .runs[0]
        .means["MAP"]
        == 0.5
    )


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("drop_names", "drop_name", "Did you mean 'drop_names'"),
        ('"psq"', '"psk"', "Unknown method 'psk'"),
        ("No names", "French", "Two runs"),
        ('monolingual = "French"', 'monolingual = "Greek"', "Unknown run 'Greek'"),
        ("[make]", "[make", "plan.toml.*line 9"),
        ("", "", "missing.tm, which is missing"),
    ],
)
def test_a_faulty_experiment_stops_before_any_work(folder, old, new, message):
    (folder / "plan.toml").write_text(EXPERIMENT.replace(old, new))
    with pytest.raises(TwinmineError, match=message):
        experiment(folder / "plan.toml", folder / "results")
    assert not (folder / "results").exists()


@pytest.mark.parametrize("path", sorted(Path(__file__).parents[2].glob("experiments/*.toml")))
def test_the_shipped_experiments_are_sound(path):
    assert len(read_experiment(path).runs) > 1
