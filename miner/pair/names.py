"""Pairs that addresses propose: PTMiner's naming rules, and the rules learned from a site."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from difflib import SequenceMatcher
from functools import partial
from urllib.parse import unquote

from bitext.store.page_pairs import NamingRule
from miner.markers import neutral_address
from miner.pair.sides import Side

Proposals = set[tuple[int, int]]

_PART = re.compile(r"[\W_]*[^\W_]+")  # a word of an address, with the marks that precede it
_LEAST_SUPPORT = 3
_MOST_RULES = 50
_MOST_PER_NAME = 16


def same_key(first: Side, second: Side, key: Callable[[str], str]) -> Proposals:
    """The pairs whose addresses give the same key."""
    by_key: dict[str, set[int]] = defaultdict(set)
    for url, number in second.addresses:
        by_key[key(url)].add(number)
    return {
        (number, twin)
        for url, number in first.addresses
        if len(twins := by_key.get(key(url), ())) <= _MOST_PER_NAME
        for twin in twins
    }


def by_markers(first: Side, second: Side) -> Proposals:
    """The pairs whose addresses differ only by a language's name or code."""
    return same_key(
        first, second, partial(neutral_address, languages=(first.language, second.language))
    )


def by_given_markers(first: Side, second: Side, markers: Sequence[str]) -> Proposals:
    """The pairs whose addresses differ only by the markers that the user named."""
    longest_first = sorted(filter(None, markers), key=len, reverse=True)
    pattern = re.compile("|".join(map(re.escape, longest_first)))
    return same_key(
        first, second, lambda url: " ".join(re.findall(r"[^\W_]+", pattern.sub("/", unquote(url))))
    )


def learn_rules(url_pairs: Iterable[tuple[str, str]]) -> list[NamingRule]:
    """The substitutions that recur between the addresses of confirmed pairs."""
    support = Counter(change for urls in url_pairs for change in set(_changes(*urls)))
    ranked = sorted(support.items(), key=lambda item: (-item[1], item[0]))[:_MOST_RULES]
    return [NamingRule(*change, count) for change, count in ranked if count >= _LEAST_SUPPORT]


def by_rules(first: Side, second: Side, rules: Sequence[NamingRule]) -> Proposals:
    """The pairs whose addresses differ only by learned substitutions."""
    if not rules:
        return set()
    # The words that rules exchange form classes; one that may be absent is dropped altogether.
    replacement: dict[str, str] = {}
    for rule in rules:
        if not rule.first or not rule.second:
            replacement |= dict.fromkeys(_PART.findall(rule.first or rule.second), "")
        else:
            replacement.setdefault(rule.second, replacement.setdefault(rule.first, rule.first))

    def key(url: str) -> str:
        return "".join(replacement.get(part, part) for part in _parts(url))

    return same_key(first, second, key)


def _parts(url: str) -> list[str]:
    return _PART.findall("." + unquote(url).partition("://")[2])


def _changes(first_url: str, second_url: str) -> Iterator[tuple[str, str]]:
    first, second = _parts(first_url), _parts(second_url)
    if len(first) == len(second):
        yield from ((a, b) for a, b in zip(first, second, strict=True) if a != b)
        return
    for kind, a_start, a_end, b_start, b_end in SequenceMatcher(None, first, second).get_opcodes():
        old, new = first[a_start:a_end], second[b_start:b_end]
        if kind in ("insert", "delete"):
            yield "".join(old), "".join(new)
        elif kind == "replace":
            yield old[0], new[0]
            if len(old) > len(new) == 1 or len(new) > len(old) == 1:
                yield "".join(old[1:]), "".join(new[1:])
