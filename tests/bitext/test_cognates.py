import pytest

from bitext.cognates import cognate_key, find_cognates


@pytest.mark.parametrize(
    "words", ["Konvektion convection конвекция", "physique Fysik", "télé tele", "， ,", "١٢ 12"]
)
def test_cognates_share_a_key(words):
    assert len({cognate_key(word) for word in words.split()}) == 1


@pytest.mark.parametrize("words", ["100000 1000000", "mod_proxy mod_proxy_http", "house maison"])
def test_others_do_not(words):
    assert len({cognate_key(word) for word in words.split()}) == 2


def test_finds_every_pair():
    first, second = ["dog", "government", "governor"], ["governo", "cane"]
    assert list(find_cognates(first, second)) == [(1, 0), (2, 0)]
