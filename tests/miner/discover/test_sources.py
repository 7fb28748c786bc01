import gzip
import json

import duckdb
import pytest

from bitext.errors import TwinmineError
from miner.crawl.options import CrawlOptions
from miner.discover import index
from miner.discover.job import DiscoverJob
from tests.miner.crawl.conftest import run_here
from tests.web import Reply, folders, page
from twinmine.api.discovering import discover


def record(kind, url, block, media="application/http; msgtype=response"):
    head = f"WARC/1.0\r\nWARC-Type: {kind}\r\nWARC-Target-URI: {url}\r\nContent-Type: {media}\r\n"
    return gzip.compress(
        f"{head}Content-Length: {len(block)}\r\n\r\n".encode() + block + b"\r\n\r\n"
    )


def write_warc(path, pages):
    head = "HTTP/1.1 200 OK\r\nContent-Type: text/html; charset=utf-8\r\n\r\n"
    path.write_bytes(b"".join(record("response", u, (head + b).encode()) for u, b in pages.items()))
    return path


def test_a_warc_ranks_sites_by_their_pages_and_anchors(tmp_path):
    switch = [("/fr/", "Français")]
    pages = {f"http://www.big.test{path}": body for path, body in folders(5).items()}
    pages |= {"http://small.test/": page("en", 0), "http://fr.small.test/": page("fr", 0)}
    pages |= {"http://hint.test/": page("en", 0, switch), "http://plain.test/": page("en", 0)}
    pages |= {"http://copy.test/": page("en", 0, switch), "http://copy.test/fr/": page("en", 0)}
    found = discover(write_warc(tmp_path / "a.warc.gz", pages), langs="en,fr", workers=1)
    assert [(one.url, one.pages, one.evidence) for one in found] == [
        ("http://www.big.test/", 5, "pages: 5 en, 5 fr"),
        ("http://small.test/", 1, "pages: 1 en, 1 fr"),
        ("http://hint.test/", 0, "a link to fr: http://hint.test/fr/"),
    ]


def test_a_wat_file_gives_the_anchor_test(tmp_path):
    def wat(url, text):
        html = {"Links": [{"path": "A@/href", "url": "/x", "text": text}, {"path": "FORM"}]}
        payload = {"Payload-Metadata": {"HTTP-Response-Metadata": {"HTML-Metadata": html}}}
        return record(
            "metadata", url, json.dumps({"Envelope": payload}).encode(), "application/json"
        )

    junk = record("metadata", "http://c.test/", b"[]", "application/json")
    path = tmp_path / "a.warc.wat.gz"
    path.write_bytes(
        wat("http://a.test/", "English version") + junk + wat("http://b.test/", "Shop")
    )
    assert [one.site for one in discover(path, langs="en,fr")] == ["a.test"]


def test_probing_puts_hints_to_the_test(serve, tmp_path):
    real, dead = serve(folders(2)), serve({"/": page("en", 0)})
    hints = {site.url(): page("en", 0, [("/fr/", "Français")]) for site in (real, dead)}
    warc = write_warc(tmp_path / "a.warc.gz", hints)
    found = discover(warc, langs="en,fr", probe=True, delay=0, allow=["127.0.0.1"], workers=1)
    assert [(one.url, one.source) for one in found] == [(real.url(), "probe+warc")]


@pytest.fixture
def parquet(tmp_path):
    rows = [
        *[("www.big.ca", "eng", 200)] * 9,
        *[("fr.big.ca", "fra,eng", 200)] * 4,
        *[("lopsided.org", "eng", 200)] * 50,
        ("lopsided.org", "fra", 200),
        *[("menu.ca", "eng,fra", 200), ("menu.ca", None, 200), ("menu.ca", "fra", 404)],
    ]
    database = duckdb.connect()
    database.execute(
        "CREATE TABLE t (url TEXT, url_host_registered_domain TEXT, url_host_tld TEXT, "
        "content_languages TEXT, fetch_status SMALLINT)"
    )
    database.executemany(
        "INSERT INTO t VALUES (?, ?, ?, ?, ?)",
        [(f"https://{h}/a", ".".join(h.split(".")[-2:]), h.split(".")[-1], *r) for h, *r in rows],
    )
    database.execute(f"COPY t TO '{tmp_path}/part-0.parquet'")
    return tmp_path / "part-0.parquet"


