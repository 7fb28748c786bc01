"""Writing the corpus in a store to the files that other tools read."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from bitext.corpus import DUPLICATE, CorpusPair, list_counts
from bitext.errors import TwinmineError
from bitext.files import PathLike, check_output, write_text
from bitext.formats.jsonl_pairs import json_line
from bitext.formats.pair_output import (
    PAIR_FORMATS,
    check_distinct,
    choose_format,
    files_of,
    write_pairs,
)
from bitext.languages import LanguagePair, compatible, parse_pair
from bitext.personal import PERSONAL, Policy, check_policy, has_personal, without_personal
from bitext.progress import log
from bitext.store.corpus import Selection, Source, count_outcomes, read_corpus, read_sources
from bitext.store.database import Store, open_store
from bitext.store.runs import read_runs
from bitext.store.sites import read_funnel
from twinmine.exporting.card import data_card
from twinmine.exporting.documents import document_record, write_page_pairs
from twinmine.exporting.report import ExportReport, Part
from twinmine.exporting.splitting import disjoint_parts, name_of_part, parse_split, split_sources

_PAGE_FORMATS = ("pages", "documents")
# The other settings of a run may hold paths or addresses, which a card must not publish.
_SHAREABLE_SETTINGS = ("twinmine", "method", "identifier", "max_pages", "max_depth", "research")


def export(
    store: PathLike,
    output: PathLike | None = None,
    *,
    langs: str | Sequence[str],
    format: str | None = None,
    min_score: float | None = None,
    sites: str | Sequence[str] = (),
    licences: str | Sequence[str] = (),
    machine_translated: bool = False,
    personal: Policy = "keep",
    split: str | Sequence[float] | None = None,
    rejected: bool = False,
    header: bool = False,
    card: PathLike | None = None,
) -> ExportReport:
    """Write two languages of a store to `output`, or to standard output.

    `format` is tsv, csv, moses, fast-align, tmx, jsonl, parquet, pages or documents; by default the
    output's ending tells. `personal` keeps, masks or drops e-mail addresses and phone numbers.
    `split` gives the weights of train, dev and test. `rejected` writes what would be left out
    instead, with the reasons. `card` names a Markdown file for the data card.
    """
    languages = parse_pair(langs)
    format = choose_format(format, output, PAIR_FORMATS + _PAGE_FORMATS)
    selection = Selection(min_score, _several(sites), _several(licences), machine_translated)
    check_policy(personal)
    shares = None if split is None else parse_split(split)
    outputs = _outputs(output, format, shares, rejected)
    files = {part: files_of(name, format, languages) for part, name in outputs.items()}
    targets = [file for own in files.values() for file in own] + ([card] if card else [])
    check_distinct(targets)
    for target in targets:
        check_output(target, store)

    report = ExportReport({part: Part(list(map(str, own))) for part, own in files.items()})
    with open_store(store) as opened:
        opened.execute("BEGIN")  # one snapshot, even while `mine` runs
        job = _Export(opened, languages, format, selection, personal, rejected, header, report)
        sources = read_sources(
            opened, languages, selection, rejected=rejected and format == "pages"
        )
        if format in _PAGE_FORMATS:
            job.write_pages(sources, output)
        else:
            job.write_sentences(sources, outputs, shares)
        if card:
            with write_text(card) as text:
                text.write(data_card(report, languages, job.settings(shares), job.funnel(), card))
    job.summarise()
    return report


@dataclass(frozen=True)
class _Export:
    store: Store
    languages: LanguagePair
    format: str
    selection: Selection
    personal: Policy
    rejected: bool
    header: bool
    report: ExportReport

    def write_sentences(
        self,
        sources: list[Source],
        outputs: dict[str, PathLike | None],
        shares: dict[str, float] | None,
    ) -> None:
        losses = self.report.losses
        if not self.rejected:
            losses.update(count_outcomes(self.store, self.languages, self.selection, sources))
            del losses[""]
        parts = split_sources(sources, shares) if shares else {"train": sources}
        for part, pairs in disjoint_parts(parts, self._read, losses):
            counted = self.report.counted(self.report.parts[part], pairs)
            write_pairs(counted, outputs[part], self.format, self.languages, header=self.header)

    def write_pages(self, sources: list[Source], output: PathLike | None) -> None:
        losses, least = self.report.losses, self.selection.min_score or 0
        losses.update(source.left_out for source in sources if source.left_out)
        taken = [source for source in sources if not source.left_out]
        with write_text(output) as file:
            if self.format == "pages":
                losses["low score"] += sum(source.pair.score < least for source in taken)
                taken = [source for source in taken if source.pair.score >= least]
                write_page_pairs(taken, file, self.languages, header=self.header)
                self._count_pages(taken)
            else:
                file.writelines(self._documents(taken))

    def settings(self, shares: dict[str, float] | None) -> dict[str, str]:
        return {
            "languages": ",".join(self.languages),
            "format": self.format,
            "content": "rejected pairs" if self.rejected else "kept pairs",
            "lowest score": str(self.selection.threshold),
            "sites": ", ".join(self.selection.sites) or "all",
            "licences": ", ".join(self.selection.licences) or "any or none",
            "machine-translated pages": "kept" if self.selection.machine_translated else "left out",
            "e-mail addresses and phone numbers": self.personal,
            "split by page": ", ".join(f"{p} {s:.1%}" for p, s in (shares or {}).items()) or "none",
        } | self._mining_settings()

    def _mining_settings(self) -> dict[str, str]:
        last: dict[str, object] = {}
        for run in read_runs(self.store)[-1:]:
            last = run | crawl if isinstance(crawl := run.get("crawl"), dict) else run
        return {f"mining: {name}": str(last[name]) for name in _SHAREABLE_SETTINGS if name in last}

    def funnel(self) -> dict[str, Counter[str]]:
        wanted = self.languages, self.languages[::-1]
        stages: dict[str, Counter[str]] = {}
        for site in self.selection.sites or [None]:
            for (stage, joined), outcomes in read_funnel(self.store, site).items():
                own = joined.split(",")
                if not joined or any(all(map(compatible, own, order)) for order in wanted):
                    stages.setdefault(stage, Counter()).update(outcomes)
        return stages

    def summarise(self) -> None:
        report = self.report
        unit = "page pairs" if self.format in _PAGE_FORMATS else "sentence pairs"
        for part in report.parts.values():
            say = log.info if part.rows or self.rejected else log.warning
            what = f"rejected {unit}" if self.rejected else unit
            say(
                "Wrote %s %s to %s.",
                f"{part.rows:,}",
                what,
                " and ".join(part.files) or "the output",
            )
        if +report.losses and not self.rejected:
            say = log.info if report.rows else log.warning
            say("Left out: %s.", list_counts(report.losses))
        elif not report.rows and not self.rejected:
            log.warning("The pages gave no sentence pairs. `twinmine status` shows why.")
        if report.personal:
            log.info(
                "%s pairs show an e-mail address or a phone number: see --personal.",
                f"{report.personal:,}",
            )

    def _read(self, sources: list[Source]) -> Iterator[CorpusPair]:
        pairs = read_corpus(
            self.store, self.languages, self.selection, sources=sources, rejected=self.rejected
        )
        for pair in without_personal(pairs, self.personal, self.report.losses):
            self.report.losses[DUPLICATE] += pair.count - 1
            yield pair

    def _documents(self, sources: list[Source]) -> Iterator[str]:
        for source in sources:
            record = document_record(
                self.store, source, self.languages, self.selection, masked=self.personal == "mask"
            )
            first, second = record["text"].values()
            shows_personal = has_personal((first, second))
            if shows_personal and self.personal == "drop":
                self.report.losses[PERSONAL] += 1
                continue
            self.report.personal += shows_personal
            self.report.parts["train"].characters[0] += len(first)
            self.report.parts["train"].characters[1] += len(second)
            self._count_pages([source])
            yield json_line(record)

    def _count_pages(self, sources: list[Source]) -> None:
        self.report.parts["train"].rows += len(sources)
        self.report.sources.update((source.site, source.licence) for source in sources)


def _outputs(
    output: PathLike | None, format: str, shares: dict[str, float] | None, rejected: bool
) -> dict[str, PathLike | None]:
    if rejected and format in ("moses", "fast-align", "documents"):
        raise TwinmineError(f"The {format} format has no place for reasons. List rejects as tsv.")
    if shares is None:
        return {"train": output}
    if format in _PAGE_FORMATS or rejected:
        raise TwinmineError("Only kept sentence pairs can be split.")
    if output is None or output == "-":
        raise TwinmineError("A split is several files. Give -o NAME.")
    return {part: name_of_part(output, part, format) for part in shares}


def _several(values: str | Sequence[str]) -> tuple[str, ...]:
    return (values,) if isinstance(values, str) else tuple(values)
