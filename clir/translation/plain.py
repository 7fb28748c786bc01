"""Queries that are already in the language of the documents."""

from clir.analysis import character_pairs, is_syllabic
from clir.collection import Collection
from clir.query import Alternative, Concept, Query
from clir.translation.units import Unit

_GRAM_WEIGHT = 0.5


def same_language(units: list[Unit], collection: Collection) -> Query:
    """A concept for each word. Syllabic text also counts by its characters and their pairs."""
    query, before = [], ""
    for unit in units:
        syllabic = bool(is_syllabic(unit.text))
        pattern = collection.pattern(unit.value) or collection.words_pattern(unit.text)
        found = (Alternative(unit.text, 1.0, "itself", pattern),) if pattern else ()
        weight = unit.weight * (_GRAM_WEIGHT if syllabic else 1)
        query.append(Concept(unit.text, found, weight))
        for gram in [*unit.text, *character_pairs(before + unit.text)] if syllabic else ():
            if pattern := collection.characters(gram):
                query.append(Concept(gram, (Alternative(gram, 1.0, "part", pattern),), weight))
        before = unit.text[-1] if syllabic else ""
    return query
