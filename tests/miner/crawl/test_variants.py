"""Versions at one address. `test_markings` mines the plain cases; these are the awkward ones."""

from tests.web import Reply, page, redirect


def versions(result):
    return sorted(
        (page.url.rpartition("/")[2], page.variant, page.language) for page in result.pages
    )


def language_of(hit):
    return hit.headers.get("Cookie", "l=en")[2:]


def test_a_switch_that_names_no_language_works_and_replaces_no_page(serve, crawl):
    routes = {
        f"/{key}": lambda hit: page(language_of(hit), hit.path, ["/a", "/go?to=2"])
        for key in ("", "a")
    }
    site = serve(routes | {"/go": redirect("/", Set_Cookie="l=fr")})
    assert versions(crawl(site.url())) == [
        (key, *version) for key in ("", "a") for version in (("", "en"), ("Cookie: fr", "fr"))
    ]


def test_a_new_run_gets_a_new_session_from_the_switch(serve, crawl):
    session = ["first"]

    def reply(hit):
        language = "fr" if hit.headers["Cookie"] == f"id={session[0]}" else "en"
        return page(language, hit.path, [("/set", "FR"), *(f"/{n}" for n in range(5))])

    routes = dict.fromkeys(["/", *(f"/{n}" for n in range(5))], reply)
    site = serve(routes | {"/set": lambda _: redirect("/", Set_Cookie=f"id={session[0]}")})
    crawl(site.url(), max_pages=5)
    session[0] = "second"
    assert sorted(page.language for page in crawl(site.url()).pages) == ["en"] * 6 + ["fr"] * 6


def test_pages_that_set_the_cookie_themselves_are_not_taken_for_switches(serve, crawl):
    def reply(hit):
        language = hit.query.get("lang") or language_of(hit)
        links = [f"/?id={n}&lang={code}" for n in range(4) for code in ("en", "fr")]
        return Reply(
            page(language, hit.query.get("id"), links), headers={"Set-Cookie": f"l={language}"}
        )

    assert len(crawl(serve({"/": reply}).url()).targets) == 9


def test_a_site_that_ignores_headers_and_cookies_costs_a_few_requests(serve, crawl):
    links = [f"{folder}/{n}" for folder in ("", "/fr") for n in range(10)]
    routes = {
        link: Reply(
            page("fr" if "fr" in link else "en", link, links), headers={"Set-Cookie": "id=1"}
        )
        for link in ("/", *links)
    }
    site = serve(routes)
    result = crawl(site.url())
    assert len(result.pages) == 21 and not result.skipped
    assert sum(hit.target in routes for hit in site.hits) <= 21 + 5
