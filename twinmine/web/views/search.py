"""Interactive cross-language search, after Oard's lecture "Cross-Language Retrieval" (2011)."""

from dataclasses import replace
from typing import Annotated

from fastapi import APIRouter, Query, Request, Response
from fastapi.responses import HTMLResponse, RedirectResponse

from twinmine.web.parameters import Searching, Text
from twinmine.web.rendering import render
from twinmine.web.searching import parse_edits
from twinmine.web.templating import address

router = APIRouter()

_HITS = 10

DocumentId = Annotated[str, Query(alias="id")]


@router.get("/search")
def results(
    request: Request,
    search: Searching,
    like: str = "",
    lang: Text = "",
    page: Annotated[int, Query(ge=1, le=10)] = 1,
) -> HTMLResponse:
    """`like` is the id of a document, of the language `lang`, whose neighbours are wanted."""
    wanted, found = page * _HITS + 1, None
    if like:
        found = search.searcher.more_like(like, wanted, language=lang or None)
    elif search.text:
        found = search.results(wanted)
    return render(
        request,
        "search.html",
        search=search,
        like=like,
        found=found,
        hits=found.hits[(page - 1) * _HITS : page * _HITS] if found else [],
        words=search.choices() if search.text and not like else [],
        page=page,
        more=found is not None and len(found.hits) == wanted and page < 10,
    )


@router.get("/search/add")
def add(search: Searching, word: Text, translation: Text, langs: str = "") -> Response:
    if translation.strip():
        added = search.added + parse_edits([f"{word}:{translation}"])
        search = replace(search, added=added, off=tuple(set(search.off) - set(added[-1:])))
    return RedirectResponse(address("/search", search.parameters(), langs=langs), 303)


@router.get("/document")
def document(
    request: Request, search: Searching, document_id: DocumentId, lang: Text = ""
) -> HTMLResponse:
    view = search.document(document_id, lang)
    return render(request, "document.html", search=search, document=view)
