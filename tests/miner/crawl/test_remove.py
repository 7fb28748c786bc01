import pytest

from bitext.errors import TwinmineError
from tests.miner.crawl.conftest import stored
from tests.web import folders, paragraphs
from twinmine.api.mining import mine
from twinmine.api.removing import remove


def test_a_removed_site_leaves_no_text_and_can_be_crawled_again(serve, cli, crawl, store_path):
    gone, kept = serve(folders(4, key="gone")), serve(folders(4, key="kept"))
    mine([gone.url(), kept.url()], store_path, langs="en,fr", delay=0, workers=1)

    def traces(key):
        data = b"".join(file.read_bytes() for file in store_path.parent.glob("corpus.db*"))
        sentences = " ".join(paragraphs("en", f"{key}0")).split(". ")
        return sum(sentence.encode() in data for sentence in sentences)

    assert traces("gone")
    assert "with its 9 pages" in cli("remove", store_path, gone.url("/fr/1.html")).stderr
    assert not traces("gone") and traces("kept")
    assert gone.url().encode() not in store_path.read_bytes()
    assert len(crawl(gone.url()).pages) == 18


def test_an_unknown_site_removes_nothing(serve, crawl, store_path):
    (name,) = crawl(serve(folders(1)).url()).notes
    with pytest.raises(TwinmineError, match=f"no site typo.test. Its nearest sites: {name}"):
        remove(store_path, [name, "typo.test"])
    assert len(stored(store_path).pages) == 3
