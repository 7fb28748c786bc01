import gzip
from collections import Counter
from itertools import pairwise
from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bitext.errors import TwinmineError
from bitext.records import Block, Page
from bitext.store.database import open_store
from bitext.store.pages import page_row, write_rows
from clir.index import Index
from tests.clir.conftest import FRENCH, collection_of, ids, write_documents
from twinmine.api.indexing import index
from twinmine.api.searching import open_searcher, search


@given(
    st.lists(st.text("ab 海水。", max_size=20), min_size=1, max_size=8), st.sampled_from([1, 100])
)
def test_postings_agree_with_plain_counting_whatever_the_shards(texts, shard):
    with patch("clir.building.SHARD_CHARACTERS", shard):
        collection = collection_of(texts, "zh")
    found = Counter()
    for term, text in enumerate(collection.terms.tolist()):
        documents, counts = collection.match(collection.alternative(term, 1, "").pattern)
        assert (np.diff(documents) > 0).all()
        found.update(
            {(text, d): c for d, c in zip(documents.tolist(), counts.tolist(), strict=True)}
        )
    expected = Counter()
    for number, text in enumerate(texts):
        expected.update((term, number) for term in collection.analysis.terms_of_text(text))
        joined = text.replace(" ", "")
        grams = [*joined, *map("".join, pairwise(joined))]
        expected.update((f"#{gram}", number) for gram in grams if set(gram) <= set("海水"))
    assert found == expected


def test_added_documents_join_or_replace_the_old(indexed, tmp_path):
    path = indexed({"a": "red boats", "b": "green boats"}, "en", stemmer="none")
    index(
        write_documents(tmp_path / "more.jsonl", {"b": "blue cart", "c": "old boats"}),
        path,
        lang="en",
        add=True,
    )
    searcher = open_searcher(path, unknown="drop")
    assert sorted(ids(searcher.rank("boats"))) == ["a", "c"]
    assert ids(searcher.rank("blue green")) == ["b"]
    assert not searcher.rank("boat")


def test_a_failure_leaves_the_old_index_and_no_scratch(indexed, tmp_path):
    path = indexed({"a": "red"}, "en")
    twice = tmp_path / "twice.tsv"
    twice.write_text("x\tone\nx\ttwo\n")
    before, files = path.read_bytes(), set(tmp_path.iterdir())
    with pytest.raises(TwinmineError, match="Two documents have the id 'x'"):
        index(twice, path, lang="en")
    assert (path.read_bytes(), set(tmp_path.iterdir())) == (before, files)


def test_stop_words_are_not_indexed(indexed, tmp_path):
    (tmp_path / "stop").write_text("The | an article\n")
    searcher = open_searcher(indexed({"a": "the article"}, "en", stop_words=tmp_path / "stop"))
    assert (ids(searcher.rank("the")), ids(searcher.rank("article"))) == ([], ["a"])


def test_a_folder_of_mixed_files(tmp_path):
    folder = tmp_path / "docs"
    (folder / "sub").mkdir(parents=True)
    (folder / "sub/a page.html").write_text("<title>Boats</title><nav>menu</nav><p>red sail</p>")
    (folder / "note.md").write_text("red ink")
    (folder / "la0101.gz").write_bytes(
        gzip.compress(b"<DOC><DOCNO>L1</DOCNO><TEXT>red tape</TEXT></DOC>")
    )
    (folder / "docs.tsv").write_text("t1\tred tea\n")
    (folder / "queries.tsv").write_text("q1\tred\n")
    (folder / "logo.png").write_bytes(b"\x89PNG red")
    assert index(folder, tmp_path / "x.idx", lang="en") == {"en": 4}
    hits = {hit.id: hit for hit in search(tmp_path / "x.idx", "red").hits}
    assert set(hits) == {"sub/a page.html", "note.md", "L1", "t1"}
    assert hits["sub/a page.html"].title.text == "Boats"
    assert not search(tmp_path / "x.idx", "menu").hits


def test_a_store_gives_the_pages_of_the_language(tmp_path):
    with open_store(tmp_path / "corpus.db", "create") as store:
        store.execute("PRAGMA foreign_keys = OFF")
        pages = [
            Page(f"http://a.test/{code}", (Block("taxi"),), language=code) for code in ("en", "fr")
        ]
        write_rows(store, [page_row("a.test", page) for page in pages])
    index(tmp_path / "corpus.db", tmp_path / "x.idx", lang="French")
    assert [hit.id for hit in search(tmp_path / "x.idx", "taxi").hits] == ["http://a.test/fr"]
    with pytest.raises(TwinmineError, match="no pages in German"):
        index(tmp_path / "corpus.db", tmp_path / "x.idx", lang="de")


def test_a_damaged_index_gives_a_message_or_hits(french, tmp_path):
    whole, random = french.read_bytes(), np.random.default_rng(0)
    outcomes = Counter()
    for trial in range(150):
        damaged = bytearray(whole if trial % 10 else whole[: random.integers(len(whole))])
        for place in random.integers(len(damaged), size=4):
            damaged[place] = 255
        (tmp_path / f"{trial}.idx").write_bytes(damaged)
        try:
            outcomes[
                len(search(tmp_path / f"{trial}.idx", " ".join(FRENCH.values())).hits) > 0
            ] += 1
        except TwinmineError:
            outcomes["refused"] += 1
    assert outcomes["refused"] and outcomes[True]


def test_expanded_documents_are_found_by_their_neighbours_words(indexed):
    texts = {"a": "ferry harbour tide", "b": "ferry harbour quay quay", "c": "goat cheese"}
    path = indexed(texts, "en", expand=True)
    assert ids(open_searcher(path).rank("quay")) == ["b", "a"]
    assert Index.load(path).collection("en").document(0).text == texts["a"]
    with pytest.raises(TwinmineError, match="--expand"):
        index(path.with_suffix(".jsonl"), path, lang="en", add=True)
