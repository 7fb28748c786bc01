"""A site as a unit of work: read from the store, mined anywhere, and written back whole."""

import gc
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import combinations

from aligner.records import Method
from bitext.identify import Identifier
from bitext.languages import LanguagePair, compatible
from bitext.lexicon import Lexicon
from bitext.store.database import Store, open_store, transaction
from bitext.store.lessons import sample_by_hash, write_lesson
from bitext.store.page_pairs import replace_page_pairs
from bitext.store.pages import read_pages, set_languages
from bitext.store.sentence_pairs import replace_sentence_pairs
from bitext.store.sites import forget_results, mined_pairs, set_funnel, set_mined_from
from bitext.workers import SERIAL, Workers
from miner.pair.site import profile_pages
from twinmine.pipeline.site import Mined, mine_languages

LESSON_PAIRS = 5_000  # a site with fewer is small enough to gain from the others
_LESSON_SCORE = 0.7


@dataclass(frozen=True)
class Job:
    store_path: str
    site: str
    languages: tuple[str, ...]
    fingerprint: str  # of all that the result depends on
    identifier: Identifier
    method: Method
    markers: Mapping[str, str] = field(default_factory=dict)  # the user's naming rule, by language
    lexicons: tuple[str, ...] = ()  # files; each serves the two languages that it has
    second_pass: bool = False


@dataclass(frozen=True)
class Outcome:
    job: Job
    results: list[Mined]
    languages: dict[str, str]  # of the pages that extraction alone had misjudged, by id


def language_pairs(languages: tuple[str, ...]) -> list[LanguagePair]:
    return list(combinations(languages, 2))


def lexicon_for(paths: tuple[str, ...], languages: LanguagePair) -> Lexicon | None:
    """The first of the lexicons that translates between these two languages."""
    suited = (one for one in map(Lexicon.load, paths) if _same_pair(one.languages, languages))
    return next((lexicon.oriented(languages) for lexicon in suited), None)


def _same_pair(one: LanguagePair, other: LanguagePair) -> bool:
    return any(all(map(compatible, one, order)) for order in (other, other[::-1]))


def run_job(job: Job, workers: Workers = SERIAL) -> Outcome:
    """Mine the job's languages, and those of earlier runs too, lest their pairs go stale."""
    asked = language_pairs(job.languages)
    with _no_cycle_collection():
        with open_store(job.store_path) as store:
            profiles = profile_pages(
                list(read_pages(store, job.site, as_extracted=True)), job.identifier
            )
            earlier = mined_pairs(store, job.site)
        others = [pair for pair in earlier if not any(_same_pair(pair, own) for own in asked)]
        results = [
            mine_languages(
                profiles,
                languages,
                markers=[job.markers[code] for code in languages if code in job.markers],
                lexicon=lexicon_for(job.lexicons, languages),
                method=job.method,
                workers=workers,
            )
            for languages in asked + others
        ]
    languages = {
        profile.page.id: language
        for profile in profiles
        if (language := profile.language) and not compatible(language, profile.page.language)
    }
    return Outcome(job, results, languages)


def save_outcome(store: Store, outcome: Outcome) -> None:
    job, results = outcome.job, outcome.results
    with transaction(store):
        forget_results(store, job.site)
        set_languages(store, outcome.languages)
        for mined in results:
            key, pairing = (store, job.site, mined.languages), mined.pairing
            replace_page_pairs(*key, pairing.pairs, pairing.unpaired, pairing.rules)
            replace_sentence_pairs(*key, mined.sentences.items())
            for stage, outcomes in mined.funnel.items():
                counts = {outcome: count for outcome, count in outcomes.items() if count}
                set_funnel(store, job.site, stage, counts, ",".join(mined.languages))
            if not job.second_pass:
                pairs = (pair for page in mined.sentences.values() for pair in page)
                good = {p.texts for p in pairs if not p.reason and p.score >= _LESSON_SCORE}
                needs_help = mined.teachable and len(good) < LESSON_PAIRS
                write_lesson(*key, sample_by_hash(good, LESSON_PAIRS), needs_help)
        set_mined_from(store, job.site, job.fingerprint)


@contextmanager
def _no_cycle_collection() -> Iterator[None]:
    """A site is millions of objects with no cycles, which the collector would scan in vain."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()
