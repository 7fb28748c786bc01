"""The phrase pairs that are whole terms, ranked for a glossary."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from bitext.phrases import written
from bitext.ragged import Bools, Ints, offsets_of
from tmtrain.phrases.extraction import Batch, extract_phrases
from tmtrain.phrases.linked import LinkedText
from tmtrain.phrases.roles import JOINERS, Roles, roles_of

LONGEST = 7  # tokens

_LEAST_SHARE = 0.25  # of a term's translations, for one to be listed in the glossary
_FIXED_SHARE = 0.15  # of the rarer word's tokens, for two words to be a fixed expression
_LEAST_NOMINAL = 0.02
_GLUE_PENALTY = 0.2  # for each function word that both languages need inside a term
_LABEL_PENALTY = 0.1  # for the likes of `cell B2` and `column B`, which are examples, not terms
_LONE_COHESION = 0.02  # what a single word is credited with, so that it ranks among the phrases
_SURFACES_SEEN = 30

_has_label = re.compile(r"\d| [a-z]$").search


class Term(NamedTuple):
    texts: tuple[str, str]  # as the corpus most often writes them
    phrases: tuple[str, str]  # as a lexicon holds them
    frequency: int
    probability: float  # of the second text, given the first
    score: float


class _Edges(NamedTuple):
    """For each token of a side, what it means for a term to start or end there."""

    content: Bools
    barriers: Ints  # how many tokens that no term may hold come before it
    function_words: Ints  # likewise
    bound_left: Bools  # it goes on from the word before
    bound_right: Bools


def find_terms(text: LinkedText, min_count: int = 2) -> list[Term]:
    """The pairs that begin and end with content words, best first.

    As in the C-value of Frantzi, Ananiadou and Mima (2000), an occurrence inside a longer run of
    content words says little: the score counts those that stand free in both languages. It is
    weighed by how steadily the two translate each other, and how much each is like a noun phrase.
    """
    if not len(text.links[0]):
        return []
    roles = roles_of(text)
    links = _completed_links(_completed_links(text.links, roles[0], 0), roles[1], 1)
    edges = _edges(roles[0], links[0]), _edges(roles[1], links[1])
    words = roles[0].tokens.values, roles[1].tokens.values
    offsets = roles[0].tokens.offsets, roles[1].tokens.offsets
    terms = [
        term
        for batch in extract_phrases(words, offsets, links, LONGEST)
        for term in _terms_in(batch, text, roles, edges, min_count)
    ]
    totals: dict[str, int] = defaultdict(int)
    for term in terms:
        totals[term.phrases[1]] += term.frequency
    weighed = [t._replace(score=t.score * t.frequency / totals[t.phrases[1]]) for t in terms]
    return sorted(weighed, key=lambda term: (-term.score, term.phrases))


def glossary_of(terms: list[Term], min_words: int = 1) -> list[Term]:
    """The terms worth a translator's attention. `min_words` is asked of the longer side."""
    return [
        term
        for term in terms
        if term.score > 0
        and term.probability >= _LEAST_SHARE
        and term.phrases[0] != term.phrases[1]
        and max(len(text.split()) for text in term.texts) >= min_words
    ]


def _completed_links(links: tuple[Ints, Ints], roles: Roles, side: int) -> tuple[Ints, Ints]:
    """The links, and for an unlinked word that is part of a fixed expression, its neighbour's.

    Aligners link `dialog` to `dialogue` alone, which would cut `boîte de dialogue` in two.
    """
    values = roles.tokens.values
    left, right = roles.neighbours()
    keys = values[left].astype(np.int64) << 32 | values[right]
    _, numbers, together = np.unique(keys, return_inverse=True, return_counts=True)
    rarer = np.minimum(roles.counts[values[left]], roles.counts[values[right]])
    fixed = together[numbers] >= np.maximum(_FIXED_SHARE * rarer, 3)
    partner = np.full(len(values), -1, np.int32)
    partner[links[side]] = links[1 - side]
    own, others = [links[side]], [links[1 - side]]
    for loose, held in ((left, right), (right, left)):
        added = fixed & (partner[loose] < 0) & (partner[held] >= 0)
        own.append(loose[added].astype(np.int32))
        others.append(partner[held[added]])
        partner[own[-1]] = others[-1]
    completed = np.concatenate(own), np.concatenate(others)
    return completed[::-1] if side else completed


