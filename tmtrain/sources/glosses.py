"""Brackets that gloss a term in another language: 潜在语义索引 (Latent Semantic Indexing)."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

import regex
from babel.core import get_global

from bitext.languages import LanguagePair, base
from bitext.tokens import is_word, split_words

_MOST_GLOSS_WORDS = 8
_MOST_TERM_TOKENS = 16
_BRACKETS = regex.compile(r"[(（]\s*([^()（）,，;；]{2,80}?)\s*(?:[,，;；][^()（）]{0,80})?[)）]")
_is_plain = regex.compile(r"[\p{L}\p{M}]+(?:(?:[ '’&·・-]|\. )+[\p{L}\p{M}]+)*").fullmatch
_QUOTED = regex.compile(r"(?:“([^“”]+)”|《([^《》]+)》|「([^「」]+)」|『([^『』]+)』|«([^«»]+)»)$")
_INNER_MARKS = ("-", "'", "’", "·", "・", "•", "‧")
_SCRIPTS = {"Hans": "Han", "Hant": "Han", "Jpan": "Han Hiragana Katakana", "Kore": "Hangul"}


class Gloss(NamedTuple):
    gloss: str  # as written
    before: list[str]  # the tokens that the term may take in, back to the clause's start
    quoted: bool  # quotation marks show that the term is all of them


def find_glosses(texts: Iterable[str], languages: LanguagePair) -> Iterator[Gloss]:
    """Glosses in the second language within texts in the first."""
    scripts = [_script_of(language) for language in languages]
    own, other = (regex.compile(f"[{script}]+") for script in scripts)
    has_own, has_other = own.search, other.search
    is_foreign = _identifier(languages[1]) if scripts[0] == scripts[1] else None
    for text in filter(_BRACKETS.search, texts):
        outside = _BRACKETS.sub("", text)
        own_size, other_size = (
            len("".join(runs.findall(outside)).encode()) for runs in (own, other)
        )
        if own_size < other_size:  # it is in the second language, and only quotes the first
            continue
        for found in _BRACKETS.finditer(text):
            gloss = found[1]
            if not (_is_plain(gloss) and has_other(gloss)) or gloss.count(" ") >= _MOST_GLOSS_WORDS:
                continue
            lead = text[max(found.start() - 200, 0) : found.start()].rstrip()
            quoted = _QUOTED.search(lead)
            tokens = split_words(quoted[quoted.lastindex or 0] if quoted else lead)
            before = tokens if quoted else _last_clause(tokens)[-_MOST_TERM_TOKENS:]
            if not 0 < len(before) <= _MOST_TERM_TOKENS or not has_own(before[-1]):
                continue
            if is_foreign(gloss) if is_foreign else not has_own(gloss):
                yield Gloss(gloss, before, bool(quoted))


def _last_clause(tokens: list[str]) -> list[str]:
    breaks = [
        n for n, token in enumerate(tokens) if not is_word(token) and token not in _INNER_MARKS
    ]
    return tokens[breaks[-1] + 1 :] if breaks else tokens


def _script_of(language: str) -> str:
    """The language's usual script, as the inside of a character class."""
    likely = get_global("likely_subtags").get(base(language), "und_Latn").split("_")[1]
    return "".join(rf"\p{{{script}}}" for script in _SCRIPTS.get(likely, likely).split())


def _identifier(language: str) -> Callable[[str], bool]:
    """Where both languages have one script, only a gloss of some length can be told apart."""
    from bitext.identify import could_be, guess

    def is_in_language(gloss: str) -> bool:
        found, probability = guess(gloss)
        return probability > 0.5 and could_be(found, base(language))

    return is_in_language
