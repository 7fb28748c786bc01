"""Translations from the texts of links that lead to the same page.

After Lu, Chien and Lee (2002), "Translation of web queries using anchor text mining".
"""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from bitext.phrases import fold_phrases
from bitext.tokens import is_word

_MOST_TOKENS = 12
_TEXTS_PER_PAGE = 20  # the commonest of each language; bounds the pairs that one page gives
_LEAST_SCORE = 0.3


class Anchor(NamedTuple):
    side: int  # the language of the text
    text: str
    target: str  # the same for all the language versions of a page


def pair_anchors(anchors: Iterable[Anchor]) -> dict[tuple[str, str], float]:
    """Pairs of folded texts that are each other's one best match, with their scores.

    The score is Σ_u P(u) P(a ∧ b | u) / Σ_u P(u) P(a ∨ b | u) over the pages u. We take
    P(a ∧ b | u) as the smaller of the two texts' shares of their language's links to u, not as
    their product, so that texts which are used equally often go together.
    """
    counted = Counter(anchors)
    pages: dict[str, tuple[Counter[str], Counter[str]]] = defaultdict(
        lambda: (Counter(), Counter())
    )
    folded = fold_phrases([anchor.text for anchor in counted])
    for (anchor, count), text in zip(counted.items(), folded, strict=True):
        if term := _trimmed(text):
            pages[anchor.target][anchor.side][term] += count
    together: dict[tuple[str, str], float] = defaultdict(float)
    alone: tuple[dict[str, float], dict[str, float]] = defaultdict(float), defaultdict(float)
    for texts in pages.values():
        weight = min(own.total() for own in texts)
        shares = [
            {text: weight * count / own.total() for text, count in own.most_common(_TEXTS_PER_PAGE)}
            for own in texts
        ]
        for side, own_shares in enumerate(shares):
            for text, share in own_shares.items():
                alone[side][text] += share
        for first, first_share in shares[0].items():
            for second, second_share in shares[1].items():
                together[first, second] += min(first_share, second_share)
    scores = {
        (a, b): both / (alone[0][a] + alone[1][b] - both) for (a, b), both in together.items()
    }
    rivals: dict[tuple[int, str], list[float]] = defaultdict(list)
    for pair, score in scores.items():
        for side_and_text in enumerate(pair):
            rivals[side_and_text].append(score)
    runner_up = {key: sorted([0.0, *own])[-2] for key, own in rivals.items()}
    return {
        (first, second): score
        for (first, second), score in scores.items()
        if score >= _LEAST_SCORE
        and score > 1.01 * max(runner_up[0, first], runner_up[1, second])
        and first not in alone[1]  # a text that both languages use was left untranslated
        and second not in alone[0]
    }


def _trimmed(text: str) -> str:
    """The text without the numbering and arrows around it; empty if it is no term."""
    tokens = text.split(" ")
    places = [n for n, token in enumerate(tokens) if is_word(token) and not token[0].isdigit()]
    if not places or len(tokens) > _MOST_TOKENS or ": / /" in text:
        return ""
    last = max(n for n, token in enumerate(tokens) if is_word(token) or token in ")]")
    return " ".join(tokens[places[0] : last + 1])
