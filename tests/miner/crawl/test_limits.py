import calendar
import gzip
import itertools
import time
import tracemalloc
import uuid

import pytest

from miner.crawl import client
from tests.web import Reply, folders, index, page, redirect


def site_with(serve, link, routes):
    site = serve(folders(5) | routes)
    site.routes["/"] += index([link])
    return site


def test_an_endless_calendar_is_left_and_the_note_says_so(serve, crawl):
    def month(hit):
        n = int(hit.query["month"])
        links = index(f"/calendar?month={n + step}" for step in (-1, 1))
        return f"<h1>No events in {calendar.month_name[n % 12 + 1]} {n // 12}</h1>{links}"

    site = site_with(serve, "/calendar?month=24000", {"/calendar": month})
    result = crawl(site.url())
    assert result.targets >= set(folders(5))
    assert len(site.targets("/calendar")) < 130
    assert "a trap" in result.note and "/calendar?month=*" in result.note


def test_a_long_chain_of_real_pages_is_no_trap(serve, crawl):
    site = serve({"*": lambda hit: chain_page(int(hit.query.get("n", 0)))})

    def chain_page(n):
        return page("fr" if n % 2 else "en", n, [f"/?n={min(n + 1, 150)}"])

    assert len(crawl(site.url()).pages) == 151


@pytest.mark.parametrize(
    ("shape", "most"),
    [("?PHPSESSID={}", 11), (";jsessionid={}", 11), ("?sid={}", 11), ("?visit={}", 40)],
)
def test_session_ids_do_not_multiply_pages(serve, crawl, shape, most):
    keys = [(language, n) for language in ("en", "fr") for n in range(5)]

    def reply(hit):
        token = shape.format(f"a1{uuid.uuid4().hex}")
        links = [f"/{language}/{n}{token}" for language, n in keys]
        if hit.path == "/":
            return index(links)
        parts = hit.path.partition(";")[0].split("/")
        return page(parts[1], parts[2], links) if parts[1] in ("en", "fr") else None

    result = crawl(serve({"*": reply}).url())
    assert len({page.text for page in result.pages if page.language}) == 10
    assert len(result.pages) <= most


def test_a_redirect_that_adds_a_session_id_is_followed(serve, crawl):
    site = serve({"/": lambda hit: page("en", 0) if hit.query else redirect("/?PHPSESSID=f00")})
    assert crawl(site.url()).targets == {"/"}


def test_relative_links_that_nest_for_ever_end(serve, crawl):
    site = site_with(serve, "/a/", {"*": lambda hit: page("en", hit.path, ["b/"])})
    crawl(site.url())
    assert site.targets("/a/")[-1] == "/a/b/b/b/"


def test_redirects_that_never_end_are_given_up(serve, crawl):
    routes = {"/hop": lambda hit: redirect(f"/hop?n={int(hit.query['n']) + 1}")}
    result = crawl(site_with(serve, "/hop?n=0", routes).url())
    assert result.skipped == {"/hop?n=0": "too many redirects"}


def test_the_limits_on_depth_and_time_are_stated(serve, crawl):
    site = serve(folders(9))
    result = crawl(site.url(), max_depth=3)
    assert (len(result.pages), result.note) == (7, "links deeper than 3 were left")
    assert "the time limit" in crawl(site.url(), max_hours=0).note
    assert len(crawl(site.url()).pages) == 19


def dripping():
    while True:
        yield b"<p>More to come.</p>"
        time.sleep(0.05)


@pytest.mark.parametrize(
    ("reply", "reason"),
    [
        (lambda _: Reply(itertools.repeat(b"<p>word</p>" * 9999)), "too large"),
        (lambda _: Reply(dripping()), "the response does not end"),
        (Reply(b"not gzip", headers={"Content-Encoding": "gzip"}), "a damaged response"),
        (Reply(iter(()), headers={"Content-Length": "999"}), "a damaged response"),
        (Reply(b"\0\1", headers={"Content-Type": "video/mp4"}), "not a text document"),
        ('<div id="app"></div><script src="/app.js"></script>', "needs JavaScript"),
    ],
)
def test_a_bad_response_costs_only_its_own_page(serve, crawl, monkeypatch, reply, reason):
    monkeypatch.setattr(client, "BODY_SECONDS", 2)
    result = crawl(site_with(serve, "/bad", {"/bad": reply}).url())
    assert result.skipped == {"/bad": reason} and len(result.pages) == 11


def test_a_decompression_bomb_is_given_up_in_bounded_memory(serve, crawl):
    bomb = gzip.compress(b" " * 2**22) * 1024
    routes = {"/bomb": Reply(bomb, headers={"Content-Encoding": "gzip"}), "/sitemap.xml": bomb}
    site = site_with(serve, "/bomb", routes)
    tracemalloc.start()
    try:
        result = crawl(site.url())
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert result.skipped == {"/bomb": "too large"} and peak < 200 * 2**20


def test_a_site_that_needs_javascript_is_reported(serve, crawl):
    app = "<title>Shop</title><noscript>Turn it on.</noscript><script>start()</script>"
    assert "need JavaScript" in crawl(serve({"/": app}).url()).note


def test_small_sites_finish_before_a_slow_one_and_a_dead_one_stops_nothing(serve, crawl):
    small = [serve(folders(2)) for _ in range(5)]
    pages = folders(20)

    def slowly(hit):
        time.sleep(0.02)
        return pages.get(hit.path)

    slow = serve({"*": slowly})
    result = crawl(slow.url(), "http://nowhere.invalid/", *(site.url() for site in small))
    assert result.finished[-1] == f"127.0.0.1:{slow.server_address[1]}"
    assert len(result.finished) == 7 and len(result.pages) == 41 + 5 * 5
    assert result.notes["nowhere.invalid"] == "http://nowhere.invalid/: cannot connect"


def test_many_copies_are_no_trap(serve, crawl):
    copies = {f"/{n}": page("en", "copy") for n in range(150)} | {"/150": page("fr", 0)}
    lists = {f"/list{n}": page("en", "list") for n in range(2)}
    site = serve(copies | {"/": index(["/list0"])} | lists)
    site.routes["/list0"] += '<a href="/list1"></a>'
    site.routes["/list1"] += "".join(f'<a href="{url}"></a>' for url in copies)
    result = crawl(site.url())
    assert result.targets >= set(copies) and result.note == ""
