"""Interactive cross-language search, after Oard's lecture "Cross-Language Retrieval" (2011)."""

from dataclasses import replace
from typing import Annotated

from fastapi import APIRouter, Query, Request, Response
from fastapi.responses import HTMLResponse, RedirectResponse

from twinmine.web.parameters import PageNumber, Searching, Text
from twinmine.web.rendering import render
from twinmine.web.searching import parse_edits
from twinmine.web.templating import address

router = APIRouter()

_HITS = 10
_MOST_PAGES = 100
_LINES = 150

DocumentId = Annotated[str, Query(alias="id")]


@router.get("/search")
def results(
    request: Request,
    search: Searching,
    like: str = "",
    lang: Text = "",
    page: Annotated[int, Query(ge=1, le=_MOST_PAGES)] = 1,
) -> HTMLResponse:
    """`like` is the id of a document, of the language `lang`, whose neighbours are wanted."""
    offset, wanted, found = (page - 1) * _HITS, page * _HITS + 1, None
    if like:
        found = search.searcher.more_like(like, wanted, offset=offset, language=lang or None)
    elif search.text:
        found = search.results(wanted, offset)
    return render(
        request,
        "search.html",
        search=search,
        like=like,
        found=found,
        hits=found.hits[:_HITS] if found else [],
        words=search.choices() if search.text and not like else [],
        page=page,
        more=found is not None and len(found.hits) > _HITS and page < _MOST_PAGES,
    )


@router.get("/search/add")
def add(search: Searching, word: Text, translation: Text, langs: str = "") -> Response:
    if translation.strip():
        added = search.added + parse_edits([f"{word}:{translation}"])
        search = replace(search, added=added, off=tuple(set(search.off) - set(added[-1:])))
    return RedirectResponse(address("/search", search.parameters(), langs=langs), 303)


@router.get("/document")
def document(
    request: Request,
    search: Searching,
    document_id: DocumentId,
    lang: Text = "",
    page: PageNumber = 1,
) -> HTMLResponse:
    view = search.document(document_id, lang or None, slice((page - 1) * _LINES, page * _LINES))
    more = view.lines > page * _LINES
    return render(request, "document.html", search=search, document=view, page=page, more=more)
