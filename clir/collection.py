"""The indexed documents of one language."""

from collections.abc import Iterator, Mapping
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from bitext.arrayfile import Section, check_rows
from bitext.formats.documents import Document
from bitext.ragged import Floats, Ints, Ragged
from clir.analysis import GRAM, Analysis, character_pairs, is_syllabic
from clir.query import Alternative, Pattern
from clir.spelling import Spellings
from clir.strings import SortedStrings, Strings

FIELDS = ("id", "text", "title", "url")
_CACHED_PATTERNS = 100_000


class Postings(NamedTuple):
    documents: Ints  # ascending
    counts: Ints | Floats


class Collection:
    """Stored text, each document's words in order, and each term's postings.

    Only numpy reads the arrays, and it checks every position, so the large ones are not
    read through when an index is opened.
    """

    def __init__(self, section: Section) -> None:
        meta, arrays = section.meta, section.arrays
        self.analysis = Analysis(meta["language"], meta["stemmer"], frozenset(meta["stop_words"]))
        self.language = self.analysis.language
        self.ids, self.texts, self.titles, self.urls, self.words = (
            Strings(*_with_offsets(arrays, name)) for name in (*FIELDS, "words")
        )
        self.terms = SortedStrings(*_with_offsets(arrays, "terms"))
        self.tokens = Ragged(*_with_offsets(arrays, "tokens"))  # numbers of words
        self.postings = Ragged(*_with_offsets(arrays, "postings"))  # numbers of documents
        self.counts: Ints = arrays["counts"]  # beside `postings.values`
        self.lengths: Ints = arrays["lengths"]
        self.term_of_word: Ints = arrays["term_of_word"]  # -1 where there is none
        self.word_of_term: Ints = arrays["word_of_term"]  # its commonest form; -1 for characters
        self.by_ending: Ints = arrays["by_ending"]
        self.spellings = Spellings(arrays)
        self.pattern = lru_cache(_CACHED_PATTERNS)(self._pattern)
        self._check()

    def __len__(self) -> int:
        return len(self.lengths)

    @cached_property
    def total_length(self) -> int:
        return max(int(self.lengths.sum()), 1)

    @cached_property
    def document_frequencies(self) -> Ints:
        return self.postings.lengths

    @cached_property
    def numbers(self) -> dict[str, int]:
        """Each document's number, by its id."""
        return {name: number for number, name in enumerate(self.ids.tolist())}

    def document(self, number: int) -> Document:
        fields = self.ids, self.texts, self.titles, self.urls
        name, text, title, url = (field[number] for field in fields)
        return Document(name, text, title, url, self.language)

    def documents(self) -> Iterator[Document]:
        return map(self.document, range(len(self)))

    def terms_in(self, documents: Ints) -> Ragged:
        """The terms of each document's words, in order."""
        terms = self.tokens.take(documents).mapped(self.term_of_word)
        return terms.where(terms.values >= 0)

    def spelling(self, term: int) -> str:
        word = self.word_of_term[term]
        return self.words[word] if word >= 0 else self.terms[term].removeprefix(GRAM)

    def alternative(self, term: int, weight: float, origin: str) -> Alternative:
        return Alternative(self.spelling(term), weight, origin, Pattern((term,)))

    def words_pattern(self, text: str) -> Pattern | None:
        """What finds these very words, one after the other."""
        terms = self._find(self.analysis.terms_of_text(text))
        return Pattern(terms) if terms else None

    def characters(self, text: str) -> Pattern | None:
        """What finds a run of syllabic characters, wherever the words around it were cut."""
        terms = self._find([GRAM + gram for gram in character_pairs(text) or [text]])
        return Pattern(terms, "characters") if terms else None

    def match(self, pattern: Pattern) -> Postings:
        found = sorted(map(self._postings_of, pattern.terms), key=lambda one: len(one.documents))
        documents, counts = found[0]
        for other in found[1:]:
            places = np.searchsorted(other.documents, documents).clip(max=len(other.documents) - 1)
            both = other.documents[places] == documents
            documents, counts = documents[both], np.minimum(counts, other.counts[places])[both]
        # Pairs of characters overlap, so a document that has them all hardly ever lacks the run.
        if pattern.kind == "characters" or len(found) == 1:
            return Postings(documents, counts)
        counts = self._count_in_order(pattern, documents)
        return Postings(documents[counts > 0], counts[counts > 0])

    def _pattern(self, text: str) -> Pattern | None:
        """What finds a word or phrase; None if the documents cannot hold it."""
        joined = text.replace(" ", "")
        if len(joined) > 1 and is_syllabic(joined):
            return self.characters(joined)
        return self.words_pattern(text)

    def _count_in_order(self, pattern: Pattern, documents: Ints) -> Ints:
        terms = self.terms_in(documents)
        rows, starts = terms.row_numbers(), np.flatnonzero(terms.values == pattern.terms[0])
        starts = starts[starts + len(pattern.terms) <= terms.offsets[rows[starts] + 1]]
        for step, term in enumerate(pattern.terms[1:], 1):
            starts = starts[terms.values[starts + step] == term]
        return np.bincount(rows[starts], minlength=len(documents))

    def _postings_of(self, term: int) -> Postings:
        start, end = self.postings.offsets[term : term + 2]
        return Postings(self.postings.values[start:end], self.counts[start:end])

    def _find(self, terms: list[str]) -> tuple[int, ...]:
        """The numbers of the terms; nothing unless all are known."""
        numbers = tuple(number for number in map(self.terms.find, terms) if number is not None)
        return numbers if len(numbers) == len(terms) else ()

    def _check(self) -> None:
        per_document = self.ids, self.texts, self.titles, self.urls, self.tokens
        sizes = [(len(self), len(rows)) for rows in per_document] + [
            (len(self.terms), len(self.postings)),
            (len(self.terms), len(self.word_of_term)),
            (len(self.terms), len(self.spellings.skeletons)),
            (len(self.words), len(self.term_of_word)),
            (len(self.counts), len(self.postings.values)),
        ]
        if any(one != other for one, other in sizes):
            raise ValueError("arrays differ in length")
        check_rows(np.array([0, len(self.terms)]), self.by_ending, 1, len(self.terms))


def _with_offsets(arrays: Mapping[str, NDArray[Any]], name: str) -> tuple[NDArray[Any], Ints]:
    return arrays[name], arrays[f"{name}.offsets"]
