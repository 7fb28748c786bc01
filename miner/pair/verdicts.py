"""The record of a pairing: what was kept, what was not, and why."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from bitext.languages import LanguagePair
from bitext.ragged import Bools, Floats
from bitext.records import Page, PagePair
from bitext.store.page_pairs import NamingRule
from miner.pair.evidence import WAYS, Candidates
from miner.pair.names import learn_rules
from miner.pair.sides import OTHER_LANGUAGE, UNTRANSLATED, Side, is_copy

Evidence = dict[str, float | str]

ALIGNS = 0.6  # the alignment score above which two texts translate each other

NO_TWIN = "no twin found"
NO_OTHER_SIDE = "the site has no page in the other language"
UNLIKE = "not alike enough"
TAKEN = "a page has a likelier twin"


@dataclass(frozen=True)
class Pairing:
    """The outcome for one site and two languages."""

    pairs: list[PagePair]  # kept and rejected
    unpaired: dict[str, str]  # the reason, by page id
    rules: list[NamingRule]


def _page_pair(
    pages: tuple[Page, Page],
    languages: LanguagePair,
    log_odds: float,
    evidence: Evidence,
    reason: str,
) -> PagePair:
    first, second = pages
    if sign := first.machine_translation or second.machine_translation:
        evidence = {**evidence, "machine_translation": sign}
    probability = round(0.5 + 0.5 * float(np.tanh(log_odds / 2)), 4)
    ids, urls = (first.id, second.id), (first.url, second.url)
    return PagePair(ids, urls, languages, probability, evidence, reason)


def record_verdicts(
    sides: tuple[Side, Side], candidates: Candidates, log_odds: Floats, aligned: Floats
) -> Pairing:
    """`aligned` is the alignment score of the one-to-one pairs, and NaN for the others."""
    matched = ~np.isnan(aligned)
    kept = matched & (log_odds > 0)
    languages = sides[0].language, sides[1].language
    pairs = []
    for i in np.flatnonzero(matched | _worth_explaining(candidates, log_odds, kept)):
        first = sides[0].profiles[candidates.first[i]]
        second = sides[1].profiles[candidates.second[i]]
        reason = ""
        if not kept[i]:
            reason = (
                UNTRANSLATED if is_copy(first, second) else TAKEN if log_odds[i] > 0 else UNLIKE
            )
        measures = {name: values[i] for name, values in candidates.evidence.items()}
        evidence: Evidence = {
            "proposed_by": ", ".join(way for way in WAYS if measures[way]) or "content",
            **{n: round(float(value), 3) for n, value in measures.items() if n not in WAYS},
            **({"alignment": round(float(aligned[i]), 3)} if matched[i] else {}),
        }
        pages = first.page, second.page
        pairs.append(_page_pair(pages, languages, log_odds[i], evidence, reason))
    rules = learn_rules(pair.urls for pair in pairs if not pair.reason)
    return Pairing(pairs, _unpaired(sides, pairs), rules)


def with_bilingual_pages(
    pairing: Pairing, languages: LanguagePair, aligned: Iterable[tuple[tuple[Page, Page], float]]
) -> Pairing:
    """Add the verdicts on pages with no twin whose two halves were aligned, with these scores."""
    pairs, unpaired = list(pairing.pairs), dict(pairing.unpaired)
    for halves, score in aligned:
        if halves[0].id in unpaired:
            evidence: Evidence = {"proposed_by": "one page", "alignment": round(score, 3)}
            reason = "" if score > ALIGNS else UNLIKE
            pairs.append(_page_pair(halves, languages, 10 * (score - ALIGNS), evidence, reason))
            if not reason:
                del unpaired[halves[0].id]
    return Pairing(pairs, unpaired, pairing.rules)


def _worth_explaining(candidates: Candidates, log_odds: Floats, kept: Bools) -> Bools:
    """For each page that is left over, its best candidate and those that were proposed for it."""
    worth = np.zeros(len(candidates), bool)
    for pages in (candidates.first, candidates.second) if candidates else ():
        left_over = ~np.isin(pages, pages[kept])
        best = np.full(pages.max() + 1, -np.inf)
        np.maximum.at(best, pages, log_odds)
        worth |= left_over & ((log_odds == best[pages]) | (candidates.proposed() == 1))
    return worth


def _unpaired(sides: tuple[Side, Side], pairs: list[PagePair]) -> dict[str, str]:
    reasons = {}
    for side in sides:
        for page, reason in side.left_out.items():
            if reason != OTHER_LANGUAGE or page not in reasons:
                reasons[page] = reason
    alone = NO_TWIN if all(sides) else NO_OTHER_SIDE
    reasons |= {profile.page.id: alone for side in sides for profile in side.profiles}
    paired = {page for pair in pairs if not pair.reason for page in pair.pages}
    return {page: reason for page, reason in reasons.items() if page not in paired}
