from dataclasses import replace

import pytest

from miner.crawl.sitelist import site_at
from tests.web import NAMES, folders, hreflang, index, page, paragraphs, redirect


def listed(routes):
    return routes | {"/": index(routes)}


def test_an_unwanted_language_is_hardly_fetched_and_no_other_site_is(serve, crawl):
    elsewhere = serve({"*": page("fr", 0)})
    site = serve(folders(50, ("en", "es", "fr")))
    site.routes["/"] += index([elsewhere.url("/fr/"), (elsewhere.url(), "Français")])
    result = crawl(site.url(), langs="es,fr", allow=("127.0.0.1",))
    assert {f"/{code}/{n}.html" for code in ("es", "fr") for n in range(50)} <= result.targets
    assert len(site.targets("/en/")) == 1
    assert result.skipped["/en/7.html"] == "in a language that was not asked for"
    assert not elsewhere.hits


def test_a_start_address_takes_its_part_and_its_twins(serve, crawl):
    routes = folders(5, prefix="/manual") | folders(5, prefix="/shop") | folders(5)
    routes["/manual/en/"] = page("en", "start", ["0.html", "/", "/shop/en/0.html", "/en/0.html"])
    site = serve(routes)
    result = crawl(site.url("/manual/en/"))
    assert len(result.pages) == 11
    assert not site.targets("/shop") + site.targets("/en/") + site.targets("/fr/")


def test_twins_are_found_with_no_link_and_under_a_translated_folder(serve, crawl):
    site = serve(
        {
            "/guide/en/": page("en", 0, [("/fr/", "Français")]),
            "/guide/fr/": page("fr", 0),
            "/news/": page("en", 1, head=hreflang(fr="/fr/actualites/")),
            "/fr/actualites/": page("fr", 1, ["suite"]),
            "/fr/actualites/suite": page("fr", 2),
            "/fr/": page("fr", 3, ["/fr/boutique/"]),
        }
    )
    result = crawl(site.url("/guide/en/"), site.url("/news/"))
    assert {"/guide/fr/", "/fr/actualites/suite"} <= result.targets
    assert not site.targets("/fr/boutique")


def test_a_folder_that_only_looks_like_a_language_is_crawled(serve, crawl):
    routes = {f"/it/help{n}": page("en", n) for n in range(12)}
    routes |= {"/about": page("en", "a"), "/fr/about": page("fr", "a")}
    assert crawl(serve(listed(routes)).url()).targets >= set(routes)


@pytest.mark.parametrize("home", [index, lambda links: page("en", "home", links)])
def test_a_country_folder_that_holds_a_wanted_language_is_crawled(serve, crawl, home):
    routes = {f"/ca/{n}": page("en", n) for n in range(30)}
    routes |= {f"/fr/{n}": page("fr", n) for n in range(30)}
    assert crawl(serve(routes | {"/": home(routes)}).url(), sample=10).targets >= set(routes)


def test_untranslated_copies_under_a_third_language_are_left(serve, crawl):
    routes = {
        f"{folder}/{n}": page(language, n)
        for folder, language in (("", "en"), ("/fr", "fr"), ("/de", "en"))
        for n in range(30)
    }
    site = serve(listed(routes))
    crawl(site.url())
    assert (len(site.targets("/fr/")), len(site.targets("/de/"))) == (30, 3)


def test_a_few_translations_among_untranslated_copies_are_all_found(serve, crawl):
    routes = {f"/en/{n}": page("en", n) for n in range(60)}
    routes |= {f"/fr/{n}": page("fr" if n > 57 else "en", n) for n in range(60)}
    assert crawl(serve(listed(routes)).url(), sample=20).targets >= set(routes)


def test_a_long_index_sorted_by_language_is_sampled_fairly(serve, crawl):
    routes = {f"/{n:x}.html": page("en" if n < 200 else "fr", n % 200) for n in range(240)}
    assert crawl(serve(listed(routes)).url(), sample=30).targets >= set(routes)


