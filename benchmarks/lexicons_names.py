"""Spelling and matching names, beside Phonetisaurus."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from benchmarks.harness import TWINMINE, Cost, Row, Setting, find_peer, measure
from bitext.files import read_lines

Names = Sequence[Sequence[str]]


def run(setting: Setting) -> Iterator[Row]:
    model = setting.scratch / "names.tm"
    peer = find_peer("phonetisaurus")
    for language in ("ja", "zh"):
        folder = setting.data / f"data/names/wikidata-en-{language}"
        test = [line.split("\t")[:2] for line in read_lines(folder / "test.tsv.gz")]
        training = _train(model, language, folder / "train.tsv.gz")
        spelled, spelling = _share_found(model, "en", test, 1, "--spell")
        theirs = _phonetisaurus(peer, folder, test, setting.scratch) if peer else ("", "", "")
        yield Row(f"en-{language}: right spelling first", f"{spelled:.3f}", theirs[0])
        yield Row(f"en-{language}: training, CPU s", f"{training.cpu_seconds:.0f}", theirs[1])
        yield Row(f"en-{language}: spelling, CPU s", f"{spelling.cpu_seconds:.0f}", theirs[2])
        yield _matching(model, language, test, f"en-{language}")
    news = setting.data / "data/clir/train-en-zh"
    _train(model, "zh", news / "train.en.gz", news / "train.zh.gz")
    spelled, _ = _share_found(model, "en", test, 1, "--spell")
    yield Row("en-zh, from news text alone: right spelling first", f"{spelled:.3f}")
    yield _matching(model, "zh", test, "en-zh, from news text alone")


def _train(model: Path, language: str, *inputs: Path) -> Cost:
    options = "--langs", f"en,{language}", "--model", "names", "-o", model
    return measure([*TWINMINE, "train", *inputs, *options])


def _matching(model: Path, language: str, test: Names, label: str) -> Row:
    vocabulary = model.with_name("vocabulary")
    vocabulary.write_text("".join(f"{name}\n" for name, _ in test))
    share, _ = _share_found(
        model, language, [pair[::-1] for pair in test], 5, "--among", vocabulary
    )
    return Row(f"{label}: right name in the first 5 of {len(test):,}", f"{share:.3f}")


def _share_found(
    model: Path, language: str, pairs: Names, k: int, *options: object
) -> tuple[float, Cost]:
    asked, answers = model.with_name("asked"), model.with_name("answers")
    asked.write_text("".join(dict.fromkeys(f"{word}\n" for word, _ in pairs)))
    with asked.open() as words, answers.open("w") as output:
        command = [*TWINMINE, "lookup", model, "-", "--from", language, "-k", k, *options]
        cost = measure(command, stdin=words, stdout=output)
    found = defaultdict(set)
    for line in read_lines(answers):
        word, translation, _ = line.split("\t")
        found[word].add(translation)
    return sum(right in found[word] for word, right in pairs) / len(pairs), cost


def _phonetisaurus(program: str, folder: Path, test: Names, scratch: Path) -> tuple[str, str, str]:
    listed, model, answers = (scratch / name for name in ("peer.dict", "peer.fst", "peer.out"))
    rows = (line.split("\t") for line in read_lines(folder / "train.tsv.gz"))
    listed.write_text("".join(f"{name} {' '.join(spelling)}\n" for name, spelling, _ in rows))
    training = measure([program, "train", "--model", model, listed])
    listed.write_text("".join(f"{name}\n" for name, _ in test))
    with listed.open() as names, answers.open("w") as output:
        spelling = measure([program, "predict", "--model", model], stdin=names, stdout=output)
    found = {name: "".join(rest) for name, *rest in map(str.split, read_lines(answers))}
    share = sum(found.get(name) == right for name, right in test) / len(test)
    return f"{share:.3f}", f"{training.cpu_seconds:.0f}", f"{spelling.cpu_seconds:.0f}"
