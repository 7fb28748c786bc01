import json
import subprocess
import sys

import pytest

from tests.clir.conftest import FRENCH, ids, write_documents
from twinmine.api.searching import open_searcher


def test_from_documents_to_hits_and_a_run(cli, model, tmp_path):
    documents = write_documents(tmp_path / "docs.jsonl", FRENCH | {"odd id": "\x1b[2J pont"})
    cli("index", documents, "--lang", "fr", "-o", tmp_path / "fr.idx")
    search = "search", tmp_path / "fr.idx", "--from", "en", "--tm", model
    shown = cli(*search, "river bridge", "--explain").stdout
    assert "fleuve 1.00" in shown and "du [fleuve]." in shown and "du river ." in shown
    assert "\x1b" not in shown
    assert json.loads(cli(*search, "library", "--json").stdout)["id"] == "mayor"
    nothing = cli(*search, "zzqx")
    assert (nothing.stdout, nothing.stderr[:8]) == ("", "No hits.")

    (tmp_path / "topics.tsv").write_text("a\tbridge\nb\tzzqx\n")
    rows = [
        line.split()
        for line in cli(*search, "--topics", tmp_path / "topics.tsv").stdout.splitlines()
    ]
    assert [row[:4] for row in rows] == [["a", "Q0", "odd%20id", "1"], ["a", "Q0", "price", "2"]]
    assert (
        "also an input"
        in cli(*search, "--topics", tmp_path / "topics.tsv", "-o", model, fails=True).stderr
    )


def test_the_default_search_compiles_nothing(french, model):
    script = (
        "import sys; from twinmine.api.searching import search;"
        f"assert search({str(french)!r}, 'bank', tm={str(model)!r}).hits;"
        "print(*{'numba', 'scipy'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == ""


@pytest.mark.extras
def test_embeddings_alone_and_fused(indexed, model):
    path = indexed(
        FRENCH, "fr", dense="sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
    )
    assert (
        ids(open_searcher(path, from_lang="en", method="dense").rank("a sleeping angler"))[0]
        == "river"
    )
    assert ids(open_searcher(path, tm=model, method="auto+dense").rank("Kowalczyk"))[0] == "mayor"


@pytest.mark.extras
def test_a_pyterrier_pipeline_takes_our_translations(indexed, model, tmp_path):
    from pyterrier_pisa import PisaIndex

    from clir.terrier import query_translator

    theirs = PisaIndex(str(tmp_path / "pisa"), stemmer="none", stops="none", threads=1)
    theirs.index({"docno": name, "text": text} for name, text in FRENCH.items())
    searcher = open_searcher(indexed(FRENCH, "fr", stemmer="none"), tm=model)
    found = (query_translator(searcher) >> theirs.bm25()).search("river bank")
    assert (found["docno"][0], set(found["docno"])) == ("river", {"river", "bank", "money"})


@pytest.mark.extras
def test_fast_psq_searches_with_our_table(model, tmp_path):
    from benchmarks.searching_peers import fast_psq_commands

    documents, topics = write_documents(tmp_path / "docs.jsonl", FRENCH), tmp_path / "topics.tsv"
    topics.write_text("1\triver\n")
    for command in fast_psq_commands(model, documents, ("en", "fr"), topics, tmp_path / "psq"):
        subprocess.run(list(map(str, command)), check=True, capture_output=True)
    assert (tmp_path / "psq/run.txt").read_text().split()[:3] == ["1", "Q0", "river"]
