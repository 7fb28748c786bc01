import json
import math
from dataclasses import replace

import numpy as np
import pytest

from tmtrain.lexicons.building import lexicon_of_pairs
from tmtrain.lexicons.exchange import detect_format, read_lexicon, write_lexicon

PAIRS = {
    ("house", "maison"): 6,
    ("house", "chambre"): 2,
    ("room", "chambre"): 8,
    ("null", "nul"): 1,
    ("<eps>", "|"): 1,
    ("tea", "thé"): 1,
}


@pytest.fixture
def lexicon():
    plain = lexicon_of_pairs(PAIRS, ("en", "fr"), "test")
    null = np.zeros(5, np.float32), np.array([0, 0.25, 0, 0, 0], np.float32)
    return replace(plain, null=null)


def entries(lexicon, language):
    given = lexicon.words[lexicon.side(language)]
    return {(w, t.word): t.probability for w in given for t in lexicon.translations(w, language)}


def exported(lexicon, format, tmp_path):
    write_lexicon(lexicon, format, tmp_path / "table")
    return (tmp_path / "table").read_text()


@pytest.mark.parametrize(
    ("format", "columns", "kept"),
    [
        ("tsv", ("en", "fr"), ["en"]),
        ("fast-align", ("en", "fr"), ["en"]),
        ("moses-lex", ("fr", "en"), ["en"]),
        ("moses-phrases", ("en", "fr"), ["en", "fr"]),
        ("psq", ("en", "fr"), ["en"]),
        ("fast-psq", ("fr", "en"), ["fr"]),
    ],
)
def test_round_trip(lexicon, tmp_path, format, columns, kept):
    if format == "tsv":  # which is read as people's text, and so is tokenised
        lexicon = lexicon_of_pairs(
            {p: n for p, n in PAIRS.items() if "|" not in p}, columns, "test"
        )
    write_lexicon(lexicon, format, tmp_path / "table.gz")
    assert detect_format(tmp_path / "table.gz") == format.replace("fast-psq", "psq")
    again = read_lexicon(tmp_path / "table.gz", columns)
    for language in kept:
        assert entries(again, language) == pytest.approx(entries(lexicon, language))
    if format in ("fast-align", "moses-lex"):
        side = again.side("fr")
        assert again.null[side][again.numbers[side]["chambre"]] == pytest.approx(0.25)


def test_each_format_points_the_right_way(lexicon, tmp_path):
    assert f"house\tmaison\t{math.log(0.75):.7g}\n" in exported(lexicon, "fast-align", tmp_path)
    assert "<eps>\tchambre\t-1.386" in exported(lexicon, "fast-align", tmp_path)
    moses = exported(lexicon, "moses-lex", tmp_path).splitlines()
    assert {"maison house 0.75", "chambre NULL 0.25", "nul null 1", "&#124; &lt;eps&gt; 1"} <= set(
        moses
    )
    assert "house ||| chambre ||| 0.2 0.2 0.25 0.25\n" in exported(
        lexicon, "moses-phrases", tmp_path
    )
    assert "maison @ house\n" in exported(lexicon, "hunalign", tmp_path)
    by_query = exported(lexicon, "psq", tmp_path)
    assert by_query.isascii()
    assert list(json.loads(by_query)["house"].items()) == [("maison", 0.75), ("chambre", 0.25)]
    assert json.loads(exported(lexicon, "fast-psq", tmp_path))["chambre"] == {
        "room": 0.8,
        "house": 0.2,
    }


def test_word_tables_leave_phrases_out_but_join_chinese(tmp_path):
    pairs = {("database", "数据 库"): 1, ("data base", "数据 库"): 1}
    text = exported(lexicon_of_pairs(pairs, ("en", "zh"), "test"), "moses-lex", tmp_path)
    assert text == "数据库 database 1\n"


def test_rows_that_differ_in_case_are_averaged(tmp_path):
    (tmp_path / "lex").write_text("le The 1.0\nle the 0.5\nla the 0.25\nLa the 0.25\nla the nan\n")
    found = entries(read_lexicon(tmp_path / "lex", ("fr", "en")), "en")
    assert found == {("the", "le"): 0.75, ("the", "la"): 0.25}


def test_a_half_phrase_table_with_links_first(tmp_path):
    (tmp_path / "half").write_text("das haus ||| the house ||| 0-0 1-1 ||| 0.5 ||| 2 1 |||\n")
    lexicon = read_lexicon(tmp_path / "half", ("de", "en"))
    assert entries(lexicon, "en") == {("the house", "das haus"): 0.5}
