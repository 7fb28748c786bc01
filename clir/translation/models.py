"""The classic uses of a translation model's probabilities."""

from collections.abc import Iterable

from clir.query import Alternative, Concept, Query, combined, unstructured
from clir.translation.bridge import Bridge, Candidate
from clir.translation.units import Unit

_LEAST_PROBABILITY = 0.01
_TRANSLATIONS_PER_WORD = 3  # of the whole query, for `strongest`


def forward(bridge: Bridge, unit: Unit, top: int | None) -> Concept:
    """Weighted by p(translation | word), as in Darwish and Oard's (2003) structured queries."""
    found = bridge.candidates(unit.text)
    return _concept(unit, [(one, one.forward) for one in found][:top])


def backward(bridge: Bridge, unit: Unit, top: int | None) -> Concept:
    """Weighted by p(word | translation), which counts the word in the translated document.

    The document translation of Kraaij, Nie and Simard (2003).
    """
    found = sorted(bridge.candidates(unit.text), key=lambda one: -one.backward)
    return _concept(unit, [(one, one.backward) for one in found if one.pattern][:top])


def strongest(query: Query, count: int | None) -> Query:
    """The likeliest translations of the query as a whole (Nie, Simard, Isabelle and Durand 1999).

    The ranking then multiplies each by its inverse document frequency.
    """
    ordered = sorted(unstructured(query), key=lambda concept: -concept.weight)
    return ordered[: count or _TRANSLATIONS_PER_WORD * len(query)]


def _concept(unit: Unit, weighted: Iterable[tuple[Candidate, float]]) -> Concept:
    alternatives = (
        Alternative(one.text, weight, "model", one.pattern)
        for one, weight in weighted
        if one.pattern and weight >= _LEAST_PROBABILITY
    )
    return Concept(unit.text, combined(alternatives))
