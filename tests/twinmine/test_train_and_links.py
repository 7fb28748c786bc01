import logging
from collections import Counter

import pytest

from bitext.errors import TwinmineError
from bitext.records import SentencePair
from tests.tmtrain.words.conftest import invented_pairs
from tmtrain.words.inputs import chosen_texts
from twinmine.api.training import links, train

PAIRS, GOLD = invented_pairs(120)
SMALL = [
    ("The house, the garden.", "La maison, le jardin."),
    ("The house is red.", "La maison est rouge."),
    ("The garden is green.", "Le jardin est vert."),
]


def write(path, lines):
    path.write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")
    return path


def lines_of(path):
    return path.read_text(encoding="utf-8").split("\n")[:-1]


@pytest.fixture
def files(tmp_path):
    return [
        write(tmp_path / name, side)
        for name, side in zip("ab", zip(*PAIRS, strict=True), strict=True)
    ]


@pytest.fixture
def model(files, tmp_path):
    train(files, tmp_path / "model.tm", langs="en,fr")
    return tmp_path / "model.tm"


@pytest.fixture
def messages(caplog, monkeypatch):
    monkeypatch.setattr(logging.getLogger("twinmine"), "propagate", True)
    caplog.set_level(logging.INFO, "twinmine")
    return caplog


def test_the_commands(cli, files, tmp_path):
    model, written = tmp_path / "en-fr.tm", tmp_path / "links"
    done = cli("train", *files, "--langs", "English,fra", "-o", model, "--links", written)
    assert done.stderr.count("log-likelihood") == 7 and not done.stdout
    assert {path.name for path in tmp_path.iterdir()} == {"a", "b", "en-fr.tm", "links"}
    assert cli("links", model, *files).stdout == written.read_text()
    printed = cli("links", model, *files, "--gold", written).stdout
    assert printed == "precision\t100.00\nrecall\t100.00\nAER\t0.00\n"


def test_every_kind_of_input_gives_the_same_model(files, model, tmp_path):
    inputs = {
        write(tmp_path / "pairs.tsv", map("\t".join, PAIRS)): None,
        write(tmp_path / "pairs.txt", map(" ||| ".join, PAIRS)): None,
        write(tmp_path / "wide.tsv", (f"note\t{b}\t{a}" for a, b in PAIRS)): "3,2",
    }
    for path, columns in inputs.items():
        train(path, tmp_path / "other.tm", langs="en,fr", columns=columns, pretokenized=False)
        assert (tmp_path / "other.tm").read_bytes() == model.read_bytes()


def test_one_line_out_for_each_line_in(tmp_path, messages):
    rows = [*map("\t".join, SMALL), "Hello\t", "", "\tBonjour", "a " * 2_001 + "\tb", "red\trouge"]
    outputs = {name: tmp_path / name for name in ("links", "tokens", "scores")}
    train(write(tmp_path / "a.tsv", rows), tmp_path / "m.tm", langs="en,fr", **outputs)
    written, tokens, scores = map(lines_of, outputs.values())
    assert [bool(line) for line in written] == [True] * 3 + [False] * 4 + [True]
    assert tokens[0] == "The house , the garden . ||| La maison , le jardin ."
    assert len(tokens) == len(scores) == len(rows)
    assert len(scores[0].split("\t")[1].split()) == len(written[0].split())
    assert "4 of 8 pairs; 3 with an empty side; 1 longer than 200 tokens" in messages.text
    assert "over 2000 tokens: 1" in messages.text


def test_links_over_our_own_tokens_come_with_a_warning(tmp_path, messages):
    options = {"langs": "en,fr", "links": tmp_path / "links"}
    bars = train(write(tmp_path / "a", map(" ||| ".join, SMALL)), tmp_path / "m.tm", **options)
    assert "house," in bars.words[0] and "--tokens" not in messages.text
    tabs = train(write(tmp_path / "b", map("\t".join, SMALL)), tmp_path / "m.tm", **options)
    assert "house," not in tabs.words[0] and "--tokens" in messages.text


@pytest.mark.parametrize("test_set", ["the house is red .", "x\tla maison est rouge ."])
def test_exclude(test_set, tmp_path):
    lexicon = train(
        write(tmp_path / "a.tsv", map("\t".join, SMALL)),
        tmp_path / "m.tm",
        langs="en,fr",
        exclude=write(tmp_path / "test", [test_set]),
        links=tmp_path / "links",
    )
    assert "red" not in lexicon.words[0] and "green" in lexicon.words[0]
    assert [bool(line) for line in lines_of(tmp_path / "links")] == [True, False, True]


