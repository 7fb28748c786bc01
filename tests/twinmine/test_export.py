import json

import pytest

from bitext.errors import TwinmineError
from bitext.formats.pairs import read_pairs
from bitext.records import SentencePair
from bitext.store.database import open_store
from tests.stores import add_pages, good
from twinmine.api.exporting import export

MAIL = good("Write to desk@example.org", "Écrivez à desk@example.org")
WRONG = SentencePair(("A cat", "Un mur"), score=0.1, reason="wrong translation")


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    path = tmp_path_factory.mktemp("export") / "corpus.db"
    pages = [
        [
            good("Home", "Accueil"),
            good(f"Room {n}", f"Salle {n}"),
            good("Next", f"Vers la salle {n}"),
        ]
        for n in range(20)
    ]
    with open_store(path, "create") as opened:
        add_pages(opened, "a.test", [[MAIL, WRONG, *pages[0]], *pages[1:]], licence="<b>MIT</b>")
    return path


def test_the_command(cli, store):
    done = cli("export", store, "--langs", "French,en", "--format", "tsv", "--personal", "mask")
    assert [line.split("\t")[2:] for line in done.stdout.splitlines()[:2]] == [
        ["Écrivez à [EMAIL]", "Write to [EMAIL]", "0.900", "1"],
        ["Accueil", "Home", "0.900", "20"],
    ]
    assert "Left out: 19 duplicate, 1 wrong translation." in done.stderr
    pages = cli("export", store, "--langs", "fr,en", "--format", "pages").stdout.splitlines()
    assert len(pages) == 20
    assert pages[0].startswith("http://a.test/fr/000\thttp://a.test/en/000\t0.990\t")


def test_an_empty_export_says_why(cli, store):
    done = cli("-q", "export", store, "--langs", "en,fr", "--licence", "cc-by")
    assert not done.stdout
    assert "62 another licence, or none" in done.stderr


def test_every_pair_is_written_or_counted(store, tmp_path):
    report = export(store, tmp_path / "a.tmx", langs="en,fr", personal="drop", split="6,2,2")
    assert report.rows + report.losses.total() == 62
    assert report.losses["e-mail address or phone number"] == 1


def test_rejects_have_reasons(store, tmp_path):
    export(store, tmp_path / "a.tsv", langs="en,fr", rejected=True)
    assert (tmp_path / "a.tsv").read_text().endswith("Un mur\t0.100\t1\twrong translation\n")


def test_parts_share_no_page_and_no_sentence(store, tmp_path):
    export(store, tmp_path / "a.tsv.gz", langs="en,fr", split="60,20,20")
    parts = [
        list(read_pairs(tmp_path / f"a.{part}.tsv.gz", ("en", "fr")))
        for part in ("train", "dev", "test")
    ]
    assert [len({pair.urls for pair in part}) for part in parts] == [12, 4, 4]
    held = [{item for pair in part for item in pair.texts + pair.urls} for part in parts]
    assert len(set.union(*held)) == sum(map(len, held))


def test_documents_point_into_their_texts(store, tmp_path):
    export(store, tmp_path / "a.jsonl", langs="fr,en", format="documents", personal="mask")
    written = (tmp_path / "a.jsonl").read_text()
    document = json.loads(written.splitlines()[0])
    assert "example.org" not in written
    assert "Un mur" in document["text"]["fr"]
    assert len(document["alignments"]) == 4
    for alignment in document["alignments"]:
        for language, (start, end) in alignment["span"].items():
            assert document["text"][language][start:end] == alignment["translation"][language]


def test_the_card(store, tmp_path):
    export(store, tmp_path / "a", langs="en,fr", format="moses", card=tmp_path / "README.md")
    card = (tmp_path / "README.md").read_text()
    assert "| train | a.en, a.fr | 42 |" in card
    assert r"| a.test | \<b\>MIT\</b\> | 42 |" in card
    assert "| wrong translation | 1 |" in card
    assert "| lowest score | 0.5 |" in card


@pytest.mark.parametrize(
    ("output", "options", "message"),
    [
        ("a", {"format": "xml"}, "Unknown format"),
        (None, {"format": "moses"}, "Give -o"),
        (None, {"split": "8,1,1"}, "Give -o"),
        ("a", {"split": "80,20"}, "such as 90,5,5"),
        ("a", {"min_score": 50}, "between 0 and 1"),
        ("a", {"personal": "hide"}, "keep, mask or drop"),
        ("a", {"format": "moses", "rejected": True}, "no place for reasons"),
        ("a", {"card": "a"}, "both go to"),
        ("a", {"langs": "en,de"}, "mined for en,fr"),
    ],
)
def test_bad_requests_write_nothing(store, tmp_path, monkeypatch, output, options, message):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(TwinmineError, match=message):
        export(store, output, **{"langs": "en,fr"} | options)
    assert not list(tmp_path.iterdir())


@pytest.mark.extras
def test_hugging_face_loads_the_folder(store, tmp_path, monkeypatch):
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    monkeypatch.setenv("HF_HOME", str(tmp_path / "home"))
    import datasets

    (folder := tmp_path / "corpus").mkdir()
    report = export(
        store, folder / "a.parquet", langs="en,fr", split="6,2,2", card=folder / "README.md"
    )
    loaded = datasets.load_dataset(str(folder), cache_dir=str(tmp_path / "cache"))
    assert list(loaded.num_rows.values()) == [part.rows for part in report.parts.values()]
    assert loaded["train"].features["translation"] == datasets.Translation(["en", "fr"])
    assert {"en": "Home", "fr": "Accueil"} in list(loaded["train"]["translation"])
