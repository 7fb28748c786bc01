"""Showing a document: its matched words, its best passage, and a word-by-word gloss."""

from collections import defaultdict
from typing import NamedTuple

from bitext.lexicon import Lexicon
from bitext.phrases import written
from bitext.tokens import Token, fold, is_word, tokenize
from clir.analysis import GRAM, rewritten_numerals
from clir.collection import Collection
from clir.query import Pattern, Query

_SNIPPET_TOKENS = 36
_SHOWN_SHARE = 0.25  # of the heaviest weight; lighter alternatives are not marked
_SNIPPET_SOURCE = 100_000  # characters of a document in which a snippet is sought


class Match(NamedTuple):
    start: int
    end: int
    word: str  # of the query
    weight: float


class Gloss(NamedTuple):
    start: int
    end: int
    translation: str  # the word itself if none is known


class Passage(NamedTuple):
    """Positions count characters of `text`. Matches do not overlap, and both lists are in order."""

    text: str
    matches: tuple[Match, ...] = ()
    glosses: tuple[Gloss, ...] = ()  # empty without a lexicon

    @property
    def gloss(self) -> str:
        return " ".join(gloss.translation for gloss in self.glosses)


class Display:
    """Presents the texts of one collection for one query."""

    def __init__(self, collection: Collection, query: Query, lexicon: Lexicon | None) -> None:
        """The lexicon's second language is that of the documents."""
        self._collection, self._lexicon = collection, lexicon
        self._by_first_term: dict[str, list[tuple[list[str], str, float]]] = defaultdict(list)
        self._runs: list[tuple[str, str, float]] = []
        most = max((concept.weight for concept in query if concept.alternatives), default=0) / 2
        for concept in query:
            heaviest = max((found.weight for found in concept.alternatives), default=0)
            for found in concept.alternatives:
                weight = concept.weight * found.weight
                if found.weight >= _SHOWN_SHARE * heaviest and weight >= _SHOWN_SHARE * most:
                    self._add(found.pattern, concept.word, weight)

    def passage(self, text: str) -> Passage:
        tokens = tokenize(text)
        return Passage(text, tuple(self._matches(text, tokens)), self._glosses(tokens))

    def snippet(self, text: str) -> Passage:
        """The stretch that matches the most of the query, on one line."""
        text = " ".join(text[:_SNIPPET_SOURCE].split())
        tokens = tokenize(text)
        if len(tokens) <= _SNIPPET_TOKENS:
            return self.passage(text)
        first = _best_window(tokens, self._matches(text, tokens))
        start, end = tokens[first].start, tokens[first + _SNIPPET_TOKENS - 1].end
        before, after = "… " if start else "", " …" if end < len(text) else ""
        return self.passage(before + text[start:end] + after)

    def _add(self, pattern: Pattern, word: str, weight: float) -> None:
        terms = [self._collection.terms[term] for term in pattern.terms]
        weight /= int(self._collection.document_frequencies[list(pattern.terms)].min()) ** 0.25
        if terms[0].startswith(GRAM):
            run = terms[0].removeprefix(GRAM) + "".join(term[-1] for term in terms[1:])
            self._runs.append((run, word, weight))
        else:
            self._by_first_term[terms[0]].append((terms, word, weight))

    def _matches(self, text: str, tokens: list[Token]) -> list[Match]:
        every_term = self._collection.analysis.terms([fold(token.surface) for token in tokens])
        words = [token for token, term in zip(tokens, every_term, strict=True) if term]
        terms = list(filter(None, every_term))
        found = [
            Match(words[place].start, words[place + len(wanted) - 1].end, word, weight)
            for place, term in enumerate(terms)
            for wanted, word, weight in self._by_first_term.get(term, ())
            if terms[place : place + len(wanted)] == wanted
        ]
        for run, word, weight in self._runs:
            start = -1
            while (start := text.find(run, start + 1)) >= 0:
                found.append(Match(start, start + len(run), word, weight))
        for value, start, end in rewritten_numerals(text, self._collection.language):
            numbers = self._by_first_term.get(value, ())
            found += [Match(start, end, word, weight) for _, word, weight in numbers]
        apart: list[Match] = []
        for match in sorted(found, key=lambda match: (match.start, -match.end, -match.weight)):
            if apart and match.start < apart[-1].end:
                apart[-1] = apart[-1]._replace(end=max(match.end, apart[-1].end))
            else:
                apart.append(match)
        return apart

    def _glosses(self, tokens: list[Token]) -> tuple[Gloss, ...]:
        if self._lexicon is None:
            return ()
        return tuple(
            Gloss(token.start, token.end, _gloss(self._lexicon, token.surface)) for token in tokens
        )


def _gloss(lexicon: Lexicon, surface: str) -> str:
    word = fold(surface)
    known = [] if word.isdigit() else lexicon.translations(word, lexicon.languages[1], 4)
    known = [one for one in known if is_word(one.word)]
    if not known or not is_word(word):
        return surface
    # A merged dictionary brings definitions, which read worse than words seen in real text.
    seen = lexicon.counts[0]
    best = max(
        known,
        key=lambda one: (
            one.probability
            * (1 + 2 * (seen[lexicon.numbers[0][one.word]] > 0))
            / (1 + one.word.count(" "))
        ),
    )
    return surface if best.word == word else written(best.word)


def _best_window(tokens: list[Token], matches: list[Match]) -> int:
    """The first token of the window in which the query's different words weigh the most."""
    places = {token.start + k: n for n, token in enumerate(tokens) for k in range(len(token[0]))}
    best_start, best_weight = 0, 0.0
    for number, first in enumerate(matches):
        start = min(max(places[first.start] - 4, 0), len(tokens) - _SNIPPET_TOKENS)
        weights: dict[str, float] = {}
        for match in matches[number : number + _SNIPPET_TOKENS]:
            if match.end <= tokens[start + _SNIPPET_TOKENS - 1].end:
                weights[match.word] = max(weights.get(match.word, 0), match.weight)
        if sum(weights.values()) > best_weight:
            best_start, best_weight = start, sum(weights.values())
    return best_start
