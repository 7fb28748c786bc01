import time
from dataclasses import replace
from email.utils import formatdate
from itertools import pairwise

import pytest

from miner.crawl import fetcher
from miner.crawl.sitelist import site_at
from tests.web import Reply, folders, index, page, redirect


def gaps(server):
    return [later.time - earlier.time for earlier, later in pairwise(server.hits)]


def test_every_gap_is_at_least_the_crawl_delay(serve, crawl):
    rules = (
        "User-agent: *\nCrawl-delay: 2\nDisallow: /.well-known\nDisallow: /sitemap\nDisallow: /*/"
    )
    site = serve({"/robots.txt": rules, "/": redirect("/a"), "/a": index([])})
    crawl(site.url())
    assert len(site.hits) == 3 and min(gaps(site)) >= 2


def test_a_site_has_its_own_delay(serve, crawl):
    site = serve(folders(1))
    crawl(replace(site_at(site.url()), delay=0.1))
    assert min(gaps(site)) >= 0.1


@pytest.mark.parametrize("as_date", [False, True])
def test_retry_after_holds_the_whole_host(serve, crawl, as_date):
    site = serve(folders(3))
    body, refused = site.routes["/en/1.html"], []

    def busy_once(hit):
        if refused:
            return body
        refused.append(hit)
        value = formatdate(time.time() + 4, usegmt=True) if as_date else "3"
        return Reply("Busy", 429, {"Retry-After": value})

    site.routes["/en/1.html"] = busy_once
    assert len(crawl(site.url()).pages) == 7
    assert gaps(site)[site.hits.index(refused[0])] >= 3


def test_a_long_retry_after_outlasts_the_run(serve, crawl):
    site = serve(folders(1) | {"/": Reply("Busy", 503, {"Retry-After": "7200"})})
    assert crawl(site.url()).note == "the site asks us to wait 120 minutes"
    site.hits.clear()
    assert "asks us to wait" in crawl(site.url()).note and not site.hits


def test_robots_rules_hold_after_five_redirects_far_into_the_file_and_for_redirects(serve, crawl):
    rules = "# padding\n" * 52_000 + "User-agent: *\nDisallow: /fr/"
    hops = {f"/r{n}": redirect(f"/r{n + 1}") for n in range(1, 5)}
    site = serve(folders(2) | hops | {"/robots.txt": redirect("/r1"), "/r5": rules})
    site.routes["/en/1.html"] = redirect("/fr/hidden")
    assert crawl(site.url()).skipped["/fr/0.html"] == "forbidden by robots.txt"
    assert not site.targets("/fr/")


@pytest.mark.parametrize(("status", "pages"), [(403, 3), (404, 3), (429, 0), (500, 0), (503, 0)])
def test_a_missing_robots_txt_allows_and_a_failing_one_forbids(serve, crawl, status, pages):
    site = serve(folders(1) | {"/robots.txt": Reply("User-agent: *\nDisallow: /", status)})
    result = crawl(site.url())
    assert len(result.pages) == pages
    if not pages:
        assert set(site.targets()) == {"/robots.txt"} and f"HTTP {status}" in result.note
        del site.routes["/robots.txt"]
        result = crawl(site.url())
        assert (len(result.pages), result.note) == (3, "")


def test_robots_txt_is_read_again_when_it_is_old(serve, crawl, monkeypatch):
    monkeypatch.setattr(fetcher, "_ROBOTS_SECONDS", 0)
    site = serve(folders(2))
    site.routes["/robots.txt"] = lambda _: (
        "User-agent: *\nDisallow: /*1" * bool(site.targets("/en"))
    )
    assert crawl(site.url()).targets == {"/", "/en/0.html", "/fr/0.html"}


def test_requests_are_honest_and_name_no_language_or_cookie(serve, crawl):
    site = serve(folders(1))
    site.routes["/"] = Reply(site.routes["/"], headers={"Set-Cookie": "lang=de"})
    crawl(site.url(), contact="me@example.org")
    for hit in site.hits:
        assert hit.headers["User-Agent"].startswith("twinmine/")
        assert "me@example.org" in hit.headers["User-Agent"]
        assert "Accept-Language" not in hit.headers and "Cookie" not in hit.headers


def test_robots_tags_and_reservations_keep_pages_out(serve, crawl):
    routes = {
        "/noindex": page("en", 1, ["/behind"], '<meta name="robots" content="noindex">'),
        "/nofollow": Reply(page("en", 2, ["/never"]), headers={"X-Robots-Tag": "nofollow"}),
        "/reserved/a": page("fr", 3),
        "/header": Reply(page("fr", 4), headers={"tdm-reservation": "1"}),
    }
    site = serve(routes | {"/": index(routes), "/behind": page("en", 5)})
    site.routes["/.well-known/tdmrep.json"] = '[{"location": "/reserved/*", "tdm-reservation": 1}]'
    site.routes["/robots.txt"] = "License: https://example.org/licence.xml"
    result = crawl(site.url())
    assert result.targets == {"/", "/nofollow", "/behind"} and not site.targets("/never")
    assert result.skipped["/reserved/a"] == result.skipped["/header"] == "text mining is reserved"
    assert {page.licence for page in result.pages} == {"https://example.org/licence.xml"}

    result = crawl(site.url(), research=True)
    assert result.targets == {"/", "/nofollow", "/behind", "/reserved/a", "/header"}
    assert "for research" in result.note and not site.targets("/never")


def test_a_site_that_stops_answering_is_left_and_taken_up_again(serve, crawl):
    routes = {f"/{n}": page("en", n) for n in range(30)}
    site = serve({"/": index(routes), "/robots.txt": "", "*": Reply("Down", 503)})
    assert crawl(site.url()).note == "the site stopped answering"
    site.routes |= routes
    result = crawl(site.url())
    assert (len(result.pages), result.skipped, result.note) == (31, {}, "")
