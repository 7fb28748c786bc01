"""A loaded index and its models, ready for queries."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from bitext.languages import compatible
from bitext.lexicon import Lexicon
from bitext.tokens import folded_words, is_word
from clir.display import Display, Passage
from clir.index import Index
from clir.query import Alternative, Concept, Query, combined
from clir.ranking import Bm25, Ranker
from clir.translation.bridge import Bridge

Edits = Iterable[tuple[str, str]]


class Hit(NamedTuple):
    id: str
    score: float
    language: str
    url: str
    title: Passage
    snippet: Passage


class Results(NamedTuple):
    hits: list[Hit]
    queries: dict[str, Query]  # what was sought, for each language of the index
    note: str = ""  # why there are no hits


class DocumentView(NamedTuple):
    id: str
    language: str
    url: str
    title: Passage
    text: Passage


class Searcher:
    def __init__(self, index: Index, language: str, lexicons: Sequence[Lexicon]) -> None:
        self.index, self.language = index, language
        self.collection = next(iter(index.collections.values()))
        self.bridge = None
        if not compatible(language, self.collection.language):
            self.bridge = Bridge(lexicons[0], language, self.collection)
        self.ranker = Ranker(self.collection, Bm25(self.collection, 0.9, 0.4))

    def lexicon(self, language: str) -> Lexicon | None:
        return self.bridge.lexicon if self.bridge else None

    def translate(self, text: str, off: Edits = (), added: Edits = ()) -> dict[str, Query]:
        query, off, added = [], set(off), list(added)
        for word in filter(is_word, folded_words(text)):
            candidates = self.bridge.candidates(word)[:12] if self.bridge else []
            found = [Alternative(c.text, c.forward, "model", c.pattern) for c in candidates if c[3]]
            for own in [word] * (not found) + [new for old, new in added if old == word]:
                if pattern := self.collection.pattern(own):
                    found.append(
                        Alternative(own, 1.0, "itself" if own == word else "user", pattern)
                    )
            query.append(Concept(word, combined(a for a in found if (word, a.text) not in off)))
        return {self.collection.language: query}

    def search(self, text: str, k: int = 10, *, off: Edits = (), added: Edits = ()) -> Results:
        return self._results(self.translate(text, off, added), k)

    def document(
        self,
        document_id: str,
        text: str = "",
        *,
        language: str | None = None,
        off: Edits = (),
        added: Edits = (),
    ) -> DocumentView:
        collection, number = self.index.locate(document_id, language)
        code, found = collection.language, collection.document(number)
        display = Display(collection, self.translate(text, off, added)[code], self.lexicon(code))
        return DocumentView(
            found.id, code, found.url, *map(display.passage, (found.title, found.text))
        )

    def more_like(self, document_id: str, k: int = 10, *, language: str | None = None) -> Results:
        collection, number = self.index.locate(document_id, language)
        terms = np.unique(collection.terms_in(np.array([number])).values).tolist()
        query = [
            Concept(collection.spelling(t), (collection.alternative(t, 1, "feedback"),))
            for t in terms
        ]
        found = self._results({collection.language: query}, k + 1)
        return found._replace(hits=[hit for hit in found.hits if hit.id != document_id][:k])

    def _results(self, queries: dict[str, Query], k: int) -> Results:
        code = self.collection.language
        display, hits = Display(self.collection, queries[code], self.lexicon(code)), []
        for number, score in zip(*self.ranker.rank(queries[code], k), strict=True):
            found = self.collection.document(number)
            hits.append(
                Hit(
                    found.id,
                    float(score),
                    code,
                    found.url,
                    display.passage(found.title),
                    display.snippet(found.text),
                )
            )
        return Results(hits, queries, "" if hits else "No document holds a word of the query.")
