"""Where a term begins that a bracket glosses.

As in Lin, Zhao, Van Durme and Paşca (2008), "Mining parenthetical translations from the web by word
alignment", the words before the bracket are aligned with the gloss, by counts over all brackets.
Here the left edge is a hidden variable of one model, trained by EM. It learns which words stand
just outside terms, which stand inside, and which words of terms and glosses go together.
Each bracket is judged by the others' counts, or it would confirm itself.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from anyascii import anyascii

from bitext.languages import LanguagePair
from bitext.lexicon import Lexicon
from bitext.ragged import Floats, Ints, Ragged, offsets_of
from bitext.tokens import fold, folded_words, is_unspaced, is_word
from bitext.vocabulary import Vocabulary
from tmtrain.names.mining import mine_names
from tmtrain.sources.glosses import Gloss, find_glosses

_ROUNDS = 6
_LEAST_SURE = 0.6
_TRANSLATED = 30.0  # how much likelier a word is inside the term if it translates the gloss
_LETTERS_PER_INITIAL = 7
_LENGTH_SPREAD = 0.3  # of the logarithm of a term's romanised length over its gloss's
_CLAUSE_START = 3.0
_SUREST_BORDER = 3.0
_COMMON = 0.0005
_MOST_OCCURRENCES = 5_000
_START = ""  # stands before a clause


@dataclass
class _Case:
    """One bracket. Entry k of each array is for a term of the last k + 1 tokens."""

    gloss: list[str]
    tokens: list[str]  # from the bracket backwards, and then `_START`
    fixed: Floats  # the evidence that EM does not change
    edges: Floats  # the probability of each term

    def inside(self) -> Floats:
        return np.cumsum(self.edges[::-1])[::-1]


def mine_brackets(
    texts: Sequence[str], languages: LanguagePair, seed: Lexicon | None = None
) -> Counter[tuple[str, str]]:
    """Folded terms of the first language with their glosses in the second, and how often."""
    distinct = list(dict.fromkeys(texts))
    # A sentence that many pages repeat is one piece of evidence.
    glosses = list({(g.gloss, *g.before): g for g in find_glosses(distinct, languages)}.values())
    if not glosses:
        return Counter()
    vocabulary = Vocabulary()
    corpus = _Corpus(vocabulary.encode(distinct), vocabulary.numbers)
    sounds = dict(iter(mine_names([(g.gloss, "".join(_spaced(g.before))) for g in glosses])))
    cases = [_case(gloss, corpus, sounds, seed, languages[1]) for gloss in glosses]
    for _ in range(_ROUNDS):
        _improve(cases, corpus)
    found: Counter[tuple[str, str]] = Counter()
    for case in cases:
        size = int(case.edges.argmax()) + 1
        if case.edges[size - 1] >= _LEAST_SURE:
            found[" ".join(case.tokens[:size][::-1]), " ".join(case.gloss)] += 1
    return found


def _spaced(tokens: list[str]) -> Iterator[str]:
    return (token if is_unspaced(token) else f" {token} " for token in tokens)


class _Corpus:
    """All the text, in which the endings of a clause can be counted."""

    def __init__(self, tokens: Ragged, numbers: dict[str, int]) -> None:
        self._tokens, self._numbers = tokens.values, numbers
        self._counts = np.bincount(tokens.values, minlength=len(numbers))
        self._places = Ragged(np.argsort(tokens.values, kind="stable"), offsets_of(self._counts))

    def share(self, token: str) -> float:
        if token == _START:
            return 0.1
        count = self._counts[self._numbers[token]] if token in self._numbers else 1
        return float(count / len(self._tokens))

    def counts_of_endings(self, backwards: list[str]) -> Ints:
        numbers = [self._numbers.get(token, -1) for token in backwards]
        places = (
            self._places[numbers[0]][:_MOST_OCCURRENCES] if numbers[0] >= 0 else self._counts[:0]
        )
        counts = []
        for distance, number in enumerate(numbers):
            places = places[self._tokens[np.maximum(places - distance, 0)] == number]
            counts.append(len(places))
        return np.array(counts)


def _case(
    found: Gloss, corpus: _Corpus, sounds: dict[str, str], seed: Lexicon | None, language: str
) -> _Case:
    gloss, tokens = folded_words(found.gloss), [fold(token) for token in found.before[::-1]]
    is_initials = found.gloss.isupper() and len(found.gloss) <= 6
    expected = len(anyascii(found.gloss)) * (_LETTERS_PER_INITIAL if is_initials else 1)
    log_ratios = np.log(np.cumsum([len(anyascii(token)) or 1 for token in tokens]) / expected)

    known = [sounds[word] for word in gloss if word in sounds]
    if seed:
        known += [entry.word for word in gloss for entry in seed.translations(word, language, 10)]
    text, ends = "".join(tokens[::-1]), np.cumsum([len(token) for token in tokens])
    fixed = (1 + (log_ratios / _LENGTH_SPREAD) ** 2 / 8) ** -4.5  # Student's t
    for reach in {len(text) - text.rfind(w) for k in known if (w := k.replace(" ", "")) in text}:
        fixed[ends >= reach] *= _TRANSLATED if reach in ends else 1

    # A run that the text always continues to the left in one way is no whole term.
    elsewhere = np.maximum(corpus.counts_of_endings(tokens) - 1, 0)
    fixed *= (elsewhere - np.append(elsewhere[1:], 0) + 0.5) / (elsewhere + 1)
    for size, token in enumerate(tokens):
        is_short = len(token) <= (1 if is_unspaced(token) else 3)
        if token.isdigit() or (is_short and corpus.share(token) >= _COMMON):
            fixed[size] *= 0.1  # no term begins with a function word
        elif is_short and size and is_unspaced(token):
            fixed[size - 1] *= 0.1  # a stray character is most likely a piece of an unknown name
        if not is_word(token):  # a hyphen or a dot binds the words on both sides
            fixed[max(size - 1, 0) : size + 1] *= 1e-3
    if found.gloss[0].isupper():  # then so is the term, in a script that has capitals
        fixed[[token.islower() for token in found.before[::-1]]] *= 0.2
    fixed[-1] *= _CLAUSE_START
    if found.quoted:
        fixed[:-1] = 0
    return _Case(gloss, [*tokens, _START], fixed, fixed / fixed.sum())


def _improve(cases: list[_Case], corpus: _Corpus) -> None:
    """One round of EM."""
    outside: dict[str, float] = defaultdict(float)
    inside: dict[str, float] = defaultdict(float)
    seen_with: dict[tuple[str, str], float] = defaultdict(float)
    for case in cases:
        for size, (edge, within) in enumerate(zip(case.edges, case.inside(), strict=True)):
            outside[case.tokens[size + 1]] += edge
            inside[case.tokens[size]] += within
        for word in set(case.gloss):
            for token in set(case.tokens[:-1]):
                seen_with[word, token] += 1
    glossed = Counter(word for case in cases for word in set(case.gloss))
    held = Counter(token for case in cases for token in set(case.tokens[:-1]))
    all_inside = sum(inside.values())

    def gain(case: _Case, token: str, own: float) -> float:
        """How much likelier the token is in this term than anywhere in the text."""
        chance = corpus.share(token)
        usual = (inside[token] - own + 0.5) / (all_inside * chance + 0.5)
        # Dice's coefficient over the other brackets, squared to stand for φ².
        dice = max(
            2 * (seen_with[word, token] - 1) / (glossed[word] + held[token] - 1)
            for word in case.gloss
        )
        return min(max(usual, 0.02), 1.5) * (1 + _TRANSLATED * dice**2) if is_word(token) else 1.0

    for case in cases:
        gains = [gain(case, *own) for own in zip(case.tokens, case.inside(), strict=False)]
        borders = [
            (outside[token] - own + 1) / (len(cases) * corpus.share(token) + 1)
            for token, own in zip(case.tokens[1:], case.edges, strict=True)
        ]
        edges = case.fixed * np.cumprod(gains) * np.minimum(borders, _SUREST_BORDER)
        case.edges = edges / edges.sum()
