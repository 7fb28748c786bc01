"""The loop in which a site's surest page pairs give a lexicon, and the lexicon gives more pairs."""

from dataclasses import replace

from aligner.pages import align_pages
from bitext.languages import LanguagePair
from bitext.lexicon import Lexicon
from bitext.records import Page, content_id
from bitext.workers import Workers
from miner.pair.pairer import Pairer
from miner.pair.site import size
from miner.pair.verdicts import ALIGNS
from tmtrain.lexicons.merging import merge

_MOST_ROUNDS = 6
_OPEN_ENOUGH = 0.02  # with fewer pages left open, aligning the doubtful pairs settles them
_LEAST_GAIN = 0.03
_FIRST_LESSON_CHARACTERS, _LESSON_CHARACTERS = 1_500_000, 8_000_000
_SHORTEST_LESSON = 150  # sentence pairs


def teach(pairer: Pairer, languages: LanguagePair, given: Lexicon | None, workers: Workers) -> None:
    """Weigh the pages, and again with what their surest pairs teach, for as long as that gains."""
    pairer.weigh(given)
    for round_number in range(_MOST_ROUNDS):
        sure, promising = pairer.sure_pairs(), pairer.promising_pairs()
        if pairer.open < _OPEN_ENOUGH or not promising:
            return
        sample = _sample(
            promising, _LESSON_CHARACTERS if round_number else _FIRST_LESSON_CHARACTERS
        )
        lesson = align_pages(sample, languages, lexicon=given, workers=workers)
        # A lexicon learned from false pairs, or from very few, would only confirm them.
        aligning = [page for page in lesson.pages if page.score >= ALIGNS]
        if sum(len(page.pairs) for page in aligning) < _SHORTEST_LESSON:
            return
        learned = replace(lesson, pages=aligning).lexicon
        pairer.weigh(merge([learned, given]) if given else learned)
        if len(pairer.sure_pairs()) <= (1 + _LEAST_GAIN) * len(sure):
            return


def _sample(pairs: list[tuple[Page, Page]], characters: int) -> list[tuple[Page, Page]]:
    """Pairs chosen by hash, with about so much text on a side."""
    chosen = []
    for pair in sorted(pairs, key=lambda pair: content_id(pair[1].text[:500])):
        chosen.append(pair)
        characters -= size(pair[0].blocks)
        if characters <= 0:
            break
    return chosen
