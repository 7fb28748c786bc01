"""From evidence to the odds that two pages translate each other.

Each measure is compared with what the site's sure pairs show, and with the two pages' other
candidates. That is what lets one set of weights serve all sites.
"""

import numpy as np

from bitext.ragged import Bools, Floats, Ints
from miner.pair.evidence import Candidates

_PROPOSALS = {"name": 5.0, "rule": 5.0, "hreflang": 5.0, "switcher": 4.0, "parent": 3.0}
_LIKENESS = {
    "words": 2.0,
    "cognates": 0.7,
    "markup": 0.4,
    "neighbours": 0.3,
    "tags": 0.8,
    "blocks": 1.2,
    "density": 1.0,
    "length": 2.0,
}
_FLOOR = 0.05  # cosines below this are noise
_FEWEST_SURE = 5


def best_rival(candidates: Candidates, values: Floats, otherwise: float) -> Floats:
    """For each pair, the highest value that either of its pages has with another page."""
    return np.maximum(
        *(_best_other(end, values, otherwise) for end in (candidates.first, candidates.second))
    )


def _best_other(pages: Ints, values: Floats, otherwise: float) -> Floats:
    order = np.lexsort((-values, pages))
    ranked, ranked_pages = np.append(values[order], otherwise), np.append(pages[order], -1)
    top = np.searchsorted(ranked_pages[:-1], ranked_pages[:-1])
    other = top + (top == np.arange(len(pages)))
    best = np.empty(len(pages))
    best[order] = np.where(ranked_pages[other] == ranked_pages[top], ranked[other], otherwise)
    return np.maximum(best, otherwise)


def features(candidates: Candidates, sure: Bools) -> dict[str, Floats]:
    evidence = candidates.evidence
    taught = sure.sum() >= _FEWEST_SURE

    def against_usual(values: Floats, usual: float = 0.0) -> Floats:
        return values - (float(np.median(values[sure])) if taught else usual)

    found = {
        "length": -np.minimum(np.abs(evidence["length"]), 1.5),
        "blocks": np.arcsinh(evidence["blocks"] / 4),
        "density": np.clip(
            against_usual(evidence["blocks"] / (evidence["block_count"] + 2), 1), -2, 0.5
        ),
        "tags": np.minimum(against_usual(-np.log(1.05 - evidence["tags"]), 2), 0.5),
    }
    for name in ("words", "cognates", "markup", "neighbours"):
        if name in evidence:
            logs = np.log(evidence[name] + _FLOOR)
            found[name] = np.minimum(against_usual(logs, float(np.quantile(logs, 0.9))), 0.5)
            found[name + "_lead"] = np.clip(
                logs - best_rival(candidates, logs, np.log(_FLOOR)), -1, 1
            )
    return found


def log_odds(candidates: Candidates, sure: Bools) -> Floats:
    found = features(candidates, sure)
    likeness = sum(weight * found[name] for name, weight in _LIKENESS.items() if name in found)
    proposed = np.max([w * candidates.evidence[way] for way, w in _PROPOSALS.items()], axis=0)
    total = likeness + proposed
    lead = np.clip(total - best_rival(candidates, total, -6), -4, 4)
    return total + lead - 1


def with_alignment(log_odds: Floats, alignment_scores: Floats) -> Floats:
    """The odds after some pairs were aligned. The score of the others is NaN."""
    return log_odds + 0 * np.nan_to_num(alignment_scores)
