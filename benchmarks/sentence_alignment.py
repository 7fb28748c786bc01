"""Sentence alignment beside hunalign: strict F1 on gold data, calibration, and speed."""

import gzip
import json
import random
from collections.abc import Iterator, Sequence
from itertools import islice, pairwise
from pathlib import Path

from benchmarks.harness import TWINMINE, Row, Setting, find_peer, measure

GOLD_SETS = {
    "Text+Berg test": ("textberg-test-de-fr", "de", "fr"),
    "Text+Berg dev": ("textberg-dev-de-fr", "de", "fr"),
    "MAC dev": ("mac-dev-zh-en", "zh", "en"),
}
_SPEED_PAIRS = 100_000

Beads = dict[tuple[tuple[int, ...], tuple[int, ...]], float]


def run(setting: Setting) -> Iterator[Row]:
    hunalign = find_peer("hunalign")
    for name in GOLD_SETS:
        gold = GoldSet(setting, name)
        found = gold.align()
        peer = f"hunalign {gold.strict_f1(gold.hunalign(hunalign)):.3f}" if hunalign else ""
        yield Row(f"{name}: strict F1, one batch", f"{gold.strict_f1(found):.3f}", peer)
        yield Row(f"{name}: beads right, by stated probability", gold.calibration(found))
        if len(gold.jobs) > 1:
            alone = gold.align(together=False)
            yield Row(f"{name}: each document alone", f"{gold.strict_f1(alone):.3f}")
        for method in ("cognates", "length"):
            score = gold.strict_f1(gold.align("--method", method))
            yield Row(f"{name}: `--method {method}`", f"{score:.3f}")
    yield from _speed(setting, hunalign)


class GoldSet:
    def __init__(self, setting: Setting, name: str) -> None:
        folder, *self.languages = GOLD_SETS[name]
        paths = sorted((setting.data / "data/sentence-alignment" / folder).glob("*.gold"))
        self.gold = [_read_beads(path) for path in paths]
        self.batch = setting.scratch / "jobs.tsv"
        self.jobs = [
            (
                *(path.with_suffix(f".{code}") for code in self.languages),
                setting.scratch / path.stem,
            )
            for path in paths
        ]

    def align(self, *options: str, together: bool = True) -> list[Beads]:
        for jobs in [self.jobs] if together else [[job] for job in self.jobs]:
            _write_batch(self.batch, jobs)
            measure([*_align_command(self.batch, self.languages), *options])
        return [_read_beads(job[2]) for job in self.jobs]

    def hunalign(self, program: str) -> list[Beads]:
        _write_batch(self.batch, self.jobs)
        options = ["-onebyteencoding"] if "zh" in self.languages else []
        measure([program, *options, "-batch", "/dev/null", self.batch])
        return [_read_ladder(job[2]) for job in self.jobs]

    def strict_f1(self, found: list[Beads]) -> float:
        """As Vecalign: precision over all beads, recall over the gold beads with both sides."""
        right = [
            bead for own, gold in zip(found, self.gold, strict=True) for bead in own if bead in gold
        ]
        precision = len(right) / sum(map(len, found))
        recall = sum(map(all, right)) / sum(all(bead) for gold in self.gold for bead in gold)
        return 2 * precision * recall / (precision + recall)

    def calibration(self, found: list[Beads]) -> str:
        judged = [
            (probability, bead in gold)
            for own, gold in zip(found, self.gold, strict=True)
            for bead, probability in own.items()
        ]
        parts = []
        for low, high in ((0.0, 0.7), (0.7, 0.9), (0.9, 1.01)):
            if group := [pair for pair in judged if low <= pair[0] < high]:
                stated, right = (sum(column) / len(group) for column in zip(*group, strict=True))
                parts.append(f"{stated:.2f}: {right:.2f} of {len(group):,}")
        return "; ".join(parts)


def _speed(setting: Setting, hunalign: str | None) -> Iterator[Row]:
    lines = {}
    for code in ("en", "fr"):
        path = setting.data / f"data/word-alignment/hansards-en-fr/train.{code}.gz"
        with gzip.open(path, "rt", encoding="utf-8") as file:
            lines[code] = list(islice(file, _SPEED_PAIRS))
    sizes, start, jobs = random.Random(0), 0, []
    while start < _SPEED_PAIRS:
        end = start + sizes.randint(100, 1000)
        jobs.append([setting.scratch / f"h{start}.{ending}" for ending in ("en", "fr", "out")])
        for code, path in zip(lines, jobs[-1], strict=False):
            path.write_text("".join(lines[code][start:end]), encoding="utf-8")
        start = end
    batch = setting.scratch / "jobs.tsv"
    _write_batch(batch, jobs)
    ours = measure(_align_command(batch, ["en", "fr"]))
    peer = ""
    if hunalign:
        theirs = measure([hunalign, "-batch", "/dev/null", batch]).cpu_seconds
        peer = f"hunalign {_SPEED_PAIRS / theirs:,.0f}: ratio {theirs / ours.cpu_seconds:.1f}"
    yield Row("Hansards: pairs per CPU second", f"{_SPEED_PAIRS / ours.cpu_seconds:,.0f}", peer)
    yield Row("Hansards: peak memory", f"{ours.peak_megabytes:,.0f} MB")


def _align_command(batch: Path, languages: Sequence[str]) -> list[object]:
    return [*TWINMINE, "align", "--batch", batch, "--langs", ",".join(languages), "--presplit"]


def _write_batch(path: Path, jobs: Sequence[Sequence[Path]]) -> None:
    path.write_text("".join("\t".join(map(str, job)) + "\n" for job in jobs))


def _read_beads(path: Path) -> Beads:
    rows = (f"{line}:1".split(":") for line in path.read_text().splitlines())
    return {(tuple(json.loads(a)), tuple(json.loads(b))): float(p) for a, b, p, *_ in rows}


def _read_ladder(path: Path) -> Beads:
    rungs = [tuple(map(int, line.split()[:2])) for line in path.read_text().splitlines()]
    return {
        (tuple(range(i, next_i)), tuple(range(j, next_j))): 1.0
        for (i, j), (next_i, next_j) in pairwise(rungs)
    }
