"""`discover` on 200 sites cut from news text and the test sites. A quarter are bilingual."""

# ruff: noqa: E501 (a kind of site is one row of a table)

import json
import os
import random
from collections import Counter
from collections.abc import Iterator
from html import escape
from itertools import cycle
from urllib.parse import urlsplit

from benchmarks.harness import TWINMINE, Row, Setting, measure
from benchmarks.testweb import CACHE
from tests.web import Reply, Server, anchors, home_environment, hreflang, index, redirect

MENUS = {
    "en": "<nav><a href='/'>Home page</a> <a href='/contact'>Get in touch with our team</a></nav>",
    "fr": "<nav><a href='/fr/'>Page d’accueil</a> <a href='/contact'>Écrivez à notre équipe</a></nav>",
}
NOTICES = (
    "Désolé, cette page n’est pas encore disponible en français. Veuillez consulter la version "
    "anglaise en attendant que nos traducteurs aient terminé leur travail.",
    "Page introuvable. La page que vous cherchez a peut-être été déplacée ou supprimée.",
)
BILINGUAL = (
    *("folders", "splash", "query", "ids", "sitemap", "cookie", "negotiated", "half", "deep"),
    *("unmarked", "apache", "libreoffice", "handbook"),
)
DECOYS = (
    *("english", "french", "dead", "back-home", "copies", "third", "notice", "other-pair"),
    *("dead-hreflang", "quotation", "apache-dead", "libreoffice-copies", "handbook-copies"),
)
MANUALS = {
    "apache": ("apache2-doc", "docs/{}/mod", "en", "fr"),
    "libreoffice": ("libreoffice-help", "7.4/{}/text/swriter/guide", "en-US", "fr"),
    "handbook": ("debian-handbook", "browse/{}/stable", "en-US", "fr-FR"),
}


def manual_site(kind, chance):
    """A dozen real pages, most of whose links now lead nowhere."""
    name, _, flaw = kind.partition("-")
    site, folder, english, french = MANUALS[name]
    root, routes = CACHE / site / "named", {}
    for file in chance.sample(sorted((root / folder.format(english)).glob("*.html")), 12):
        paths = [f"{folder.format(tag)}/{file.name}" for tag in (english, french)]
        for path in paths[: 1 if flaw == "dead" else 2]:
            body = (file if flaw else root / path).read_bytes()
            routes[f"/{path}"] = Reply(body, headers={"Content-Type": "text/html"})
    return routes | {"/": index(path for path in routes if name != "apache" or "/en/" in path)}


