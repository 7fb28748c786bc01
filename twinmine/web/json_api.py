"""The JSON API. Its documentation at /api is made from the signatures and docstrings here."""

from dataclasses import dataclass
from typing import Annotated, Any

from fastapi import APIRouter, Body, Query, Request
from fastapi.responses import HTMLResponse

from bitext.errors import TwinmineError
from bitext.store.browsing import pair_with_id
from bitext.store.database import open_store
from bitext.store.reviews import Verdict, set_review, undo_review
from clir.display import Passage
from twinmine.web.concordance import Line, concordance
from twinmine.web.parameters import LONGEST_SENTENCE, Count, Language, Searching, Text, Visiting
from twinmine.web.rendering import render
from twinmine.web.templating import glossed
from twinmine.web.translations import look_up
from twinmine.web.workbench import NotFound

router = APIRouter(prefix="/api")

Spans = list[tuple[int, int]]
PairId = Annotated[str, Body(alias="id", max_length=64, description="The id of a sentence pair.")]


@dataclass
class Marked:
    text: str
    matches: Spans


@dataclass
class Pair:
    id: str
    score: float
    sides: dict[str, Marked]


@dataclass
class Glossed(Marked):
    gloss: str


@dataclass
class Hit:
    id: str
    score: float
    language: str
    url: str
    title: Glossed
    snippet: Glossed


@dataclass
class Option:
    text: str
    share: float
    origin: str
    on: bool
    back: list[str]


@dataclass
class QueryWord:
    word: str
    language: str
    translations: list[Option]


@dataclass
class Found:
    language: str
    words: list[QueryWord]
    hits: list[Hit]
    note: str


@dataclass
class Sense:
    text: str
    probability: float
    origins: list[str]
    back: list[str]
    examples: list[Pair]


@dataclass
class Entry:
    languages: tuple[str, str]
    translations: list[Sense]
    note: str


@dataclass
class Concordance:
    language: str
    total: int
    complete: bool
    linked: int
    translations: list[tuple[str, int]]
    pairs: list[Pair]


@dataclass
class Decision:
    id: str
    verdict: str


@router.get("", include_in_schema=False)
def documentation(request: Request) -> HTMLResponse:
    return render(request, "api.html", schema=request.app.openapi(), base=request.base_url)


@router.get("/search", operation_id="search")
def search(search: Searching, k: Count = 10) -> Found:
    """Rank the documents of an index. `words` holds each query word's translations, and `note`
    says why there are no hits."""
    if not search.text:
        raise TwinmineError("Give a query as q.")
    results = search.results(k)
    words = [
        QueryWord(word, language, [Option(*choice) for choice in choices])
        for word, language, choices, _ in search.choices()
    ]
    hits = [
        Hit(hit.id, hit.score, hit.language, hit.url, _glossed(hit.title), _glossed(hit.snippet))
        for hit in results.hits
    ]
    return Found(search.searcher.language, words, hits, results.note)


@router.get("/lookup", operation_id="lookup")
def lookup(visiting: Visiting, q: Text, language: Language = "", k: Count = 10) -> Entry:
    """The translations of a word or phrase, best first, with back-translations and examples.
    `note` says why there are none."""
    with visiting as visit:
        entry = look_up(visit, q, language, k)
    senses = [
        Sense(found.word, found.probability, list(found.origins), back, list(map(_pair, lines)))
        for found, back, lines in entry.senses
    ]
    return Entry(entry.languages, senses, entry.why_none)


@router.get("/concordance", operation_id="concordance")
def find(
    visiting: Visiting,
    q: Text,
    language: Language = "",
    translation: Annotated[str, Query(description="Only the pairs with this translation.")] = "",
    k: Count = 20,
    offset: Annotated[int, Query(ge=0, description="How many pairs to skip.")] = 0,
) -> Concordance:
    """The kept pairs that hold a word or phrase. `translations` are counted in the first `linked`
    of them. If `complete` is false, `total` is a lower bound."""
    with visiting as opened:
        visit = opened.with_language(language)
        found = concordance(visit, q, language, translation, k, offset)
        counts = found.total, found.complete, found.linked, found.translations
        return Concordance(visit.languages[found.side], *counts, list(map(_pair, found.lines)))


@router.post("/review", operation_id="review")
def review(
    request: Request,
    pair_id: PairId,
    verdict: Annotated[Verdict, Body(description="accept, reject or edit.")],
    texts: Annotated[
        dict[str, Annotated[str, Body(max_length=LONGEST_SENTENCE)]] | None,
        Body(description="For an edit: both texts, by language code."),
    ] = None,
) -> Decision:
    """Record a decision on a sentence pair."""
    with open_store(request.app.state.workbench.path, "write") as store:
        if (pair := pair_with_id(store, pair_id)) is None:
            raise NotFound(f"The store has no sentence pair {pair_id!r}. Was it mined again?")
        if verdict == "edit" and set(texts or ()) != set(pair.languages):
            raise TwinmineError(f"An edit needs texts for {' and '.join(pair.languages)}.")
        return Decision(*set_review(store, pair_id, verdict, texts)[:2])


@router.post("/undo", operation_id="undo")
def undo(
    request: Request,
    pair_id: Annotated[
        str, Body(alias="id", embed=True, max_length=64, description="The pair; by default any.")
    ] = "",
) -> Decision:
    """Take back the latest decision, and return it."""
    with open_store(request.app.state.workbench.path, "write") as store:
        if (undone := undo_review(store, pair_id)) is None:
            raise NotFound("There is no decision to undo.")
        return Decision(undone.id, undone.verdict)


def _spans(spans: Any) -> Spans:
    return [(start, end) for start, end, *_ in spans]


def _pair(line: Line) -> Pair:
    sides = map(Marked, line.pair.texts, map(_spans, line.spans))
    return Pair(line.pair.id, line.pair.score, dict(zip(line.pair.languages, sides, strict=True)))


def _glossed(passage: Passage) -> Glossed:
    return Glossed(passage.text, _spans(passage.matches), glossed(passage).text)
