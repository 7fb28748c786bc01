"""Mining one site for two languages: pages teach sentences, and sentences teach pages."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from aligner.clean.site import clean_site
from aligner.pages import align_pages
from bitext.languages import LanguagePair
from bitext.lexicon import Lexicon
from bitext.records import Page, SentencePair, content_id
from bitext.store.sites import KEPT
from bitext.workers import Workers
from miner.pair.bilingual import split_by_language
from miner.pair.pairer import Pairer
from miner.pair.site import Profile, size
from miner.pair.verdicts import UNLIKE, Pairing, page_pair

_MOST_ROUNDS = 6
_OPEN_ENOUGH = 0.02  # with fewer pages left open, aligning the doubtful pairs settles them
_LEAST_GAIN = 0.03
_FIRST_LESSON_CHARACTERS, _LESSON_CHARACTERS = 1_500_000, 8_000_000
_SHORTEST_LESSON = 200  # sentence pairs
_ALIGNS = 0.6  # the alignment score of pages that do translate each other


@dataclass(frozen=True)
class Mined:
    """All that a site gave for two languages."""

    languages: LanguagePair
    pairing: Pairing
    sentences: dict[str, list[SentencePair]]  # by the id of their page pair
    funnel: dict[str, dict[str, int]]  # the outcomes of each stage
    teachable: bool  # whether a lexicon from elsewhere could change the result


def mine_languages(
    profiles: Sequence[Profile],
    languages: LanguagePair,
    *,
    markers: Sequence[str],
    lexicon: Lexicon | None,
    method: str,
    workers: Workers,
) -> Mined:
    """The result depends only on the arguments. `workers` are threads."""
    pairer = Pairer(profiles, languages, markers)
    _teach(pairer, languages, lexicon, workers)
    twins = pairer.likely_pairs()
    has_twin = {page.id for pages in pairer.sure_pairs() for page in pages}
    alone = (profile for profile in profiles if profile.page.id not in has_twin)
    halves = [both for profile in alone if (both := split_by_language(profile, languages))]
    aligned = align_pages(
        twins + halves, languages, lexicon=lexicon, method=method, workers=workers
    )
    scores = [page.score for page in aligned.pages]
    pairing = pairer.conclude(scores[: len(twins)])
    for pages, score in zip(halves, scores[len(twins) :], strict=True):
        _judge_bilingual(pairing, pages, languages, score)

    kept = {pair.pages: pair.id for pair in pairing.pairs if not pair.reason}
    alignments = {
        kept[key]: alignment
        for (first, second), alignment in zip(twins + halves, aligned.pages, strict=True)
        if (key := (first.id, second.id)) in kept
    }
    cleaned = clean_site(
        [alignment.pairs for alignment in alignments.values()],
        languages,
        lexicon=aligned.lexicon,
        workers=workers,
    )
    funnel = {
        "pair": {KEPT: len(profiles) - len(pairing.unpaired), **Counter(pairing.unpaired.values())},
        "verify": Counter(pair.reason or KEPT for pair in pairing.pairs),
        "align": {
            KEPT: sum(len(alignment.pairs) for alignment in alignments.values()),
            "untranslated block": sum(alignment.copies for alignment in alignments.values()),
            "sentence with no partner": sum(each.unmatched for each in alignments.values()),
        },
        "clean": cleaned.outcomes,
    }
    sentences = dict(zip(alignments, cleaned.pages, strict=True))
    return Mined(languages, pairing, sentences, funnel, bool(twins or halves or pairer.open))


def _teach(
    pairer: Pairer, languages: LanguagePair, given: Lexicon | None, workers: Workers
) -> None:
    """Pair again with the lexicon of the surest pairs, for as long as that gains."""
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
        aligning = [page for page in lesson.pages if page.score >= _ALIGNS]
        if sum(len(page.pairs) for page in aligning) < _SHORTEST_LESSON:
            return
        pairer.weigh(_with_given(replace(lesson, pages=aligning).lexicon, given))
        gained = len(pairer.sure_pairs()) > (1 + _LEAST_GAIN) * len(sure)
        if not gained:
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


def _with_given(learned: Lexicon, given: Lexicon | None) -> Lexicon:
    from tmtrain.lexicons.merging import merge

    return merge([learned, given]) if given else learned


def _judge_bilingual(
    pairing: Pairing, halves: tuple[Page, Page], languages: LanguagePair, score: float
) -> None:
    """Add the verdict on a page whose two halves were aligned, unless it found a twin after all."""
    if halves[0].id in pairing.unpaired:
        log_odds = 10 * (score - _ALIGNS)
        evidence: dict[str, float | str] = {"proposed_by": "one page", "alignment": round(score, 3)}
        reason = "" if log_odds > 0 else UNLIKE
        pairing.pairs.append(page_pair(halves, languages, log_odds, evidence, reason))
        if not reason:
            del pairing.unpaired[halves[0].id]
