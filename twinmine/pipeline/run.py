"""A run of `mine`: collect each site, mine it, and then let the sites teach each other."""

import hashlib
import tempfile
from collections.abc import Iterable, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from importlib.metadata import version
from itertools import chain
from pathlib import Path

from aligner.records import Method
from bitext.progress import log, progress
from bitext.records import content_id
from bitext.store.database import Store
from bitext.store.lessons import read_lesson, sample_by_hash, sites_needing_help
from bitext.store.pages import digest_of_site
from bitext.store.sites import KEPT, mined_from, mined_pairs
from bitext.workers import Workers, processes, threads
from miner.crawl.options import CrawlOptions
from miner.sources.download import Reader
from miner.sources.loading import load_files, load_warcs
from twinmine.pipeline.jobs import Job, Outcome, language_pairs, lexicon_for, run_job, save_outcome
from twinmine.pipeline.sources import Sources

_SHARED_LESSON_PAIRS = 25_000
_LEAST_SHARED_PAIRS = 200


@dataclass(frozen=True)
class Settings:
    languages: tuple[str, ...]
    crawl: CrawlOptions
    method: Method
    lexicons: tuple[str, ...]
    workers: int


class Run:
    def __init__(self, store: Store, store_path: str, settings: Settings) -> None:
        self._store, self._store_path, self._settings = store, store_path, settings
        self._jobs: dict[str, Job] = {}
        self._pairs_kept = 0
        self._settings_id = content_id(
            *(version("twinmine"), *settings.languages, settings.crawl.identifier, settings.method),
            *(_digest_of_file(path) for path in settings.lexicons),
        )

    def mine(self, sources: Sources) -> set[str]:
        """Mine all the sources, and give the names of their sites."""
        settings = self._settings
        wanted = {*settings.languages, *chain(*mined_pairs(self._store))}
        reader = Reader(tuple(sorted(wanted)), settings.crawl.identifier, settings.crawl.research)
        with processes(settings.workers) as workers:
            names = load_warcs(self._store, sources.warcs, reader, workers)
            names += load_files(self._store, sources.files, reader, workers)
            self._run([self._job(name) for name in names], workers, "Mining sites")
            if sources.sites:
                self._crawl(sources)
            with tempfile.TemporaryDirectory() as folder:
                self._run(self._second_pass(Path(folder)), workers, "Learning across sites")
        return set(self._jobs)

    def _crawl(self, sources: Sources) -> None:
        from miner.crawl.run import crawl

        settings = self._settings
        rules = {site.name: site.rule for site in sources.sites}
        finished = crawl(
            self._store_path,
            sources.sites,
            settings.languages,
            settings.crawl,
            lambda: self._pairs_kept,
        )
        with closing(finished):
            for name in finished:
                if self._is_due(job := self._job(name, rules.get(name, ()))):
                    self._run_here(job)

    def _job(self, site: str, rule: Sequence[str] = ()) -> Job:
        settings = self._settings
        self._jobs[site] = Job(
            self._store_path,
            site,
            settings.languages,
            content_id(self._settings_id, digest_of_site(self._store, site), *rule),
            settings.crawl.identifier,
            settings.method,
            dict(zip(settings.languages, rule, strict=False)),
            settings.lexicons,
        )
        return self._jobs[site]

    def _is_due(self, job: Job) -> bool:
        """A second pass extends the fingerprint of the first, which it thus also satisfies."""
        return not mined_from(self._store, job.site).startswith(job.fingerprint)

    def _run(self, jobs: Iterable[Job], workers: Workers, description: str) -> None:
        due = list(filter(self._is_due, jobs))
        if len(due) == 1:
            self._run_here(due[0])
        elif due:
            with progress(description, len(due)) as advance:
                for outcome in workers.map(run_job, due):
                    self._save(outcome)
                    advance(1)

    def _run_here(self, job: Job) -> None:
        log.info("Pairing and aligning the pages of %s", job.site)
        with threads(self._settings.workers) as workers:
            self._save(run_job(job, workers))

    def _save(self, outcome: Outcome) -> None:
        save_outcome(self._store, outcome)
        self._pairs_kept += sum(mined.funnel["clean"].get(KEPT, 0) for mined in outcome.results)

    def _second_pass(self, folder: Path) -> list[Job]:
        """Jobs for the small sites, with lexicons trained on a sample of all the run's sites."""
        if len(self._jobs) < 2:
            return []
        from tmtrain.lexicons.merging import merge
        from tmtrain.training import train_lexicon

        lexicons, needy = [], set()
        for languages in language_pairs(self._settings.languages):
            lessons = (read_lesson(self._store, site, languages) for site in sorted(self._jobs))
            sample = sample_by_hash((t for lesson in lessons for t in lesson), _SHARED_LESSON_PAIRS)
            sites = sites_needing_help(self._store, languages) & set(self._jobs)
            if sites and len(sample) >= _LEAST_SHARED_PAIRS:
                with threads(self._settings.workers) as workers:
                    lexicon = train_lexicon(sample, languages, model="quick", workers=workers)
                given = lexicon_for(self._settings.lexicons, languages)
                lexicons.append(str(folder / f"{'-'.join(languages)}.tm"))
                (merge([lexicon, given]) if given else lexicon).save(lexicons[-1])
                needy |= sites
        taught = content_id(*map(_digest_of_file, lexicons))
        paths = (*lexicons, *self._settings.lexicons)
        return [
            replace(
                job, fingerprint=f"{job.fingerprint} {taught}", lexicons=paths, second_pass=True
            )
            for job in (self._jobs[site] for site in sorted(needy))
        ]


def _digest_of_file(path: str) -> str:
    with Path(path).open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
