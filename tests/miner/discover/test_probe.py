import pytest

from miner.crawl.options import CrawlOptions
from miner.crawl.sitelist import read_site_list
from miner.discover.job import DiscoverJob
from tests.miner.crawl.conftest import run_here
from tests.miner.crawl.test_markings import WAYS, build
from tests.web import Reply, folders, hreflang, index, page, redirect


def probe(urls=(), allow=(), **job):
    options = CrawlOptions(delay=0, allow=allow)
    return run_here(DiscoverJob(("en", "fr"), options, list(urls), **job))


def test_every_way_of_marking_is_found_within_ten_requests(serve):
    server = serve()
    urls = [row for row in build(server) if " " not in row]
    found = probe(urls, allow=("soeur.test",))
    assert len(found) == len(WAYS) - 1
    assert [(one["site"], one["evidence"]) for one in found if not one["score"]] == []
    for one in found:
        domain = one["site"].partition(":")[0]
        assert sum(f".{hit.host}".endswith(f".{domain}") for hit in server.hits) <= 10


SWITCH = [("/fr/", "Français"), "/1", "/2"]
NOTICE = "<p>Désolé, cette page n’est pas encore disponible dans votre langue, revenez plus tard."


@pytest.mark.parametrize(
    ("french", "reason"),
    [
        (None, "lead nowhere"),
        (redirect("/"), "lead nowhere"),
        (page("en", 0, [("/fr/x", "Accueil du site et toutes nos actualités")]), "copies"),
        (page("es", 0), "only one of the languages"),
        (NOTICE, "short notices"),
    ],
)
def test_decoys_are_rejected_with_a_reason(serve, french, reason):
    home = page("en", 0, SWITCH, hreflang(fr="/fr/"))
    site = serve({"/": home, "/1": page("en", 1), "/2": page("en", 2), "/fr/": french})
    (found,) = probe([site.url()])
    assert found["score"] == 0 and reason in found["evidence"]


def test_a_probe_obeys_robots_txt_and_ends_on_any_site(serve):
    closed = serve(folders(2) | {"/robots.txt": "User-agent: *\nDisallow: /"})
    endless = serve({"*": lambda hit: page("en", hit.path, [f"{hit.path}a", f"{hit.path}b"])})
    looping = serve({"/robots.txt": "", "*": lambda hit: redirect(f"{hit.path}x")})
    busy = serve({"*": Reply("", 429)})
    found = probe(site.url() for site in (closed, endless, looping, busy))
    assert [one["score"] for one in found] == [0] * 4
    assert [len(site.hits) for site in (closed, endless, looping, busy)] == [1, 10, 10, 1]


def test_seeds_lead_outward_but_to_no_private_host_unless_allowed(serve):
    server = serve()
    server.add("seed.test", {"/": index(server.url("/deep", f"{n}.test") for n in "ab")})
    server.add("a.test", folders(2))
    server.routes["a.test/"] += index([server.url("/", "c.test")])
    server.add("b.test", {"/": page("en", 0, [server.url("/", "d.test")])})
    server.add("c.test", folders(2))
    seeds, hosts = [server.url("/", "seed.test")], tuple(f"{n}.test" for n in "abcd")

    assert not any(one["score"] for one in probe(seeds=seeds))
    assert {hit.host for hit in server.hits} == {"seed.test"}
    for hops, expected in ((1, "a"), (2, "ac")):
        found = probe(seeds=seeds, hops=hops, allow=hosts)
        assert "".join(one["site"][0] for one in found if one["score"]) == expected
    assert "d.test" not in {hit.host for hit in server.hits}


def test_the_command_writes_a_list_that_mine_reads(serve, cli, tmp_path):
    large, small, single = serve(folders(9)), serve(folders(1)), serve({"/": page("en", 0)})
    (domains := tmp_path / "domains.txt").write_text(
        "\n".join(site.url().removeprefix("http://") for site in (single, small, large))
    )
    output = tmp_path / "sites.tsv"
    done = cli("discover", domains, "--langs", "en,fr", "-o", output, "--delay", 0, "--rejected")
    assert "2 of 3 sites" in done.stderr and "1  only one of the languages" in done.stderr
    assert f"# {single.url()}" in output.read_text() and "translated pages" in output.read_text()
    assert [site.urls for site in read_site_list(output)] == [(large.url(),), (small.url(),)]
