import json

import pytest

from bitext.records import Page
from miner.permissions import RESERVED, HostTerms, licence_of, may_follow, refusal

URL = "http://a.org/docs/a.html"


@pytest.mark.parametrize(
    ("robots", "allowed"),
    [
        ("", True),
        ("\ufeffUser-Agent: *\r\nDisallow: /docs # why not", False),
        ("User-agent: *\nDisallow: /\nAllow: /docs/*.html$", True),
        ("User-agent: *\nDisallow: /\n\nUser-agent: TwinMine/2\nDisallow:", True),
        ("User-agent: twinmine\nUser-agent: other\nDisallow: /docs", False),
        ("User-agent: twin\nUser-agent: twinminer\nUser-agent: scrapy\nDisallow: /", True),
        ("User-agent: twinmine\nDisallow: /x\nUser-agent: twinmine\nDisallow: /docs", False),
    ],
)
def test_robots_rules_match_the_bare_product_token(robots, allowed):
    assert HostTerms(robots.encode()).allows(URL) == allowed


@pytest.mark.parametrize(
    ("meta", "header", "kept", "followed"),
    [
        ({"robots": "index, follow"}, "max-snippet: 20, max-image-preview: none", True, True),
        ({"robots": "NOINDEX"}, "", False, True),
        ({"robots": "none"}, "", False, False),
        ({"twinmine": "nofollow"}, "", True, False),
        ({"otherbot": "none"}, "otherbot: noindex, nofollow", True, True),
        ({}, "otherbot: nofollow\nnoai", False, True),
        ({}, "unavailable_after: 25 Jun 2030 15:00:00 GMT, noindex", False, True),
        ({}, "otherbot: all, twinmine: noindex", False, True),
    ],
)
def test_robots_tags(meta, header, kept, followed):
    page, headers = Page(URL, meta=meta), {"x-robots-tag": header}
    assert (refusal(page, headers, research=True) == "") == kept
    assert may_follow(page, headers) == followed


def tdm(*rules):
    listed = [{"location": place, "tdm-reservation": said} for place, said in rules]
    return HostTerms(b"", json.dumps(listed).encode())


@pytest.mark.parametrize(
    ("terms", "headers", "meta", "reserved"),
    [
        (tdm(("/docs/", 1)), {}, {}, True),
        (tdm(("/", 0), ("/docs/", 1)), {}, {}, False),
        (tdm(("/other", 0), ("/*.html$", 1)), {}, {}, True),
        (tdm(("/", 1)), {"tdm-reservation": "0"}, {}, False),
        (tdm(("/", 1)), {"tdm-reservation": "0"}, {"tdm-reservation": "1"}, True),
        (HostTerms(b"", b"<html>Not found"), {}, {}, False),
        (HostTerms(b"", b'[1, {"location": 2}]'), {}, {}, False),
        (tdm(), {"content-usage": "search=y, train-ai=n"}, {}, True),
        (tdm(), {"content-signal": "ai-train=yes, search=no"}, {}, False),
        (HostTerms(b"User-agent: *\nContent-Signal: search=yes,ai-train=no"), {}, {}, True),
        (HostTerms(b"User-agent: other\nContent-Signal: ai-train=no"), {}, {}, False),
        (HostTerms(b"Content-Usage: train-ai=n\nContent-Usage: /docs/ train-ai=y"), {}, {}, False),
    ],
)
def test_reservations(terms, headers, meta, reserved):
    page = Page(URL, meta=meta)
    assert refusal(page, headers, terms) == RESERVED * reserved
    assert refusal(page, headers, terms, research=True) == ""


def test_the_nearest_licence_counts():
    terms, headers = HostTerms(b"License: http://a.org/site"), {"link": '</header>; rel="license"'}
    assert licence_of(Page(URL, licence="own"), headers, terms) == "own"
    assert licence_of(Page(URL), headers, terms) == "http://a.org/header"
    assert licence_of(Page(URL), {}, terms) == "http://a.org/site"
    assert licence_of(Page(URL), {}) == ""
