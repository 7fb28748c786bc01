"""Alignment error rates of the real command, with the test sentences after the training text."""

from itertools import chain, islice

from benchmarks.harness import TWINMINE, Row, measure
from bitext.files import read_lines
from bitext.formats.pharaoh import read_links
from tmtrain.words.accuracy import Accuracy

HANSARDS = "hansards-en-fr"


def prepare(setting, name, size):
    """The two lower-cased files of a set's first `size` pairs and its test pairs."""
    folder, files = setting.data / "data/word-alignment" / name, []
    for language in name.split("-")[1:]:
        training = islice(read_lines(next(folder.glob(f"train.{language}*"))), size)
        lines = chain(training, read_lines(folder / f"test.{language}"))
        files.append(setting.scratch / f"{name}-{size}.{language}")
        with files[-1].open("w", encoding="utf-8") as file:
            file.writelines(f"{line.lower()}\n" for line in lines)
    return files


def train(setting, files, *options):
    languages = ",".join(file.suffix[1:] for file in files)
    output = setting.scratch / "model.tm"
    return measure(
        [*TWINMINE, "train", *files, "--langs", languages, "--pretokenized", "-o", output, *options]
    )


def trained_and_scored(setting, name, size, *options):
    """The error rate in percent, and the cost of the whole command."""
    links = setting.scratch / "links"
    cost = train(setting, prepare(setting, name, size), "--links", links, *options)
    gold = list(read_links(setting.data / "data/word-alignment" / name / "test.gold"))
    tail = setting.scratch / "test.links"
    tail.write_text("".join(links.read_text().splitlines(keepends=True)[-len(gold) :]))
    accuracy = Accuracy()
    for proposed, own in zip(read_links(tail), gold, strict=True):
        accuracy.add(proposed.sure, own)
    return f"{100 * accuracy.error_rate:.1f}", cost


def run(setting):
    for name, size in (
        ("xlwa-en-es", 1_002),
        ("xlwa-en-et", 1_002),
        ("kftt-ja-en", 20_000),
        (HANSARDS, 5_000),
        (HANSARDS, 100_000),
        (HANSARDS, 400_000),
    ):
        error_rate, cost = trained_and_scored(setting, name, size)
        spent = f"{cost.cpu_seconds:.1f} CPU s, {cost.peak_megabytes:.0f} MB"
        yield Row(f"AER, {name}, {size:,} pairs", f"{error_rate} ({spent})")
    for model in ("quick", "ibm1", "ibm2", "hmm", "ibm3", "ibm4", "ibm5"):
        error_rate, cost = trained_and_scored(setting, HANSARDS, 5_000, "--model", model)
        yield Row(
            f"AER, {HANSARDS}, 5,000 pairs, {model}", f"{error_rate} ({cost.cpu_seconds:.1f} CPU s)"
        )
