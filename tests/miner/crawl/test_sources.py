"""Addresses from sitemaps and CDX servers; refreshing; the archive."""

import gzip
import json
from itertools import pairwise
from zlib import crc32

import pytest
from fastwarc.warc import ArchiveIterator

from bitext.errors import TwinmineError
from bitext.records import Link
from miner.crawl import cdx
from miner.sources.warc import read_warc
from tests.web import Reply, folders, hreflang, index, page, redirect

NAMESPACES = (
    'xmlns="http://www.sitemaps.org/schemas/sitemap/0.9" xmlns:x="http://www.w3.org/1999/xhtml"'
)


def sitemap(urls, kind="url", more=""):
    root = "urlset" if kind == "url" else "sitemapindex"
    entries = "".join(f"<{kind}><loc> {url} </loc>{more}</{kind}>" for url in urls)
    return f'\n<?xml version="1.0" encoding="UTF-8"?><{root} {NAMESPACES}>{entries}</{root}>'


def test_an_index_of_gzipped_sitemaps_makes_every_address_known(serve, crawl):
    site = serve({"/": index([]), "/robots.txt": "Sitemap: /maps/index.xml"})
    maps = [site.url(f"/maps/{n}.xml.gz") for n in range(20)]
    site.routes["/maps/index.xml"] = sitemap([*maps, site.url("/maps/index.xml")], "sitemap")
    for n in range(20):
        urls = [site.url(f"/{code}/{n}") for code in ("en", "fr")]
        site.routes[f"/maps/{n}.xml.gz"] = gzip.compress(sitemap(urls).encode())
        site.routes |= {f"/{code}/{n}": page(code, n) for code in ("en", "fr")}
    assert len(crawl(site.url()).pages) == 41


def test_a_plain_text_sitemap_is_read(serve, crawl):
    site = serve({"/": index([]), "/a": page("en", 0)})
    site.routes["/sitemap.xml"] = f"{site.url('/a')}\r\nhttp://other.test/\r\n"
    assert crawl(site.url()).targets == {"/", "/a"}


def test_hreflang_from_sitemaps_and_headers_joins_the_links(serve, crawl):
    site = serve({"/": page("en", 0), "/7": page("fr", 0), "/9": page("fr", 1)})
    twin = f'<x:link rel="alternate" hreflang="fr-CA" href="{site.url("/7")}"/>'
    site.routes["/sitemap.xml"] = sitemap([site.url()], more=twin) + "<broken"
    site.routes["/7"] = Reply(
        page("fr", 0), headers={"Link": ['</9>; rel="alternate"; hreflang=en']}
    )
    home, seven, _ = crawl(site.url()).pages
    assert home.links == (Link(site.url("/7"), "", "fr-CA"),)
    assert seven.links == (Link(site.url("/9"), "", "en"),)


def test_a_cdx_server_is_asked_page_by_page_and_slowly(serve, crawl, monkeypatch):
    monkeypatch.setattr(cdx, "_SECONDS_BETWEEN_CALLS", 0.1)
    site = serve({"/": index([]), "/0": page("en", 0), "/1": page("fr", 0)})
    empty = serve({"/": index([])})

    def reply(hit):
        assert hit.query["output"] == "json" and hit.query["matchType"] == "domain"
        if len(archive.hits) == 2:
            return Reply("Slow down", 503)
        if hit.query["url"] not in site.url():
            return Reply('{"message": "No Captures found"}', 404)
        if "showNumPages" in hit.query:
            return '{"pages": 3, "pageSize": 5, "blocks": 11}'
        if int(hit.query["page"]) > 1:
            return Reply("{}", 400)
        captures = [(f"/{hit.query['page']}", "200"), ("/gone", "404")]
        return "\n".join(json.dumps({"url": site.url(p), "status": s}) for p, s in captures)

    archive = serve({"/index": reply})
    result = crawl(site.url(), empty.url(), cdx=archive.url("/index"))
    assert (result.targets, result.skipped, result.note.strip()) == ({"/", "/0", "/1"}, {}, "")
    assert all(later.time - earlier.time >= 0.1 for earlier, later in pairwise(archive.hits))