def test_what_only_unwanted_pages_link_to_is_sampled_and_left(serve, crawl):
    routes = {f"/node/{n}": page("de", n, [f"/node/{n + 1}"]) for n in range(100)}
    routes |= {"/": page("en", 0, ["/x", "/node/0"]), "/x": page("fr", 0)}
    site = serve(routes)
    crawl(site.url())
    assert len(site.targets("/node")) < 35


def test_a_monolingual_site_is_given_up_unless_told_otherwise(serve, crawl):
    site = serve(listed({f"/{n}": page("en", n) for n in range(80)}))
    assert crawl(site.url(), sample=20).note == "given up: no French in a sample of 20 pages"
    result = crawl(site.url(), sample=0)
    assert (len(result.pages), result.note) == (81, "")


def test_two_languages_on_each_page_are_not_given_up(serve, crawl):
    routes = {
        f"/{n}": "<p>".join(["<html>", *paragraphs("en", n), *paragraphs("fr", n)[:-1]])
        for n in range(30)
    }
    assert len(crawl(serve(listed(routes)).url(), sample=5).pages) == 31


def test_a_small_budget_is_spent_on_twins_and_a_larger_one_goes_on(serve, crawl):
    site = serve(listed({f"/{code}/{n}": page(code, n) for code in NAMES for n in range(60)}))
    result = crawl(site.url(), max_pages=21)
    assert result.note == "the budget of 21 pages was reached"
    english, french = (
        {target[4:] for target in result.targets if target.startswith(f"/{code}/")}
        for code in ("en", "fr")
    )
    assert english == french and len(english) == 10
    assert len(crawl(site.url()).pages) == 123
    assert len(site.targets("/en/")) == 60


def test_other_languages_in_a_later_run_fetch_only_what_is_new(serve, crawl):
    site = serve(folders(10, ("en", "fr", "es")))
    crawl(site.url())
    result = crawl(site.url(), langs="en,es")
    assert len(result.pages) == 31 and not result.skipped
    assert len(site.targets("/en/")) == len(site.targets("/es/")) == 10


@pytest.mark.parametrize(
    ("patterns", "expected"),
    [
        ({"exclude": (r"/[12]\.html",)}, {"0", "3"}),
        ({"include": (r"/en/[01]",)}, {"0", "1"}),
    ],
)
def test_a_site_has_its_own_patterns(serve, crawl, patterns, expected):
    routes = folders(4)
    site = serve(listed(routes))
    result = crawl(replace(site_at(site.url()), **patterns))
    assert result.targets == {"/"} | {f"/{c}/{n}.html" for c in ("en", "fr") for n in expected}


def test_a_naming_rule_finds_twins_that_nothing_links_to(serve, crawl):
    routes = {f"/{n}-1033.htm": page("en", n) for n in range(3)}
    site = serve(listed(routes) | {f"/{n}-1036.htm": page("fr", n) for n in range(2)})
    result = crawl(replace(site_at(site.url()), rule=("-1033", "-1036")))
    assert len(result.pages) == 6 and not result.skipped


def test_a_start_address_on_a_subdomain_keeps_to_it_and_its_twins(serve, crawl):
    site = serve({"*": page("en", "other")})
    links = [site.url("/", host) for host in ("fr.docs.a.test", "shop.a.test", "www.a.test")]
    site.add("docs.a.test", {"/": page("en", 0, links)})
    crawl(site.url("/", "docs.a.test"))
    assert {hit.host for hit in site.hits} == {"docs.a.test", "fr.docs.a.test"}


def test_a_start_address_that_redirects_deeper_keeps_the_whole_site(serve, crawl):
    routes = folders(2) | {"/": redirect("/en/home/"), "/en/home/": page("en", 9, ["../0.html"])}
    result = crawl(serve(routes).url())
    assert len(result.pages) == 5 and result.note == ""


@pytest.mark.parametrize("home", [page("en", 0), redirect("/en/")])
def test_a_language_that_nothing_links_to_is_looked_for_in_its_usual_folder(serve, crawl, home):
    site = serve({"/": home, "/en/": page("en", 0), "/fr/": page("fr", 0)})
    assert sorted(page.language for page in crawl(site.url()).pages) == ["en", "fr"]