def test_one_to_one():
    pairs, dropped = [SentencePair(("a", "b"), shape=(2, 1)), SentencePair(("c", "d"))], Counter()
    assert list(chosen_texts(pairs, set(), True, dropped)) == [("", ""), ("c", "d")]
    assert dropped.total() == 1


def test_a_prior_settles_what_the_text_leaves_open(tmp_path):
    train(
        write(tmp_path / "words.tsv", ["chien\tdog", "noir\tblack"]),
        tmp_path / "prior.tm",
        langs="fr,en",
    )
    text = write(tmp_path / "text.tsv", ["black dog\tchien noir"])
    for prior, expected in (None, "noir"), (tmp_path / "prior.tm", "chien"):
        lexicon = train(text, tmp_path / "m.tm", langs="en,fr", prior=prior)
        assert lexicon.translations("dog", "en")[0].word == expected


def test_names_are_trained_apart_and_link_nothing(files, tmp_path):
    names = write(
        tmp_path / "names.tsv", ["anna\tанна", "ivan\tиван", "nina\tнина", "vanna\tванна"]
    )
    lexicon = train(names, tmp_path / "names.tm", langs="en,ru", model="names")
    assert lexicon.translations("ivan", "en")[0].word == "иван"
    with pytest.raises(TwinmineError, match="cannot link words"):
        links(tmp_path / "names.tm", files)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"model": "ibm6"}, "Unknown model 'ibm6'"),
        ({"method": "gdfa"}, "Unknown link method"),
        ({"threshold": 1.5}, "between 0 and 1"),
        ({"iterations": 0}, "from 1 to 1,000"),
        ({"max_length": 0}, "from 1 to 2,000"),
        ({"max_length": 2}, "Nothing to train on .* 120 longer than 2 tokens"),
        ({"unk": True}, "--unk is for the others"),
        ({"model": "names", "links": "links"}, "links no words"),
        ({"links": "model.tm"}, "Two outputs"),
        ({"links": "a"}, "also an input"),
        ({"exclude": "absent"}, "Cannot read absent"),
    ],
)
def test_bad_options_harm_nothing(options, message, files, model, monkeypatch):
    monkeypatch.chdir(model.parent)
    before = {path: path.read_bytes() for path in model.parent.iterdir()}
    with pytest.raises(TwinmineError, match=message):
        train(files, model, langs="en,fr", **options)
    assert {path: path.read_bytes() for path in model.parent.iterdir()} == before


def test_files_of_unequal_length(cli, files, tmp_path):
    write(files[1], ["one", "two"])
    done = cli("train", *files, "--langs", "en,fr", "-o", tmp_path / "m.tm", fails=True)
    assert "120 lines" in done.stderr and "has 2" in done.stderr and "Round" not in done.stderr


def test_gold_links(files, model, tmp_path):
    rows = [" ".join(f"{i}-{j}" for i, j in own) for own in GOLD]
    assert links(model, files, gold=write(tmp_path / "gold", rows)).error_rate < 0.05
    with pytest.raises(TwinmineError, match="119 lines of links, for 120 pairs"):
        links(model, files, gold=write(tmp_path / "gold", rows[1:]))
    with pytest.raises(TwinmineError, match="line 1: the link 0-99 is outside"):
        links(model, files, gold=write(tmp_path / "gold", ["0-99", *rows[1:]]))


def test_a_model_of_other_languages(files, model):
    with pytest.raises(TwinmineError, match=r"French.*German"):
        links(model, files, langs="en,de")


def test_every_word_has_a_translation_even_if_it_was_never_linked(tmp_path):
    pairs = [*invented_pairs(700)[0], ("", "unused")]
    for n, (source, target) in enumerate(pairs[:20]):
        pairs += [(f"{source} {'xyz' * (n + 1)}", target), (source, f"{'uvw' * (n + 1)} {target}")]
    path = write(tmp_path / "pairs.tsv", map("\t".join, pairs))
    lexicon = train(path, tmp_path / "one.tm", langs="en,fr", workers=1)
    for words, language in zip(lexicon.words, lexicon.languages, strict=True):
        rows = [lexicon.translations(word, language) for word in words]
        assert all(0 < sum(entry.probability for entry in row) < 1.001 for row in rows)
        assert {row[0].origins for row in rows} == {("trained",), ("guessed",)}
    train(path, tmp_path / "two.tm", langs="en,fr", workers=2)
    assert (tmp_path / "one.tm").read_bytes() == (tmp_path / "two.tm").read_bytes()