def _edges(roles: Roles, linked_tokens: Ints) -> _Edges:
    values = roles.tokens.values
    left, right = roles.neighbours()
    is_joiner = np.array([word in JOINERS for word in roles.words], bool)
    joined = (right == left + 1) | (right == left + 2) & is_joiner[values[right - 1]]
    # A word close by that has no translation of its own may belong to the term.
    unlinked = np.bincount(linked_tokens, minlength=len(values)) == 0
    bound = np.zeros((2, len(values)), bool)
    bound[0, right[joined | unlinked[left]]] = bound[1, left[joined | unlinked[right]]] = True
    content = roles.content[values]
    return _Edges(content, roles.barriers(), offsets_of(~content & ~is_joiner[values]), *bound)


def _terms_in(
    batch: Batch,
    text: LinkedText,
    roles: tuple[Roles, Roles],
    edges: tuple[_Edges, _Edges],
    min_count: int,
) -> Iterator[Term]:
    shaped, free = np.ones((2, len(batch.spans)), bool)
    for side, own in enumerate(edges):
        starts, ends = batch.spans[:, 2 * side], batch.spans[:, 2 * side + 1]
        shaped &= own.content[starts] & own.content[ends - 1]
        shaped &= own.barriers[starts] == own.barriers[ends]
        free &= ~own.bound_left[starts] & ~own.bound_right[ends - 1]
    batch, free = Batch(batch.spans[shaped], batch.keys[shaped]), free[shaped]
    firsts, numbers = batch.pairs()
    counts, free_counts = np.bincount(numbers), np.bincount(numbers, free)
    _, sources = np.unique(batch.keys[firsts, 0], return_inverse=True)
    shares = counts / np.bincount(sources, counts)[sources]
    by_pair, starts = np.argsort(numbers, kind="stable"), offsets_of(counts)
    for pair in np.flatnonzero(counts >= min_count):
        seen = batch.spans[by_pair[starts[pair] : starts[pair + 1]][:_SURFACES_SEEN]]
        texts, phrases, glue, cohesions, nominal = [], [], [], [], 1.0
        for side, own_roles in enumerate(roles):
            spans = seen[:, 2 * side : 2 * side + 2].tolist()
            start, end = spans[0]
            words = own_roles.tokens.values[start:end].tolist()
            phrases.append(" ".join(own_roles.words[word] for word in words))
            texts.append(_usual_form(text, side, spans))
            nominal *= float(own_roles.opens[words[0]] * own_roles.closes[words[-1]])
            glue.append(edges[side].function_words[end] - edges[side].function_words[start])
            if len(words) > 1:
                chance = math.sqrt(own_roles.counts[words[0]] * own_roles.counts[words[-1]])
                cohesions.append(counts[pair] / chance)
        termhood = (
            nominal * _GLUE_PENALTY ** min(glue) * math.sqrt(min(cohesions or [_LONE_COHESION]))
        )
        termhood *= (nominal > _LEAST_NOMINAL) * (_LABEL_PENALTY if _has_label(phrases[0]) else 1)
        score = float(free_counts[pair] ** 2 / counts[pair] * shares[pair] * termhood)
        both = (texts[0], texts[1]), (phrases[0], phrases[1])
        yield Term(*both, int(counts[pair]), float(shares[pair]), score)


def _usual_form(text: LinkedText, side: int, spans: list[list[int]]) -> str:
    """The form with the fewest capitals among the usual ones, since headings add them."""
    tokens, surfaces = text.sides[side].values, text.surfaces[side]
    forms = Counter(" ".join([surfaces[t] for t in tokens[a:b].tolist()]) for a, b in spans)
    usual = [form for form, count in forms.most_common() if 5 * count >= max(forms.values())]
    return written(min(usual, key=lambda form: sum(map(str.isupper, form))))
