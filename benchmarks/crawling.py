"""The crawler's steering and speed, on the test sites."""

import os
import sqlite3
import sys
from collections.abc import Iterator
from contextlib import closing

from benchmarks.harness import Row, Setting, measure
from benchmarks.testweb import CACHE, serving

CRAWL_ALONE = """
import sys
from miner.crawl.run import CrawlOptions, crawl
from miner.crawl.sitelist import site_at
store, url, languages = sys.argv[1:]
list(crawl(store, [site_at(url)], languages.split(","), CrawlOptions(delay=0)))
"""
# Each site's folders for English and French, and all of its languages.
SITES = {
    "apache2-doc": (("docs/en/", "docs/fr/"), "en,fr,de,es,ja,ko,tr,zh,ru"),
    "libreoffice-help": (("7.4/en-US/", "7.4/fr/"), ""),
}


def with_bytecode(setting: Setting) -> dict[str, str]:
    """An environment in which no command has to compile its imports, as after an install."""
    cached = {"PYTHONPYCACHEPREFIX": str(setting.scratch / "bytecode")}
    return cached | dict(os.environ) | {"PYTHONDONTWRITEBYTECODE": ""}


def crawl_alone(setting: Setting, url: str, languages: str) -> tuple[float, dict[str, bool]]:
    """The CPU seconds, and for each address that was fetched whether it gave a page."""
    store = setting.scratch / "crawl.db"
    command = [sys.executable, "-c", CRAWL_ALONE, store, url, languages]
    cost = measure(command, env=with_bytecode(setting))
    with closing(sqlite3.connect(store)) as database:
        query = (
            "SELECT url, fingerprint IS NOT NULL FROM frontier "
            "WHERE state = 1 AND role != 'sitemap' AND variant = ''"
        )
        fetched = {address.removeprefix(url): page for address, page in database.execute(query)}
    store.unlink()
    return cost.cpu_seconds, fetched


def peer_rate(setting: Setting, url: str) -> float:
    with (output := setting.scratch / "peer.txt").open("w") as file:
        command = [sys.executable, "-m", "benchmarks.crawling_peer", url]
        cost = measure(command, stdout=file, env=with_bytecode(setting))
    return int(output.read_text()) / cost.cpu_seconds


def run(setting: Setting) -> Iterator[Row]:
    for site, (folders, all_languages) in SITES.items():
        with serving(setting, site) as url:
            crawl_alone(setting, f"{url}missing/", "en,fr")  # these two only fill the caches
            peer_rate(setting, f"{url}missing/")
            seconds, fetched = crawl_alone(setting, url, "en,fr")
            root = CACHE / site / "named"
            files = (str(file.relative_to(root)) for file in root.rglob("*.html"))
            wanted = {file for file in files if file.startswith(folders)}
            unwanted = sum(not path.startswith(folders) for path in fetched if path)
            yield Row(f"{site} en-fr: fetches in other languages", f"{unwanted / len(fetched):.1%}")
            found = sum(fetched.get(file, False) for file in wanted)
            yield Row(f"{site} en-fr: wanted pages fetched", f"{found:,} of {len(wanted):,}")
            peer = peer_rate(setting, url)
            runs = {"en-fr": (seconds, fetched)}
            if all_languages:
                runs["all languages"] = crawl_alone(setting, url, all_languages)
            for name, (seconds, fetched) in runs.items():
                rate = sum(fetched.values()) / seconds
                ours = f"{rate:.0f} ({rate / peer:.1f} times)"
                yield Row(f"{site} {name}: pages per CPU second", ours, f"CrawlSpider {peer:.0f}")
