"""Mining one site for two languages: pages teach sentences, and sentences teach pages."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from aligner.clean.faults import WRONG
from aligner.clean.site import clean_site, count_outcomes
from aligner.pages import align_pages
from aligner.records import Method
from bitext.languages import LanguagePair
from bitext.lexicon import Lexicon
from bitext.records import SentencePair
from bitext.store.sites import KEPT
from bitext.workers import Workers
from miner.pair.bilingual import split_by_language
from miner.pair.pairer import Pairer
from miner.pair.site import Profile
from miner.pair.verdicts import Pairing, with_bilingual_pages
from twinmine.pipeline.teaching import teach

_MOSTLY_WRONG = 0.65  # of a page pair's own sentence pairs
_FEWEST_JUDGED = 3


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
    method: Method,
    workers: Workers,
) -> Mined:
    """The result depends only on the arguments. `workers` are threads."""
    pairer = Pairer(profiles, languages, markers)
    teach(pairer, languages, lexicon, workers)

    twins = pairer.likely_pairs()
    has_twin = {page.id for pages in pairer.sure_pairs() for page in pages}
    alone = (profile for profile in profiles if profile.page.id not in has_twin)
    halves = [both for profile in alone if (both := split_by_language(profile, languages))]
    aligned = align_pages(
        twins + halves, languages, lexicon=lexicon, method=method, workers=workers
    )
    # Cleaning judges each sentence pair by its words, so it has a say in the pages' verdict too.
    cleaned = clean_site(
        [page.pairs for page in aligned.pages], languages, lexicon=aligned.lexicon, workers=workers
    )
    repeats = Counter(pair.texts for pairs in cleaned for pair in pairs)
    scores = [
        0.0 if _mostly_wrong(pairs, repeats) else page.score
        for page, pairs in zip(aligned.pages, cleaned, strict=True)
    ]
    pairing = pairer.conclude(scores[: len(twins)])
    pairing = with_bilingual_pages(
        pairing, languages, zip(halves, scores[len(twins) :], strict=True)
    )

    places = {(first.id, second.id): i for i, (first, second) in enumerate(twins + halves)}
    kept = {pair.id: places[pair.pages] for pair in pairing.pairs if not pair.reason}
    sentences = {pair_id: cleaned[place] for pair_id, place in kept.items()}
    alignments = [aligned.pages[place] for place in kept.values()]
    funnel = {
        "pair": {KEPT: len(profiles) - len(pairing.unpaired), **Counter(pairing.unpaired.values())},
        "verify": Counter(pair.reason or KEPT for pair in pairing.pairs),
        "align": {
            KEPT: sum(len(alignment.pairs) for alignment in alignments),
            "same text on both pages": sum(alignment.copies for alignment in alignments),
            "sentence with no partner": sum(alignment.unmatched for alignment in alignments),
        },
        "clean": count_outcomes(sentences.values()),
    }
    return Mined(languages, pairing, sentences, funnel, bool(twins or halves or pairer.open))


def _mostly_wrong(pairs: Sequence[SentencePair], repeats: Counter[tuple[str, str]]) -> bool:
    """Only a page's own sentences count: a template matches on any two pages."""
    own = [pair for pair in pairs if repeats[pair.texts] == 1]
    wrong = sum(pair.reason == WRONG for pair in own)
    return len(own) >= _FEWEST_JUDGED and wrong > _MOSTLY_WRONG * len(own)
