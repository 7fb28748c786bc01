import pytest

from bitext.errors import TwinmineError
from bitext.identify import could_be, guess, identify, language_shares
from bitext.languages import compatible, parse_language, parse_languages, parse_pair


@pytest.mark.parametrize(
    ("written", "code"),
    [
        *((text, "fr") for text in ("fr", "FR", "fra", "fre", "fr-CA", "French", " français ")),
        ("fr_FR.UTF-8", "fr"),
        ("zh", "zh"),
        ("zh_CN", "zh-Hans"),
        ("zh-Hant-HK", "zh-Hant"),
        ("Simplified Chinese", "zh-Hans"),
        ("iw", "he"),
        ("nb", "no"),
        ("cy", "cy"),
    ],
)
def test_languages_as_people_write_them(written, code):
    assert parse_language(written) == code


@pytest.mark.parametrize("languages", ["en", "en,en", "en,eng", "zh,zh_CN", "en,qq", "en,Elvish"])
def test_unusable_languages_are_refused(languages):
    with pytest.raises(TwinmineError):
        parse_languages(languages)


def test_a_pair_is_exactly_two():
    assert parse_pair(["de", "English"]) == ("de", "en")
    with pytest.raises(TwinmineError, match="exactly two"):
        parse_pair("en,fr,de")


def test_chinese_suits_both_scripts_but_they_do_not_suit_each_other():
    assert compatible("zh", "zh-Hans") and compatible("zh-Hant", "zh")
    assert not compatible("zh-Hans", "zh-Hant")
    assert could_be("bs", "hr") and not could_be("en", "fr")


@pytest.mark.parametrize("identifier", ["fast", "langdetect"])
@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("Le bateau quitte le port tous les matins à huit heures, sauf le dimanche.", "fr"),
        ("The boat leaves\x00 the harbour every morning\x85 at eight, except on Sundays.", "en"),
        ("这艘船每天早上八点离开港口，星期天不开。请提前买票，并带上证件。", "zh-Hans"),
        ("", ""),
    ],
)
def test_identify(text, code, identifier):
    assert identify(text, identifier) == code


def test_traditional_chinese_and_mixtures():
    assert identify("這艘船每天早上八點離開港口，星期天不開。請提前買票，並帶上證件。") == "zh-Hant"
    mixed = (
        "The boat leaves the harbour every morning at eight. " * 5 + "这艘船每天早上离开港口。" * 6
    )
    assert set(language_shares(mixed)) == {"en", "zh-Hans"}
    assert guess("Nous ouvrons à neuf heures")[0] == "fr"