def news_site(kind, chance, news):
    keys = chance.sample(sorted(news["en"]), 12)

    def article(language, n, links=(), head="", menu="en", more=""):
        lines = news[language][keys[n]].splitlines()[: 12 if n else 4]
        text = "".join(f"<p>{escape(line)}</p>" for line in lines)
        return f"<html><head>{head}</head>{MENUS[menu]}<ul>{anchors(links)}</ul>{text}{more}"

    def side(language, shape, twin=None, label="", menu="en"):
        urls = [shape.format(n or "") for n in range(12)]
        switch = [[(twin.format(n or ""), label)] if twin else [] for n in range(12)]
        return {urls[n]: article(language, n, urls + switch[n], menu=menu) for n in range(12)}

    def one_address(language_of, switch=()):
        links = [*(f"/{n}" for n in range(1, 12)), *switch]
        return {
            f"/{n or ''}": lambda hit, n=n: article(language_of(hit), n, links) for n in range(12)
        }

    plain, switching = side("en", "/{}"), side("en", "/{}", "/fr/{}", "Français")
    french = side("fr", "/fr/{}", "/{}", "English", "fr")
    copies = side("en", "/fr/{}", "/{}", "English", "fr")
    quotation = f"<blockquote>{news['fr'][keys[0]].splitlines()[1]}</blockquote>"
    sites = {
        "folders": lambda: switching | french,
        "splash": lambda: side("en", "/en/{}") | side("fr", "/fr/{}")
        | {"/": index([("/en/", "English"), ("/fr/", "Français")])},
        "query": lambda: side("en", "/{}", "/{}?lang=fr", "FR") | side("fr", "/{}?lang=fr"),
        "ids": lambda: side("fr", "/node/9{}")
        | {f"/{n or ''}": article("en", n, plain, hreflang(fr=f"/node/9{n or ''}")) for n in range(12)},
        "sitemap": lambda: plain | side("fr", "/{}_fr.htm")
        | {"/sitemap.xml": "<urlset>" + "".join(f"<url><loc>/{n}_fr.htm</loc></url>" for n in range(1, 12))},
        "cookie": lambda: one_address(lambda hit: hit.headers.get("Cookie", "l=en")[2:], [("/set", "Français")])
        | {"/set": redirect("/", Set_Cookie="l=fr")},
        "negotiated": lambda: one_address(lambda hit: hit.headers.get("Accept-Language", "en")[:2]),
        "half": lambda: switching | french | dict(chance.sample(sorted(copies.items()), 6)),
        "deep": lambda: switching | french | {"/": plain["/"]},
        "unmarked": lambda: side("en", "/a{}") | side("fr", "/b{}")
        | {"/": index([*side("en", "/a{}"), *side("fr", "/b{}")])},
        "english": lambda: plain,
        "french": lambda: side("fr", "/{}", menu="fr"),
        "dead": lambda: switching,
        "back-home": lambda: switching | dict.fromkeys(french, redirect("/")),
        "copies": lambda: switching | copies,
        "third": lambda: switching | side(chance.choice(("es", "de")), "/fr/{}"),
        "notice": lambda: switching | dict.fromkeys(french, f"{MENUS['fr']}<p>{chance.choice(NOTICES)}"),
        "other-pair": lambda: side("en", "/{}", "/de/{}", "Deutsch") | side("de", "/de/{}"),
        "dead-hreflang": lambda: plain | {"/": article("en", 0, plain, hreflang(en="/", fr="/fr/"))},
        "quotation": lambda: plain | {"/": article("en", 0, plain, more=quotation)},
    }  # fmt: skip
    return sites[kind]()


def run(setting: Setting, seed: int = 0) -> Iterator[Row]:
    chance, news = random.Random(seed), {}
    for language in ("en", "fr", "es", "de"):
        lines = (setting.data / f"data/documents/ntrex/docs.{language}.jsonl").read_text()
        news[language] = {doc["id"]: doc["text"] for doc in map(json.loads, lines.splitlines())}
    kinds = [
        kind
        for choices, count in ((BILINGUAL, 50), (DECOYS, 150))
        for kind, _ in zip(cycle(choices), range(count))
    ]
    hosts = {f"{kind}{n}.test": kind for n, kind in enumerate(kinds)}
    listing, output = setting.scratch / "domains.txt", setting.scratch / "sites.tsv"
    with Server() as server:
        for host, kind in hosts.items():
            is_manual = kind.partition("-")[0] in MANUALS
            server.add(
                host, manual_site(kind, chance) if is_manual else news_site(kind, chance, news)
            )
        listing.write_text("\n".join(server.url("/", host) for host in hosts))
        command = [*TWINMINE, "discover", listing, "--langs", "en,fr", "--delay", 0, "-o", output]
        measure(command, env=home_environment(setting.scratch, os.environ))
    found = {urlsplit(line.split()[0]).hostname for line in output.read_text().splitlines()[1:]}
    gold = {host for host, kind in hosts.items() if kind in BILINGUAL}
    requests = Counter(hit.host for hit in server.hits).values()
    yield Row("precision", f"{len(found & gold) / len(found):.3f}")
    yield Row("recall", f"{len(found & gold) / len(gold):.3f}")
    yield Row("requests a site: mean, most", f"{sum(requests) / len(hosts):.1f}, {max(requests)}")
    yield Row("wrong", ", ".join(sorted(hosts[host] for host in found ^ gold)) or "none")
