"""`clean` on news pairs of which half are spoiled.

Settings were chosen on NTREX en-de and en-zh, and on the first 10,000 pairs of each news mix.
"""

import json
from collections.abc import Iterator, Sequence

import numpy as np

from aligner.clean.cleaner import Cleaner, Training
from aligner.clean.faults import FAULTS
from benchmarks.harness import TWINMINE, Row, Setting, measure
from benchmarks.spoiling import KINDS, Pair, spoil
from bitext.files import read_lines
from bitext.formats.pairs import read_pairs

NEWS_PAIRS = 9_000  # after these, the Chinese mix turns from news to textbook sentences
UNTAUGHT = ("cut short", "shifted")


def run(setting: Setting) -> Iterator[Row]:
    foreign = [line for language in ("fr", "es", "ja") for line in _ntrex(setting, language)]
    for language in ("de", "zh"):
        folder = setting.data / "data" / "clir" / f"train-en-{language}"
        files = [folder / f"train.{side}.gz" for side in ("en", language)]
        news = [pair.texts for pair in read_pairs(files, ("en", language))]
        spoiled = spoil(news[10_000:][:NEWS_PAIRS], foreign, seed=1)
        yield _command_row(setting, f"news en-{language}", language, spoiled)
        yield _untaught_row(language, spoiled)
    for language in ("de", "zh", "ru", "ar", "hi", "th", "sw"):
        pairs = list(zip(_ntrex(setting, "en"), _ntrex(setting, language), strict=True))
        yield _command_row(setting, f"NTREX en-{language}", language, spoil(pairs, foreign, seed=1))


def _ntrex(setting: Setting, language: str) -> list[str]:
    (path,) = (setting.data / "data" / "documents" / "ntrex").glob(f"docs.{language}.jsonl*")
    return [text for line in read_lines(path) for text in json.loads(line)["text"].split("\n")]


def _command_row(
    setting: Setting, name: str, language: str, spoiled: Sequence[tuple[Pair, str]]
) -> Row:
    """The command as it is: its classifier is never shown a copy or a wrong language."""
    source, rejects = setting.scratch / "pairs.tsv", setting.scratch / "rejects.tsv"
    lines = (f"{first}\t{second}\t{n}\n" for n, ((first, second), _) in enumerate(spoiled))
    source.write_text("".join(lines), encoding="utf-8")
    cost = measure([*TWINMINE, "clean", source, "--langs", f"en,{language}", "--rejects", rejects])
    rejected = {int(line.rpartition("\t")[2]) for line in read_lines(rejects)}
    kept = [number not in rejected for number in range(len(spoiled))]
    figures = f"{_scores(spoiled, kept)}; {cost.cpu_seconds:.1f} CPU s"
    return Row(f"{name}, {len(spoiled):,} pairs", figures)


def _untaught_row(language: str, spoiled: Sequence[tuple[Pair, str]]) -> Row:
    """Two more kinds get no made-up examples, so their classifiers keep their starting weights."""

    def no_examples(batch, side, random):
        return batch.sides[side], np.zeros(0, np.int64)

    faults = [f._replace(spoil=no_examples) if f.name in UNTAUGHT else f for f in FAULTS]
    training = Training(faults=faults)
    _, verdicts = Cleaner.learn([pair for pair, _ in spoiled], ("en", language), training)
    figures = _scores(spoiled, [not verdict.reason for verdict in verdicts])
    return Row(f"the same, with {' and '.join(UNTAUGHT)} pairs untaught too", figures)


def _scores(spoiled: Sequence[tuple[Pair, str]], kept: Sequence[bool]) -> str:
    by_kind = {
        kind: [keep for (_, own), keep in zip(spoiled, kept, strict=True) if own == kind]
        for kind in ("", *KINDS)
    }
    good = by_kind.pop("")
    precision, recall = sum(good) / sum(kept), sum(good) / len(good)
    f1 = 2 * precision * recall / (precision + recall)
    missed = ", ".join(f"{kind} {sum(own) / len(own):.0%}" for kind, own in by_kind.items())
    return f"F1 {f1:.3f} (precision {precision:.3f}, recall {recall:.3f}); missed: {missed}"
