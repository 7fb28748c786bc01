"""Page pairs: the list of them, and one side by side."""

from typing import Annotated, Literal

from fastapi import APIRouter, Query, Request
from fastapi.responses import HTMLResponse

from bitext.records import Page
from bitext.store.browsing import list_page_pairs, pairs_of_page_pair
from bitext.store.page_pairs import pairs_of_page, read_page_pair
from bitext.store.pages import read_page
from twinmine.web.parameters import PageNumber, Text, Visiting
from twinmine.web.rendering import render
from twinmine.web.side_by_side import side_by_side
from twinmine.web.workbench import NotFound

router = APIRouter()

_LISTED = 50
_PAIRS_SHOWN = 250
_MOST_RIVALS = 6


@router.get("/pages")
def page_pairs(
    request: Request,
    visiting: Visiting,
    show: Literal["kept", "doubtful", "rejected"] = "kept",
    site: Text = "",
    reason: Text = "",
    q: Text = "",
    page: PageNumber = 1,
) -> HTMLResponse:
    with visiting as visit:
        rows = list_page_pairs(
            visit.store,
            visit.languages,
            rejected=show == "rejected",
            site=site,
            reason=reason,
            address=q.strip(),
            doubtful_first=show != "kept",
            limit=_LISTED + 1,
            offset=(page - 1) * _LISTED,
        )
        filters = {"show": show, "site": site, "reason": reason, "q": q.strip()}
        return render(
            request,
            "pages.html",
            languages=visit.languages,
            rows=rows[:_LISTED],
            page=page,
            more=len(rows) > _LISTED,
            filters=filters,
        )


@router.get("/pages/{pair_id}")
def page_pair(
    request: Request, visiting: Visiting, pair_id: str, at: Annotated[int, Query(ge=0)] = 0
) -> HTMLResponse:
    """`at` is the position of a sentence pair that must be among those shown."""
    with visiting as visit:
        if (pair := read_page_pair(visit.store, pair_id)) is None:
            raise NotFound(f"The store has no page pair {pair_id!r}. Was its site mined again?")
        pages = [read_page(visit.store, page_id) or Page("") for page_id in pair.pages]
        sentences = pairs_of_page_pair(visit.store, pair_id, ",".join(pair.languages))
        rivals = {
            other.id: other
            for page_id in pair.pages
            for other in pairs_of_page(visit.store, page_id)
            if other.id != pair_id and other.languages == pair.languages
        }
    start = min(at, max(len(sentences) - 1, 0)) // _PAIRS_SHOWN * _PAIRS_SHOWN
    rows = side_by_side((pages[0].text, pages[1].text), sentences)
    return render(
        request,
        "page_pair.html",
        pair=pair,
        pages=pages,
        sentences=sentences,
        rivals=list(rivals.values())[:_MOST_RIVALS],
        rows=[row for row in rows if start <= max(row.position, 0) < start + _PAIRS_SHOWN],
        at=at,
        start=start,
        step=_PAIRS_SHOWN,
    )
