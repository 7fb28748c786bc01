"""Every way in which sites mark translations, crawled and mined in one run of the real command."""

import os
import re
from collections import defaultdict
from urllib.parse import urlsplit

import pytest

from tests.web import (
    NAMES,
    Reply,
    Server,
    home_environment,
    hreflang,
    index,
    page,
    paragraphs,
    redirect,
)

COUNT = 4
PAGES = range(COUNT)

NAMED = {
    "segment": ("/en/{}", "/fr-ca/{}"),
    "three-letters": ("/eng/{}", "/fra/{}"),
    "words": ("/english/{}", "/francais/{}"),
    "country": ("/ca/en/{}", "/ca/fr/{}"),
    "unmarked": ("/{}", "/fr/{}"),
    "initial": ("/{}.html", "/{}_f.html"),
    "dashed": ("/{}-eng", "/{}-fra"),
    "dotted": ("/{}.en.html", "/{}.fr.html"),
    "last": ("/{}.html.en", "/{}.html.fr"),
    "prefix": ("/e_{}.htm", "/f_{}.htm"),
    "dotted-prefix": ("/en.{}", "/fr.{}"),
    "several": ("/en/{}_e.htm", "/fr/{}_f.htm"),
    "query": ("/{}?lang=en", "/{}?lang=fr"),
    "number": ("/{}?L=0", "/{}?L=1"),
    "lcid": ("/{}?lcid=1033", "/{}?lcid=1036"),
}
SWITCHERS = {
    "anchor-hreflang": '<a href="{}" hreflang="fr">→</a>',
    "name": '<a href="{}">Français</a>',
    "foreign-name": '<a href="{}">French version</a>',
    "code": '<a href="{}">FR</a>',
    "flag": '<a href="{}"><img src="/f.png" alt="Français"></a>',
    "title": '<a href="{}" title="Français"></a>',
    "aria": '<a href="{}" aria-label="Français"></a>',
    "option": '<select><option value="{}">Français</option></select>',
}
OTHERS = (
    *("subdomain", "dashed-subdomain", "sister", "word", "link", "header", "sitemap", "content"),
    *("cookie", "cookie-per-page", "negotiated", "negotiated-silently", "one-page"),
)
WAYS = [*NAMED, *SWITCHERS, *OTHERS]


def home(routes, linked=None):
    return routes | {"/": index(linked or routes)}


def by_ids(way, decorate):
    """Unrelated ids. Only the English pages are listed, and `decorate` points at their twins."""
    english = {f"/node/{n}": decorate(page("en", (way, n)), f"/node/{97 - n}") for n in PAGES}
    return home(english) | {f"/node/{97 - n}": page("fr", (way, n)) for n in PAGES}


def one_address(way, language_of, links=lambda _: (), **headers):
    def reply(hit):
        n = int(hit.path[1:] or 0)
        body = page(language_of(hit), (way, n), [f"/{min(n + 1, COUNT - 1)}", *links(hit.path)])
        return Reply(body, headers=headers)

    return {f"/{n or ''}": reply for n in PAGES}


def build(server):
    """Add a site for each way, and give the rows of the list of sites."""
    rows = {way: server.url("/", f"{way}.test") for way in WAYS}

    def add(way, routes):
        server.add(f"{way}.test", routes)

    for way, shapes in NAMED.items():
        sides = zip(("en", "fr"), shapes, strict=True)
        add(way, home({s.format(f"p{n}"): page(c, (way, n)) for c, s in sides for n in PAGES}))
    for way, switcher in SWITCHERS.items():
        add(
            way,
            by_ids(
                way, lambda html, url, s=switcher: html.replace("<nav>", "<nav>" + s.format(url))
            ),
        )

    for way, hosts in {
        "subdomain": ("subdomain", "fr.subdomain"),
        "dashed-subdomain": ("www-en.dashed-subdomain", "www-fr.dashed-subdomain"),
        "sister": ("sister", "soeur"),
        "word": ("word", "mot"),
    }.items():
        urls = {
            code: server.url("/", f"{host}.test") for code, host in zip(NAMES, hosts, strict=False)
        }
        rows[way] = " ".join(urls.values()) if way == "word" else urls["en"]
        for code, host in zip(urls, hosts, strict=True):
            links = [f"/{n}" for n in PAGES if n] + list(urls.values()) * ("subdomain" in way)
            head = hreflang(**urls) * (way == "sister")
            add(host, {f"/{n or ''}": page(code, (way, n), links, head * (not n)) for n in PAGES})

    add(
        "link",
        by_ids("link", lambda html, url: html.replace("</head>", f"{hreflang(fr=url)}</head>")),
    )
    add(
        "header",
        by_ids(
            "header",
            lambda html, url: Reply(html, headers={"Link": f"<{url}>; rel=alternate; hreflang=fr"}),
        ),
    )
    entries = (
        f'<url><loc>/node/{n}</loc><link hreflang="fr" href="/node/{97 - n}"/></url>' for n in PAGES
    )
    add(
        "sitemap",
        by_ids("sitemap", lambda html, _: html)
        | {"/sitemap.xml": f"<urlset>{''.join(entries)}</urlset>"},
    )
    add("content", home(by_ids("content", lambda html, _: html)))

    def by_cookie(hit):
        return "fr" if "lang=fr" in hit.headers.get("Cookie", "") else "en"

    def set_language(hit):
        return redirect(hit.query.get("next", "/"), Set_Cookie=f"lang={hit.query['l']}; Path=/")

    for way, back in (("cookie", ""), ("cookie-per-page", "&next={}")):

        def switches(path, back=back):
            return [(f"/setlang?l={code}{back.format(path)}", NAMES[code]) for code in ("en", "fr")]

        add(way, one_address(way, by_cookie, switches) | {"/setlang": set_language})

    def by_header(hit):
        return hit.headers.get("Accept-Language", "en")[:2]

    add("negotiated", one_address("negotiated", by_header, Vary="Accept-Language"))
    add("negotiated-silently", one_address("negotiated-silently", by_header))

    def columns(n):
        sides = (paragraphs(code, ("one-page", n)) for code in ("en", "fr"))
        return "".join(f"<tr><td>{a}</td><td>{b}</td></tr>" for a, b in zip(*sides, strict=True))

    add("one-page", home({f"/{n}": f"<html><table>{columns(n)}</table></html>" for n in PAGES}))
    return rows.values()


@pytest.fixture(scope="module")
def mined(cli, tmp_path_factory):
    """The exported sentence pairs, by the way of the site that they came from."""
    folder = tmp_path_factory.mktemp("markings")
    environment = home_environment(folder, os.environ)
    with Server() as server:
        rows = [*build(server), server.url("/", "soeur.test")]  # a private host must be named
        (folder / "sites.txt").write_text("\n".join(rows))
        arguments = "--langs", "en,fr", "--delay", 0, "--workers", 1
        cli("mine", "sites.txt", "-o", "c.db", *arguments, cwd=folder, env=environment)
    pairs = defaultdict(list)
    for line in cli("export", folder / "c.db", "--langs", "en,fr").stdout.splitlines():
        url, _, english, french, *_ = line.split("\t")
        pairs[urlsplit(url).hostname.split(".")[-2]].append((english, french))
    return pairs


@pytest.mark.parametrize("way", WAYS)
def test_each_page_gives_right_pairs(mined, way):
    for english, french in mined[way]:
        assert re.findall(r"\d+", english) == re.findall(r"\d+", french)
    for n in PAGES:
        text = " ".join(paragraphs("en", (way, n)))
        assert any(english in text for english, _ in mined[way]), f"nothing from page {n}"
