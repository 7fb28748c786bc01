"""How well the default search finds: XQuAD, and a site's pages by a model mined from the rest."""

import csv
import shutil
from importlib.util import find_spec
from zlib import crc32

from benchmarks.harness import TWINMINE, Row, measure
from benchmarks.searching_peers import bm25s_command, fast_psq_commands
from benchmarks.testweb import CACHE
from miner.extract.page import extract
from twinmine.api.evaluation import evaluate

SITE = CACHE / "libreoffice-help"


def twinmine(*words):
    measure([*TWINMINE, *words])


def score(qrels, run, name="MAP"):
    return evaluate(qrels, run, measures=name).runs[0].means[name]


def searched(index, topics, *options):
    run = index.with_suffix(".run")
    twinmine("search", index, "--topics", topics, "-o", run, *options)
    return run


def xquad(setting, code):
    data, scratch = setting.data / "data", setting.scratch
    folder, training = data / f"clir/xquad-sentences-{code}", data / f"clir/train-en-{code}"
    documents, qrels = folder / f"docs.{code}.jsonl", folder / "qrels.txt"
    own, english = folder / f"topics.{code}.tsv", folder / "topics.en.tsv"
    index, model, langs = scratch / f"{code}.idx", scratch / f"{code}.tm", f"en,{code}"
    twinmine("index", documents, "--lang", code, "-o", index)
    twinmine(
        "train",
        *sorted(training.glob("train.*"), key=lambda p: ".en." not in p.name),
        "--langs",
        langs,
        "-o",
        model,
    )

    peer = ""
    if find_spec("bm25s"):
        measure(bm25s_command("index", documents, code, scratch / "b"))
        measure(bm25s_command("search", scratch / "b", code, own, scratch / "b.run"))
        peer = f"bm25s: {score(qrels, scratch / 'b.run'):.3f}"
    yield Row(
        f"XQuAD {code}, same language, MAP", f"{score(qrels, searched(index, own)):.3f}", peer
    )

    peer = ""
    if find_spec("fast_psq") and (code != "zh" or find_spec("jieba")):
        for command in fast_psq_commands(model, documents, ("en", code), english, scratch / code):
            measure(command)
        peer = f"fast-psq, same model: {score(qrels, scratch / code / 'run.txt'):.3f}"
    options = ["--from", "en", "--tm", model]
    yield Row(
        f"XQuAD {code}, from English, MAP",
        f"{score(qrels, searched(index, english, *options)):.3f}",
        peer,
    )

    if code == "zh":
        cedict = data / "formats/lexicons/cedict_1_0_ts_utf-8_mdbg.txt.gz"
        names = next((data / "names/wikidata-en-zh").glob("train*"))
        for name, command in {
            "CC-CEDICT": ["lexicon", "import", cedict],
            "the names": ["train", names, "--langs", langs, "--model", "names"],
        }.items():
            twinmine(*command, "-o", scratch / name)
            options += "--tm", scratch / name
            yield Row(f"… and {name}", f"{score(qrels, searched(index, english, *options)):.3f}")


def split_site(code, folder):
    """Four fifths of the pages to mine. Of the rest, the foreign pages, and titles as topics."""
    with (SITE / f"gold/named/en-{code}.pairs.tsv").open(encoding="utf-8") as file:
        pairs = list(csv.reader(file, delimiter="\t"))
    lines = {"en": [], code: [], "qrels": []}
    for number, (english, foreign, verdict) in enumerate(pairs):
        held_out = crc32(english.encode()) % 5 == 0
        for path in [foreign] if held_out else [english, foreign]:
            copy = folder / ("held-out" if held_out else "mined") / path
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(SITE / "named" / path, copy)
        if held_out and verdict == "yes":
            for side, path in (("en", english), (code, foreign)):
                title = extract(path, (SITE / "named" / path).read_bytes()).title
                lines[side].append(f"{number}\t{title}\n")
            lines["qrels"].append(f"{number} 0 {foreign} 1\n")
    for name, own in lines.items():
        (folder / f"{name}.txt").write_text("".join(own), "utf-8")


def site(setting, code):
    folder = setting.scratch / f"site-{code}"
    split_site(code, folder)
    store, model, index = folder / "corpus.db", folder / "mined.tm", folder / "pages.idx"
    twinmine("mine", folder / "mined", "--langs", f"en,{code}", "-o", store)
    twinmine("train", store, "--langs", f"en,{code}", "-o", model)
    twinmine("index", folder / "held-out", "--lang", code, "-o", index)
    own = score(folder / "qrels.txt", searched(index, folder / f"{code}.txt"), "MRR")
    across = searched(index, folder / "en.txt", "--from", "en", "--tm", model)
    found = score(folder / "qrels.txt", across, "MRR")
    yield Row(
        f"libreoffice-help {code}, English titles, mined model, MRR",
        f"{found:.3f} ({found / own:.1%})",
        f"same-language titles: {own:.3f}",
    )


def run(setting):
    for code in ("de", "es", "zh"):
        yield from xquad(setting, code)
    for code in ("fr", "zh"):
        yield from site(setting, code)
