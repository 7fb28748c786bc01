"""Mining one site for two languages: pages teach sentences, and sentences teach pages."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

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
_LESSON_CHARACTERS = 1_500_000
_BILINGUAL_SCORE = 0.6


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
    pairer.weigh(lexicon)
    for _ in range(_MOST_ROUNDS):
        sure = pairer.sure_pairs()
        if pairer.open < _OPEN_ENOUGH or not sure:
            break
        lesson = align_pages(_sample(sure), languages, lexicon=lexicon, workers=workers)
        pairer.weigh(_with_given(lesson.lexicon, lexicon))
        if len(pairer.sure_pairs()) <= (1 + _LEAST_GAIN) * len(sure):
            break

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
        lexicon=aligned.lexicon if alignments else None,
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


def _sample(pairs: list[tuple[Page, Page]]) -> list[tuple[Page, Page]]:
    """Pairs chosen by hash, with as much text as a useful lexicon needs."""
    chosen, characters = [], 0
    for pair in sorted(pairs, key=lambda pair: content_id(pair[0].title, pair[1].text[:500])):
        chosen.append(pair)
        characters += size(pair[0].blocks)
        if characters >= _LESSON_CHARACTERS:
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
        log_odds = 10 * (score - _BILINGUAL_SCORE)
        evidence: dict[str, float | str] = {"proposed_by": "one page", "alignment": round(score, 3)}
        reason = "" if log_odds > 0 else UNLIKE
        pairing.pairs.append(page_pair(halves, languages, log_odds, evidence, reason))
        if not reason:
            del pairing.unpaired[halves[0].id]
