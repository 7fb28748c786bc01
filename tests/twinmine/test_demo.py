import re
import shlex

import pytest

from bitext.errors import TwinmineError
from twinmine.api.demo import _new_folder, data_folder


def test_english_queries_find_french_and_chinese_pages(demo_run):
    answered = re.findall(r"right (\w+) page came first for (\d+) of 12", demo_run.story)
    assert [language for language, count in answered if int(count) >= 10] == ["French", "Chinese"]
    assert "Billets et horaire du traversier" in demo_run.story
    assert "渡轮船票和时刻表" in demo_run.story


def test_the_commands_that_it_shows_work(demo_run, cli):
    shown = [shlex.split(line)[2:] for line in demo_run.story.splitlines() if line.startswith("$")]
    first = {words[0]: words for words in reversed(shown)}
    assert set(first) == {"mine", "export", "train", "lookup", "index", "search"}
    assert "/fr/ferry.html" in cli(*first["search"], cwd=demo_run.folder.parent).stdout
    assert "\tport\t" in cli(*first["lookup"], cwd=demo_run.folder.parent).stdout


def test_it_overwrites_nothing(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "twinmine-demo").write_text("mine")
    assert [_new_folder(None).name for _ in range(2)] == ["twinmine-demo-2", "twinmine-demo-3"]
    with pytest.raises(TwinmineError, match="not empty"):
        _new_folder(tmp_path)
    with pytest.raises(TwinmineError, match="Cannot make the folder"):
        _new_folder("twinmine-demo")
    assert (tmp_path / "twinmine-demo").read_text() == "mine"


def test_the_lists_and_links_name_pages_of_the_site():
    data = data_folder()
    lists = [data / "page-pairs.tsv", *data.glob("qrels.*")]
    paths = {path for file in lists for path in re.findall(r"\s/(\S*)", file.read_text())}
    for page in data.rglob("*.html"):
        paths.update(re.findall(r'href="/([^"]*)"', page.read_text("utf-8")))
    assert len(paths) > 70
    assert [path for path in paths if not (data / "site" / path).exists()] == []