def test_a_failing_cdx_server_does_not_stop_the_crawl(serve, crawl):
    result = crawl(serve(folders(1)).url(), cdx=serve().url("/index"))
    assert (len(result.pages), result.note) == (3, "the CDX server gave no list (HTTP 404)")


def test_a_refresh_asks_conditionally_and_takes_what_changed(serve, crawl):
    routes, sent = folders(4), []

    def reply(hit):
        if not isinstance(body := routes.get(hit.path), str):
            return body
        etag = f'"{crc32(body.encode())}"'
        if hit.headers["If-None-Match"] == etag:
            return Reply(status=304)
        sent.append(hit.path)
        return Reply(body, headers={"ETag": etag})

    site = serve({"*": reply})
    before = crawl(site.url())
    site.hits.clear()
    assert crawl(site.url()).pages == before.pages and not site.hits

    sent.clear()
    routes |= {"/en/1.html": page("en", "new", ["/en/new"]), "/en/new": page("en", "newer")}
    routes |= {"/fr/2.html": None, "/fr/3.html": Reply("Oops", 500)}
    after = crawl(site.url(), refresh=True)
    assert sorted(sent) == ["/en/1.html", "/en/new"]
    assert after.targets == before.targets - {"/fr/2.html"} | {"/en/new"}
    assert sum(page not in before.pages for page in after.pages) == 2


def test_a_refresh_within_a_budget_keeps_the_same_pages(serve, crawl):
    site = serve(folders(20))
    before = crawl(site.url(), max_pages=9)
    assert crawl(site.url(), max_pages=9, refresh=True).pages == before.pages


@pytest.mark.parametrize("name", ["crawl.warc", "crawl.warc.gz"])
def test_the_archive_holds_each_page_once_even_after_a_cut(serve, crawl, tmp_path, name):
    site, path = serve(folders(5)), tmp_path / name
    packed = gzip.compress(site.routes["/"].encode())
    site.routes["/"] = Reply(packed, headers={"Content-Encoding": "gzip"})
    crawl(site.url(), warc=str(path), max_pages=4)
    path.write_bytes(path.read_bytes() + path.read_bytes()[:99])
    result = crawl(site.url(), warc=str(path))
    records = list(read_warc(path))
    assert sorted(record.url for record in records) == [page.url for page in result.pages]
    assert records[0].body == gzip.decompress(packed)
    with path.open("rb") as stream:
        assert all(r.verify_block_digest() for r in ArchiveIterator(stream, parse_http=False))


def test_another_file_is_not_taken_for_the_archive(serve, crawl, tmp_path):
    (path := tmp_path / "mine.warc").write_text("precious")
    with pytest.raises(TwinmineError, match="not this store's archive"):
        crawl(serve().url(), warc=str(path))
    assert path.read_text() == "precious"


def test_a_page_that_sets_a_cookie_and_redirects_to_itself_is_fetched(serve, crawl):
    def gate(hit):
        is_known = hit.headers["Cookie"] == "seen=1"
        return page("fr", 0) if is_known else redirect("/fr/", Set_Cookie="seen=1; Path=/")

    site = serve({"/": page("en", 0, ["/fr/"]), "/fr/": gate})
    assert crawl(site.url()).targets == {"/", "/fr/"}


@pytest.mark.parametrize("links_back", [True, False])
def test_another_domain_is_crawled_only_if_it_links_back(serve, crawl, links_back):
    site = serve()
    ours, theirs = site.url("/", "a.test"), site.url("/", "b.test")
    site.add("a.test", {"/": page("en", 0, head=hreflang(fr=theirs))})
    back = hreflang(en=ours) * links_back
    site.add("b.test", {"/": page("fr", 0, ["/more"], back), "/more": page("fr", 1)})
    result = crawl(ours, allow=("b.test",))
    assert len(result.pages) == (3 if links_back else 1) and len(result.notes) == 1


def test_sisters_that_are_both_named_become_one_site(serve, crawl):
    site = serve()
    urls = {"en": site.url("/", "a.test"), "fr": site.url("/", "b.test")}
    for host, code in (("a.test", "en"), ("b.test", "fr")):
        site.add(host, {"/": page(code, 0, ["/1"], hreflang(**urls)), "/1": page(code, 1)})
    for _ in range(2):
        result = crawl(*urls.values())
        assert len(result.pages) == 4 and result.note.strip().startswith("crawled as a part of")
