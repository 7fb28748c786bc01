"""Merging ranked lists: of several methods over the same documents, or of several languages."""

from collections.abc import Sequence

import numpy as np

from bitext.ragged import Floats
from clir.ranking import Ranking

_RANK_OFFSET = 60


def merge(rankings: Sequence[Ranking], weights: Sequence[float], way: str, depth: int) -> Ranking:
    """One list from several whose scores are already on one scale.

    `score` adds the weighted scores (Fox and Shaw 1994). `rank` adds weight / (60 + rank)
    (Cormack, Clarke and Büttcher 2009). `round-robin` takes from the lists in turn, twice as
    often from one of twice the weight (Voorhees, Gupta and Johnson-Laird 1995).
    """
    parts: list[Floats] = []
    for ranking, weight in zip(rankings, weights, strict=True):
        ranks = np.arange(1, len(ranking.documents) + 1)
        if way == "score":
            parts.append(weight * ranking.scores)
        else:
            parts.append(weight / (ranks + _RANK_OFFSET * (way == "rank")))
    listed = np.concatenate([ranking.documents for ranking in rankings])
    documents, places = np.unique(listed, return_inverse=True)
    scores = np.zeros(len(documents))
    (np.maximum if way == "round-robin" else np.add).at(scores, places, np.concatenate(parts))
    order = np.argsort(-scores, kind="stable")[:depth]
    if way == "round-robin":
        # The turns are the result, and evaluation would reorder equal scores.
        return Ranking(documents[order], 1 / np.arange(1, len(order) + 1))
    return Ranking(documents[order], scores[order])


def stretched(ranking: Ranking) -> Ranking:
    """Scores from 0 to 1, for methods whose scales have nothing in common."""
    scores = ranking.scores
    if not len(scores) or scores[0] == scores[-1]:
        return Ranking(ranking.documents, np.ones(len(scores)))
    return Ranking(ranking.documents, (scores - scores[-1]) / (scores[0] - scores[-1]))
