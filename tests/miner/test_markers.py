import pytest

from miner.markers import language_of_label, languages_in_url, neutral_address
from miner.urls import resolve, site_of


@pytest.mark.parametrize(
    ("languages", "first", "second"),
    [
        ("en,fr", "a.test/en/x.html", "a.test/fr-ca/x.html"),
        ("en,fr", "a.test/eng/x", "a.test/fra/x"),
        ("en,fr", "a.test/english/x", "a.test/francais/x"),
        ("en,fr", "a.test/ca/en/x", "a.test/ca/fr/x"),
        ("en,fr", "a.test/about", "a.test/fr/about"),
        ("en,fr", "a.test/index.html", "a.test/fr/"),
        ("en,fr", "a.test/a.html.en", "a.test/a.html.fr"),
        ("en,fr", "a.test/en.amd64", "a.test/fr.amd64"),
        ("en,fr", "www.a.test/x", "fr.a.test/x"),
        ("en,fr", "www-en.a.test/x", "www-fr.a.test/x"),
        ("en,fr", "a.test/x?id=4", "a.test/x?id=4&hl=fr"),
        ("en,zh", "a.test/en_US/x", "a.test/zh-hans/x"),
        ("en,zh", "a.test/en/x", "a.test/big5/x"),
        ("en,cy", "a.test/english/x", "a.test/cymraeg/x"),
    ],
)
def test_twins_leave_the_same_address(languages, first, second):
    one, other, unrelated = (
        neutral_address(f"http://{address}", languages.split(","))
        for address in (first, second, f"{second}/other")
    )
    assert one == other != unrelated


@pytest.mark.parametrize(
    ("label", "code"),
    [
        *((label, "fr") for label in ("Français", "FR", "[fr]", "French", "Version française")),
        ("English version", "en"),
        ("anglais", "en"),
        ("简体中文", "zh-Hans"),
        ("日本語", "ja"),
        ("Home", ""),
        ("Learn French in our summer school", ""),
    ],
)
def test_labels(label, code):
    assert language_of_label(label, ("en", "fr")) == code


@pytest.mark.parametrize(
    ("address", "codes"),
    [
        ("a.test/ca/fr/x", ["fr", "ca"]),
        ("de.a.test/x?lang=es", ["es", "de"]),
        ("a.test/a-eng.htm", ["en"]),
        ("a.test/mod/core.html", []),
        ("a.test/cgi/search.pl", []),
    ],
)
def test_languages_in_addresses(address, codes):
    assert languages_in_url(f"http://{address}") == codes


@pytest.mark.parametrize(
    ("url", "site"),
    [
        ("https://fr.example.co.uk/a", "example.co.uk"),
        ("https://one.github.io/", "one.github.io"),
        ("http://fr.a.test/", "a.test"),
        ("http://127.0.0.1:8000/", "127.0.0.1:8000"),
        ("http://[bad", ""),
    ],
)
def test_sites(url, site):
    assert site_of(url) == site


def test_resolving():
    assert resolve("http://a.test/x/y?q=/z", "../b c#d") == "http://a.test/b%20c"
    assert resolve("http://a.test/x/y", "?l=fr") == "http://a.test/x/y?l=fr"
    assert resolve("http://a.test", "b") == "http://a.test/b"
    assert resolve("http://a.test/", "data:text/html,x") == ""
