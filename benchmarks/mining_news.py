"""Pairing news articles that are shuffled text files, with a fifth of each side removed."""

import json
import random
from collections.abc import Iterator
from pathlib import Path
from statistics import mean

import twinmine
from benchmarks.harness import Row, Setting


def run(setting: Setting) -> Iterator[Row]:
    articles = setting.data / "data" / "documents" / "ntrex"
    languages = sorted({path.name.split(".")[1] for path in articles.glob("docs.*")} - {"en"})
    scores = {language: _f1(articles, language, setting.scratch) for language in languages}
    yield Row("Page F1", ", ".join(f"{code} {f1:.3f}" for code, f1 in scores.items()))
    yield Row("Mean; lowest", f"{mean(scores.values()):.3f}; {min(scores.values()):.3f}")


def _f1(articles: Path, language: str, scratch: Path) -> float:
    chance, folder = random.Random(language), scratch / language
    folder.mkdir()
    ids: dict[str, str] = {}
    for side in ("en", language):
        with (articles / f"docs.{side}.jsonl").open(encoding="utf-8") as lines:
            documents = list(map(json.loads, lines))
        for document in chance.sample(documents, len(documents) * 4 // 5):
            path = folder / f"{chance.getrandbits(48):012x}.txt"
            path.write_text(document["text"], encoding="utf-8")
            ids[path.resolve().as_uri()] = document["id"]
    store, output = scratch / f"{language}.db", scratch / "pages.tsv"
    twinmine.mine(folder, store, langs=("en", language))
    twinmine.export(store, output, langs=("en", language), format="pages")
    found = [line.split("\t") for line in output.read_text(encoding="utf-8").splitlines()]
    true_pairs = len(ids) - len(set(ids.values()))
    return 2 * sum(ids[row[0]] == ids[row[1]] for row in found) / (len(found) + true_pairs)
