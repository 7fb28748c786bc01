import pytest

from bitext.errors import TwinmineError
from bitext.formats.pairs import read_pairs
from tests.aligner.clean.corpus import demo_pairs
from twinmine.api import cleaning
from twinmine.api.cleaning import clean


def table(rows):
    return "".join("\t".join(row) + "\n" for row in rows)


def cells(text):
    return [line.split("\t") for line in text.splitlines()]


def test_the_command_on_a_pipe(cli, tmp_path):
    first, second = demo_pairs()[3]
    pairs = [*demo_pairs()[:40], (first.upper(), second), ("Hello", ""), (first, first)]
    rows = table((*pair, f"row{number}") for number, pair in enumerate(pairs))
    done = cli("clean", "-", "--langs", "en,fr", "--rejects", tmp_path / "bad.tsv", input=rows)
    kept = cells(done.stdout)
    assert (*kept[0][:2], *kept[0][3:]) == (*pairs[0], "1", "row0")
    assert sorted(row[3] for row in kept) == ["1"] * 39 + ["2"]
    assert [row[4:] for row in cells((tmp_path / "bad.tsv").read_text())] == [
        ["empty", "row41"],
        ["untranslated", "row42"],
    ]
    assert "Kept 40 of 43 pairs." in done.stderr


def test_duplicates_keep_their_urls(tmp_path):
    rows = [
        (f"http://a/en/{n}", f"http://a/fr/{n}", "Opening hours", "Horaires") for n in (1, 2, 2)
    ]
    (tmp_path / "a.tsv").write_text(table(rows))
    report = clean(tmp_path / "a.tsv", tmp_path / "a.tmx", langs="en,fr")
    assert (report.kept, report.losses) == (1, {"duplicate": 2})
    assert (tmp_path / "a.tmx").read_text().count("source-document") == 4
    assert [pair.urls for pair in read_pairs(tmp_path / "a.tmx", ("en", "fr"))] == [rows[0][:2]]


def test_streamed_output_is_the_same_for_any_workers(tmp_path, monkeypatch):
    monkeypatch.setattr(cleaning, "SAMPLE_PAIRS", 100)
    monkeypatch.setattr(cleaning, "BATCH_PAIRS", 50)
    (tmp_path / "a.tsv").write_text(table(demo_pairs()))
    for count in (1, 2):
        report = clean(
            tmp_path / "a.tsv", tmp_path / f"{count}.jsonl", langs="en,fr", workers=count
        )
    assert (tmp_path / "1.jsonl").read_bytes() == (tmp_path / "2.jsonl").read_bytes()
    assert report.kept > 0.95 * report.read
    assert report.kept + report.losses.total() == report.read == len(demo_pairs())


@pytest.mark.parametrize(
    ("count", "output", "options", "message"),
    [
        (0, "b.tsv", {}, "no translated pairs"),
        (30, "b.tsv", {"langs": "fr,en"}, "Give --langs en,fr"),
        (30, "a.tsv", {}, "also an input"),
        (30, "b.tsv", {"rejects": "b.tsv"}, "both go to"),
    ],
)
def test_bad_requests_write_nothing(tmp_path, monkeypatch, count, output, options, message):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.tsv").write_text(table(demo_pairs()[:count]))
    with pytest.raises(TwinmineError, match=message):
        clean("a.tsv", output, **{"langs": "en,fr"} | options)
    assert [path.read_text() for path in tmp_path.iterdir()] == [table(demo_pairs()[:count])]
