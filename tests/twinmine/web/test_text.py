"""Finding, marking and laying out text."""

from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bitext.errors import TwinmineError
from clir.display import Gloss, Match, Passage
from twinmine.web.side_by_side import side_by_side
from twinmine.web.templating import environment, glossed, lines_of, pieces
from twinmine.web.textindex import locate


@pytest.mark.parametrize(
    ("query", "text", "found"),
    [
        ("ecole", "L’École et l'école, pas les écoles", ["École", "école"]),
        ("écol*", "L’École et les écoles", ["École", "écoles"]),
        ("the ferry", "The  ferry, a ferry, the boat", ["The  ferry"]),
        ("图书", "村庄图书馆有Linux图书。", ["图书", "图书"]),
        ("linux", "村庄图书馆有Linux图书。", ["Linux"]),
        ("المكتبة", "المَكتبة صغيرة", ["المَكتبة"]),
        ("किताब", "यह किताब है, किताबें नहीं", ["किताब"]),
        ('a" OR b NEAR(', "a or b near, and a", ["a or b near"]),
        ("end", "😀\x02\x03\x1f\0 end", ["end"]),
    ],
)
def test_locate(query, text, found):
    assert [text[start:end] for start, end in locate(query, [text])[0]] == found


@given(st.text(min_size=1), st.text())
def test_any_query_is_plain_words_or_refused(query, text):
    text = f"{text} {query}"
    try:
        (spans,) = locate(query, [text])
    except TwinmineError:
        return
    assert all(0 <= start < end <= len(text) for start, end in spans)


@given(st.text(), st.lists(st.tuples(st.integers(0, 20), st.integers(0, 20)).map(sorted)))
def test_marking_keeps_the_text(text, spans):
    assert "".join(piece for piece, _ in pieces(text, sorted(spans))) == text


def test_a_gloss_keeps_lines_and_matches():
    glosses = Gloss(0, 2, "village"), Gloss(2, 4, "school"), Gloss(4, 5, "."), Gloss(6, 8, "ferry")
    gloss = glossed(Passage("村庄学校。\n渡轮", (Match(6, 8, "ferry", 1.0),), glosses))
    assert list(lines_of(gloss)) == [
        Passage("village school."),
        Passage("ferry", (Match(0, 5, "ferry", 1.0),)),
    ]


def test_leftovers_follow_their_sentence_even_in_a_resorted_page():
    pairs = [SimpleNamespace(mined=texts) for texts in [("One. Two.", "Un."), ("Three.", "Trois.")]]
    rows = side_by_side(("Menu\nOne.\nTwo. Extra.\nThree.", "Trois.\nEn plus.\nUn."), pairs)
    assert [row.pair.mined if row.pair else row.leftovers for row in rows] == [
        (["Menu"], []),
        ("One. Two.", "Un."),
        (["Extra."], []),
        ("Three.", "Trois."),
        ([], ["En plus."]),
    ]


@pytest.mark.parametrize(
    ("url", "is_link"),
    [
        ("https://a.test/?a=1&b=2", True),
        ("HTTP://a.test/", True),
        ("javascript:alert(1)//http://a.test/", False),
        (" http://a.test/", False),
        ("data:text/html,x", False),
        ("file:///etc/hosts", False),
        ("//a.test/", False),
    ],
)
def test_only_web_addresses_are_links(url, is_link):
    assert ("<a " in environment.get_template("parts.html").module.url(url)) == is_link
