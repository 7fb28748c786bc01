"""Translating by a dictionary, whose translations have an order but no useful probabilities."""

import numpy as np

from bitext.lexicon import PARTS_OF_SPEECH
from bitext.phrases import written
from bitext.tokens import is_word
from clir.query import Alternative, Concept, Pattern, Query, unstructured
from clir.translation.bridge import Bridge
from clir.translation.units import Unit

# Taggers and dictionaries draw these lines differently.
_SAME_PART = {"PROPN": ("NOUN",), "NOUN": ("PROPN",), "AUX": ("VERB",), "VERB": ("AUX",)}


class Dictionary:
    def __init__(self, bridge: Bridge, *, backoff: bool, top: int | None) -> None:
        self._bridge, self._backoff, self._top = bridge, backoff, top

    def headwords(self, text: str) -> list[int]:
        """The first stage that finds any, of the four in Resnik, Oard and Levow (2001).

        The word and then its stem are sought among the headwords; then the word and its stem
        among the headwords' stems.
        """
        source, numbers = self._bridge.source, self._bridge.lexicon.numbers[0]
        forms = [text, self._bridge.stem(text)] if self._backoff else [text]
        for form in forms:
            if form in numbers and source.entries(numbers[form]):
                return [numbers[form]]
        for form in forms if self._backoff else ():
            if form in source.groups:
                return list(map(int, source.members[source.groups[form]]))
        return []

    def translations(self, unit: Unit) -> list[str]:
        """In the dictionary's order; those of the word's part of speech, if there are any."""
        table = self._bridge.source.table
        rows = map(self._bridge.source.entries, self.headwords(unit.text))
        entries = np.array([entry for row in rows for entry in row], np.int64)
        if table.parts is not None and unit.part_of_speech in PARTS_OF_SPEECH:
            tags = unit.part_of_speech, *_SAME_PART.get(unit.part_of_speech, ())
            wanted = sum(1 << PARTS_OF_SPEECH.index(tag) for tag in tags if tag in PARTS_OF_SPEECH)
            parts = table.parts[entries]
            if (parts & wanted).any():
                entries = entries[(parts == 0) | (parts & wanted > 0)]
        texts = (self._bridge.target.words[word] for word in table.generated[entries].tolist())
        return list(filter(is_word, dict.fromkeys(texts)))[: self._top]

    def synonyms(self, unit: Unit) -> Concept:
        """Pirkola's (1998) structured query: all translations count as one term."""
        found: dict[Pattern, Alternative] = {}
        for text in self.translations(unit):
            if pattern := self._bridge.collection.pattern(text):
                found.setdefault(pattern, Alternative(written(text), 1.0, "dictionary", pattern))
        return Concept(unit.text, tuple(found.values()), synonyms=True)


def first(query: Query) -> Query:
    return [concept._replace(alternatives=concept.alternatives[:1]) for concept in query]


def balanced(query: Query) -> Query:
    """Each word's translations share its weight (Levow, Oard and Resnik 2005)."""
    return unstructured(
        [
            concept._replace(weight=concept.weight / (len(concept.alternatives) or 1))
            for concept in query
        ]
    )
