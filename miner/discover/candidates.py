"""Candidate sites, their ranking, and the table that `mine` reads."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import TextIO

from bitext.formats.delimited import as_cell
from miner.markers import neutral_address

_PAGES_FOR_HALF = 20


@dataclass(frozen=True)
class Candidate:
    url: str  # where to start; several are separated by spaces
    site: str
    score: float  # from 0.5 for a hint to 1 for a certainty; 0 if the site was rejected
    pages: int  # seen or listed in the rarer of its two main languages
    source: str
    evidence: str  # or the reason for rejecting it


def from_counts(
    site: str, source: str, counts: Mapping[str, int], origins: Iterable[str], more: str = ""
) -> Candidate:
    """A site with known page counts by language, which ranks by the smaller of the largest two."""
    pages = second_largest(counts.values())
    evidence = ", ".join(f"{count:,} {language}" for language, count in counts.items() if count)
    score = 0.5 + 0.5 * pages / (pages + _PAGES_FOR_HALF)
    url = start_urls(origins, tuple(counts))
    return Candidate(url, site, score, pages, source, f"pages: {evidence}{more}")


def second_largest(counts: Iterable[int]) -> int:
    return sorted([0, 0, *counts])[-2]


def start_urls(origins: Iterable[str], languages: Sequence[str]) -> str:
    """The hosts' home pages. Of hosts that differ only by a language marker, one will do."""
    ordered = sorted(set(origins), key=lambda origin: (-len(origin), origin))
    distinct = {neutral_address(origin, languages): origin for origin in ordered}
    return " ".join(f"{origin}/" for origin in sorted(distinct.values()))


def ranked(candidates: Iterable[Candidate]) -> list[Candidate]:
    """One candidate a site, best first, with the evidence of all the sources that found it."""
    best: dict[str, Candidate] = {}
    for found in sorted(candidates, key=lambda one: (-one.score, one.source, one.url)):
        known = best.setdefault(found.site, found)
        if known.source != found.source and found.score:
            best[found.site] = combined(known, found)
    return sorted(best.values(), key=lambda one: (-round(one.score, 2), -one.pages, one.site))


def combined(deciding: Candidate, other: Candidate) -> Candidate:
    return Candidate(
        deciding.url,
        deciding.site,
        deciding.score,
        max(deciding.pages, other.pages),
        f"{deciding.source}+{other.source}",
        f"{deciding.evidence}; {other.evidence}",
    )


def write_candidates(candidates: Iterable[Candidate], file: TextIO) -> None:
    """Rejected sites are comments, so that `mine` passes over them."""
    file.write("url\tsite\tscore\tpages\tsource\tevidence\n")
    for one in candidates:
        cells = one.url, one.site, f"{one.score:.2f}", str(one.pages), one.source, one.evidence
        file.write("# " * (not one.score) + "\t".join(map(as_cell, cells)) + "\n")
