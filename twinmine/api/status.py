"""`status` and `explain`: what each step of mining kept and lost, and why."""

import os
from dataclasses import dataclass
from pathlib import Path

from bitext.errors import TwinmineError
from bitext.files import PathLike
from bitext.records import PagePair
from bitext.store.database import Store, open_store
from bitext.store.frontier import Frontier
from bitext.store.page_pairs import (
    NamingRule,
    count_machine_translated,
    pairs_of_page,
    read_naming_rules,
    reasons_unpaired,
)
from bitext.store.pages import count_pages, rows_at, urls_ending_with
from bitext.store.sites import KEPT, read_funnel, read_sites
from miner.urls import resolve

_STEPS = {
    "pair": "pages paired",
    "verify": "page pairs",
    "align": "aligned sentence pairs",
    "clean": "clean sentence pairs",
}


@dataclass(frozen=True)
class Step:
    name: str
    languages: str  # such as "en,fr"; empty for the step that all languages share
    kept: int
    lost: dict[str, int]  # by reason, the commonest first


@dataclass(frozen=True)
class SiteStatus:
    name: str
    note: str  # why its crawl ended, if that is worth knowing
    pages: int
    skipped: int  # addresses that gave no page
    queued: int
    page_pairs: int
    sentence_pairs: int
    rules: dict[str, list[NamingRule]]  # by languages


@dataclass(frozen=True)
class Status:
    steps: list[Step]
    sites: list[SiteStatus]
    machine_translated: int  # page pairs, which exports leave out by default

    @property
    def page_pairs(self) -> int:
        return sum(site.page_pairs for site in self.sites)

    @property
    def sentence_pairs(self) -> int:
        return sum(site.sentence_pairs for site in self.sites)


@dataclass(frozen=True)
class Explanation:
    """What became of one address."""

    url: str
    variant: str
    site: str
    language: str
    skipped: str  # why it gave no page; empty if it gave one
    pairs: list[PagePair]  # the kept ones first
    unpaired: dict[str, str]  # the reason, by languages


def status(store: PathLike, *, site: str | None = None) -> Status:
    """The funnel from pages to clean sentence pairs, and each site's counts and naming rules."""
    with open_store(store) as opened:
        return status_of(opened, site)


def status_of(store: Store, site: str | None = None) -> Status:
    sites = [found for found in read_sites(store) if site in (None, found.name)]
    if site is not None and not sites:
        raise TwinmineError(f"The store has no site {site}. `twinmine status` lists its sites.")
    collected = count_pages(store, site)
    steps = [Step("pages", "", collected.pop("", 0), collected)]
    funnel = read_funnel(store, site)
    for languages in sorted({languages for _, languages in funnel}):
        for stage, name in _STEPS.items():
            outcomes = funnel.get((stage, languages), {})
            steps.append(Step(name, languages, outcomes.pop(KEPT, 0), outcomes))
    listed = [_site_status(store, found.name, found.note) for found in sites]
    return Status(steps, listed, count_machine_translated(store, site))


def _site_status(store: Store, name: str, note: str) -> SiteStatus:
    funnel, collected = read_funnel(store, name), count_pages(store, name)

    def kept(wanted: str) -> int:
        return sum(counts.get(KEPT, 0) for (stage, _), counts in funnel.items() if stage == wanted)

    pages = collected.pop("", 0)
    queued = Frontier(store, name).count_waiting()
    counts = pages, sum(collected.values()), queued, kept("verify"), kept("clean")
    return SiteStatus(name, note, *counts, read_naming_rules(store, name))


def explain(store: PathLike, url: str) -> list[Explanation]:
    """Why an address was or was not paired, for each version of it. A file's path will do too."""
    is_file = "://" not in url and os.path.exists(url)  # noqa: PTH110 (Path raises on long names)
    address = Path(url).resolve().as_uri() if is_file else resolve("", url) or url
    with open_store(store) as opened:
        rows = rows_at(opened, url) or rows_at(opened, address) or rows_at(opened, f"{address}/")
        if not rows:
            similar = urls_ending_with(opened, url.rstrip("/").rpartition("/")[2], 3)
            hint = f" It has {', '.join(similar)}." if similar else ""
            raise TwinmineError(
                f"The store has nothing at {url}: no source held it, or the crawl did not reach it "
                f"or had no reason to fetch it.{hint}"
            )
        return [
            Explanation(
                *(row.url, row.variant, row.site, row.language, row.skipped),
                pairs_of_page(opened, row.id),
                reasons_unpaired(opened, row.id),
            )
            for row in rows
        ]
