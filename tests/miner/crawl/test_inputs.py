"""Lists of sites, options and the spelling of addresses."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bitext.errors import TwinmineError
from miner.crawl.addresses import canonical, is_runaway, may_be_text, origin_of
from miner.crawl.options import CrawlOptions
from miner.crawl.sitelist import SiteSpec, read_site_list
from miner.crawl.sitemaps import read_sitemap

TWO = [SiteSpec("a.org", ("https://a.org/",)), SiteSpec("b.org", ("http://www.b.org/x?y=1,2",))]


def read(tmp_path, text, encoding="utf-8"):
    (path := tmp_path / "sites.txt").write_text(text, encoding, newline="")
    return read_site_list(path)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    "text",
    [
        "a.org\nhttp://www.b.org/x?y=1,2",
        "# mine\r\n\r\n HTTPS://A.org:443 # news\r\nhttp://www.b.org/x?y=1,2#top\r\na.org\r\n",
        "My sites\nScore;URL\n1;a.org\n;\n2;http://www.b.org/x?y=1,2\n",
        'domain,note\na.org,good\n"http://www.b.org/x?y=1,2","so, so"\n',
        "url\tsite\nhttps://a.org/\ta.org\n# c.org\tc.org\nurl\tsite\nhttp://www.b.org/x?y=1,2\t\n",
    ],
)
def test_lists_as_people_save_them(tmp_path, text, encoding):
    assert read(tmp_path, text, encoding) == TWO


def test_commas_in_a_plain_list_belong_to_the_address(tmp_path):
    assert read(tmp_path, "http://www.b.org/x?y=1,2\n") == TWO[1:]


def test_a_row_gives_a_site_its_own_settings(tmp_path):
    text = "url\tinclude\texclude\tdelay\trule\na.de a.fr\t/x/ /y/\t\\.pdf$\t2,5\t_e,_f\n"
    urls = "https://a.de/", "https://a.fr/"
    expected = SiteSpec("a.de", urls, ("/x/", "/y/"), (r"\.pdf$",), 2.5, ("_e", "_f"))
    assert read(tmp_path, text) == [expected]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "lists no site"),
        ("a.org\nftp://b.org/", "line 2: 'ftp://b.org/' is not a web address"),
        ("Some prose.", "line 1: 'Some' is not a web address"),
        ("https://me:secret@a.org/", "holds a user name"),
        ("url\tdelay\na.org\tsoon", "line 2: The delay must be a number"),
        ("url\texclude\na.org\t*.pdf", "not a regular expression"),
        ("url\trule\na.org\t_e", "a part for each language"),
        ("url\tdelay\n\t2", "The address is missing"),
        ("url\texlude\na.org\t/x/", "Did you mean exclude"),
    ],
)
def test_a_bad_list_names_the_line_and_the_cause(tmp_path, text, message):
    with pytest.raises(TwinmineError, match=message):
        read(tmp_path, text)


@pytest.mark.parametrize(
    "options",
    [
        {"delay": -1},
        {"delay": float("nan")},
        {"max_pages": 0},
        {"contact": "a\r\nX: y"},
        {"cdx": "x"},
    ],
)
def test_bad_options_are_refused(options):
    with pytest.raises(TwinmineError):
        CrawlOptions(**options)


@pytest.mark.parametrize(
    ("url", "expected"),
    [
        ("http://A.org:80", "http://a.org/"),
        ("https://me@a.org/x/../y/./z", "https://a.org/y/z"),
        ("http://a.org/?lang=fr&utm_source=x&L=1&sid=12", "http://a.org/?lang=fr&L=1&sid=12"),
        ("http://a.org/(S(abc123))/p;jsessionid=F00?sessionid=9", "http://a.org/p"),
        ("http://[::1]:8/.well-known/a", "http://[::1]:8/.well-known/a"),
        ("http://a.org:99999/", ""),
        ("file:///etc/hosts", ""),
    ],
)
def test_an_address_has_one_spelling(url, expected):
    assert canonical(url) == expected


@given(st.text("aA1.:/?&=;[]@%", max_size=25))
def test_any_address_is_dropped_or_settles(rest):
    if url := canonical(f"http://{rest}"):
        assert canonical(url) == url and url.startswith(f"{origin_of(url)}/")
        assert may_be_text(url) in (True, False) and is_runaway(url) in (True, False)


@pytest.mark.parametrize("body", [b"", b"\x1f\x8bjunk", b"\0\1", b"<html>No such page</html>"])
def test_what_is_no_sitemap_lists_nothing(body):
    assert list(read_sitemap("http://a.org/", body)) == []
