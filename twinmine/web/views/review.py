"""Reviewing sentence pairs."""

from typing import Literal

from fastapi import APIRouter, Request
from fastapi.responses import HTMLResponse

from bitext.corpus import DEFAULT_MIN_SCORE
from bitext.store.browsing import decided_pairs, pairs_numbered
from twinmine.web.parameters import PageNumber, Text, Threshold, Visiting
from twinmine.web.rendering import render

router = APIRouter()

_SHOWN = 15


@router.get("/review")
def review(
    request: Request,
    visiting: Visiting,
    queue: Literal["doubtful", "sample", "dropped", "decided"] = "doubtful",
    min_score: Threshold = DEFAULT_MIN_SCORE,
    reason: Text = "",
    page: PageNumber = 1,
) -> HTMLResponse:
    with visiting as visit:
        corpus, offset = visit.corpus(min_score), (page - 1) * _SHOWN
        if queue == "decided":
            pairs = decided_pairs(visit.store, visit.langs, _SHOWN + 1, offset)
        else:
            limit = offset + _SHOWN + 1
            if queue == "dropped":
                numbers = corpus.dropped(limit, reason)
            else:
                numbers = corpus.doubtful(limit) if queue == "doubtful" else corpus.sample(limit)
            pairs = pairs_numbered(visit.store, numbers[offset:])
        return render(
            request,
            "review.html",
            langs=visit.langs,
            queue=queue,
            reason=reason,
            pairs=pairs[:_SHOWN],
            page=page,
            more=len(pairs) > _SHOWN,
            corpus=corpus,
            latest=decided_pairs(visit.store, visit.langs, 3),
        )
