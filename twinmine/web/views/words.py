"""Words: the concordance, the lexicon, and the grid of a sentence pair's links."""

from typing import Annotated

from fastapi import APIRouter, Query, Request
from fastapi.responses import HTMLResponse

from bitext.errors import TwinmineError
from bitext.languages import parse_language, parse_pair
from bitext.store.browsing import pair_with_id
from bitext.tokens import split_words
from twinmine.web.concordance import concordance, examples
from twinmine.web.parameters import Language, PageNumber, Text, Visiting
from twinmine.web.rendering import render
from twinmine.web.translations import look_up, typical_words
from twinmine.web.workbench import NotFound

router = APIRouter()

_LINES = 25
_SENSES = 12
_GRID_TOKENS = 120


@router.get("/concordance")
def find(
    request: Request,
    visiting: Visiting,
    q: Text = "",
    language: Language = "",
    translation: Text = "",
    page: PageNumber = 1,
) -> HTMLResponse:
    with visiting as visit:
        offset, model = (page - 1) * _LINES, visit.model_for(*visit.languages)
        found = concordance(visit, q, language, translation, _LINES, offset) if q.strip() else None
        return render(
            request,
            "concordance.html",
            languages=visit.languages,
            q=q,
            language=language,
            translation=translation,
            found=found,
            page=page,
            model=model,
            suggestions=typical_words(model.lexicon) if model and not found else [],
        )


@router.get("/lexicon")
def lexicon(
    request: Request, visiting: Visiting, q: Text = "", language: Language = ""
) -> HTMLResponse:
    with visiting as visit:
        model = visit.needed_model()
        entry = look_up(visit, q, language, _SENSES) if q.strip() else None
        return render(
            request,
            "lexicon.html",
            languages=entry.languages if entry else model.lexicon.languages,
            q=q,
            language=language,
            entry=entry,
            suggestions=[] if entry else typical_words(model.lexicon),
        )


@router.get("/examples")
def show_examples(
    request: Request,
    visiting: Visiting,
    q: Text,
    language: Language,
    translation: Text,
    to: Annotated[str, Query(max_length=40)],
) -> HTMLResponse:
    with visiting as visit:
        languages = parse_language(language), parse_language(to)
        (lines,) = examples(visit, languages, q, [translation], 3)
        return render(request, "examples.html", lines=lines, q=q, translation=translation)


@router.get("/grid")
def grid(
    request: Request, visiting: Visiting, pair: Text = "", first: Text = "", second: Text = ""
) -> HTMLResponse:
    """The links of a stored pair, or of any two sentences."""
    with visiting as visit:
        stored = pair_with_id(visit.store, pair) if pair else None
        if pair and stored is None:
            raise NotFound(f"The store has no sentence pair {pair!r}. Was it mined again?")
        model = visit.needed_model(stored.languages if stored else None)
    typed = parse_pair(visit.asked) if visit.asked else model.lexicon.languages
    languages = stored.languages if stored else typed
    texts = stored.texts if stored else (first.strip(), second.strip())
    if (longest := max(len(split_words(text)) for text in texts)) > _GRID_TOKENS:
        raise TwinmineError(f"A grid shows up to {_GRID_TOKENS} tokens a side, not {longest}.")
    linked = model.link([texts], languages)[0] if all(texts) else None
    return render(
        request, "grid.html", languages=languages, texts=texts, linked=linked, pair=stored
    )
