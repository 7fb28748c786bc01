import sqlite3
from contextlib import closing

import pytest

from bitext.errors import TwinmineError
from bitext.records import Block, Link, Page
from bitext.store.database import open_store, transaction
from bitext.store.pages import page_row, read_pages, write_rows
from bitext.store.runs import sole_writer
from bitext.store.sites import add_site, read_sites

PAGE = Page(
    "http://a.test/é",
    (Block("Un", "h1", "top"), Block("x = 1", "pre", code=True)),
    links=(Link("http://a.test/b", "English", "en"),),
    images=("a.png",),
    meta={"robots": "all"},
)


def test_a_page_comes_back_as_it_went_in(tmp_path):
    with open_store(tmp_path / "a.db", "create") as store:
        add_site(store, "a.test")
        write_rows(store, [page_row("a.test", PAGE)])
    with open_store(tmp_path / "a.db") as store:
        assert list(read_pages(store)) == [PAGE]


def test_readers_work_during_a_write_and_never_see_half_of_it(tmp_path):
    with open_store(tmp_path / "a.db", "create") as store:
        with pytest.raises(KeyboardInterrupt), transaction(store):
            add_site(store, "a.test")
            with open_store(tmp_path / "a.db") as reader:
                assert read_sites(reader) == []
            raise KeyboardInterrupt
        assert read_sites(store) == []


@pytest.mark.parametrize(
    ("statement", "message"),
    [("PRAGMA user_version = 99", "version 99"), ("PRAGMA application_id = 0", "not a twinmine")],
)
def test_other_files_are_refused_untouched(tmp_path, statement, message):
    path = tmp_path / "a.db"
    with open_store(path, "create"):
        pass
    with closing(sqlite3.connect(path)) as connection:
        connection.execute(statement)
    before = path.read_bytes()
    with pytest.raises(TwinmineError, match=message), open_store(path, "create"):
        pass
    assert path.read_bytes() == before


def test_one_writer_at_a_time(tmp_path):
    path = tmp_path / "a.db"
    with sole_writer(path), pytest.raises(TwinmineError, match="already"), sole_writer(path):
        pass