def test_the_index_ranks_domains_by_their_rarer_language(parquet):
    for source in (parquet, parquet.parent, parquet.parent / "*.parquet"):
        found = discover(source, langs="en,fr")
        assert [(one.site, one.pages) for one in found] == [("big.ca", 4), ("lopsided.org", 1)]
    assert found[0].url == "https://fr.big.ca/"
    assert [one.site for one in discover(parquet, langs="en,fr", tlds=[".org"])] == ["lopsided.org"]


def test_a_remote_index_is_read_in_ranges_and_a_refusal_is_waited_out(
    serve, parquet, tmp_path, monkeypatch
):
    monkeypatch.setattr(index, "_FIRST_BACKOFF", 0.01)
    data, binary = parquet.read_bytes(), {"Content-Type": "application/octet-stream"}
    refusals = [403, 503]

    def reply(hit):
        if "Range" not in hit.headers:
            return Reply(data, headers=binary) if len(mirror.hits) > 2 else Reply("", 403)
        if refusals:
            return Reply("Slow down", refusals.pop())
        first, last = map(int, hit.headers["Range"].removeprefix("bytes=").split("-"))
        span = {"Content-Range": f"bytes {first}-{last}/{len(data)}"}
        return Reply(data[first : last + 1], 206, binary | span)

    mirror = serve({"/subset=warc/0.parquet": reply})
    paths = tmp_path / "cc-index-table.paths.gz"
    paths.write_bytes(gzip.compress(b"subset=robotstxt/0.parquet\nsubset=warc/0.parquet\n"))
    found = discover(paths, langs="en,fr", mirror=mirror.url())
    assert [(one.site, one.pages) for one in found] == [("big.ca", 4), ("lopsided.org", 1)]
    assert not refusals


def test_what_is_no_index_is_refused(tmp_path):
    (path := tmp_path / "a.parquet").write_text("junk")
    with pytest.raises(TwinmineError, match="Cannot read"):
        discover(path, langs="en,fr")
    duckdb.sql(f"COPY (SELECT 1 AS x) TO '{path}'")
    with pytest.raises(TwinmineError, match="lacks the columns"):
        discover(path, langs="en,fr")


@pytest.mark.parametrize(
    ("sources", "message"),
    [([], "Give a list"), (["gone.txt"], "Cannot read gone.txt"), (["x.parquet"], "no Parquet")],
)
def test_missing_sources_are_named(sources, message):
    with pytest.raises(TwinmineError, match=message):
        discover(sources, langs="en,fr")


def search(server):
    job = DiscoverJob(("en", "fr"), CrawlOptions(delay=0), searxng=server.url(), terms="site:.test")
    return run_here(job)


def test_searxng_gets_anchor_queries_page_by_page(serve):
    def reply(hit):
        query = hit.query
        assert query["format"] == "json" and query["q"].endswith('" site:.test')
        urls = {"1": [f"https://both.test/{query['language']}"], "2": ["javascript:x"]}
        urls["2"] += ["http://one.test/a"] * (query["q"] == '"français" site:.test')
        return json.dumps({"results": [{"url": url} for url in urls.get(query["pageno"], [])]})

    server = serve({"/search": reply})
    assert [(one["url"], one["score"]) for one in search(server)] == [
        ("https://both.test/", 0.6),
        ("http://one.test/", 0.5),
    ]
    assert any('"English version"' in hit.query["q"] for hit in server.hits)


@pytest.mark.parametrize(
    ("reply", "message"),
    [(Reply("", 403), "search.formats"), ("<html>", "not answer like"), (None, "HTTP 404")],
)
def test_a_searxng_that_gives_no_json_says_why(serve, reply, message):
    with pytest.raises(TwinmineError, match=message):
        search(serve({"/search": reply}))
