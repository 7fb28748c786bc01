"""One page that holds both languages, in columns or in turn, taken apart into two."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby

from bitext.identify import could_be, guess, language_shares
from bitext.languages import LanguagePair
from bitext.records import Block, Page
from bitext.sentences import split_sentences
from miner.pair.site import Profile, size

_LEAST_SHARE = 0.1  # of each language; identifiers undercount the lesser one in a fine mixture
_LEAST_BALANCE = 0.4


def split_by_language(profile: Profile, languages: LanguagePair) -> tuple[Page, Page] | None:
    """The page's blocks in each language, if it has about as much of one as of the other."""
    if min(map(profile.share, languages)) < _LEAST_SHARE:
        return None
    halves: tuple[list[Block], list[Block]] = [], []
    for block in profile.prose:
        for side, text in _runs(block.text, languages):
            halves[side].append(Block(text, block.tag))
    sizes = [len("".join(block.text for block in half).encode()) for half in halves]
    characters = [size(half) for half in halves]
    if not any(min(pair) > _LEAST_BALANCE * max(pair) for pair in (sizes, characters)):
        return None
    first, second = (replace(profile.page, blocks=tuple(half)) for half in halves)
    return first, second


def _runs(text: str, languages: LanguagePair) -> Iterator[tuple[int, str]]:
    """The stretches of a block that are in either language, each with its side."""
    sentences = split_sentences(text, languages[0])
    sides = [_side(sentence, languages) for sentence in sentences]
    known = {side for side in sides if side is not None}
    if len(known) == 1:
        yield known.pop(), text
        return
    for side, run in groupby(zip(sides, sentences, strict=True), lambda item: item[0]):
        if side is not None:
            yield side, " ".join(sentence for _, sentence in run)


def _side(sentence: str, languages: LanguagePair) -> int | None:
    found = next(iter(language_shares(sentence)), "") or guess(sentence)[0]
    return next((side for side in (0, 1) if found and could_be(found, languages[side])), None)
