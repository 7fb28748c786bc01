"""A store's status, and the explanation of a page, as text for a terminal."""

from collections.abc import Iterable, Iterator

from bitext.languages import language_name
from bitext.records import PagePair
from twinmine.api.status import Explanation, SiteStatus, Status

_MOST_RULES = 5
_MOST_PAIRS = 5
_MEASURES = {
    "length": "log length ratio, against the usual",
    "tags": "markup in common",
    "blocks": "block lengths agree (log-odds)",
    "cognates": "names, numbers and cognates in common",
    "markup": "images, ids and links in common",
    "copies": "whole blocks in common",
    "words": "words that the lexicon translates",
    "neighbours": "linked pages that are twins",
    "alignment": "text that aligns",
}


def describe_status(status: Status, most_sites: int | None = None) -> str:
    return _printable(_status_lines(status, most_sites))


def describe_explanation(explanation: Explanation) -> str:
    return _printable(_explanation_lines(explanation))


def _printable(lines: Iterable[str]) -> str:
    """Addresses and notes come from outside, and must not be able to steer the terminal."""
    return "\n".join("".join(c if c.isprintable() else "\ufffd" for c in line) for line in lines)


def _status_lines(status: Status, most_sites: int | None) -> Iterator[str]:
    languages = ""
    for step in status.steps:
        if step.languages != languages:
            languages = step.languages
            yield from ("", languages)
        yield f"{step.kept:>10,}  {step.name}"
        yield from (f"{-count:>20,}  {reason}" for reason, count in step.lost.items())
    if status.machine_translated:
        yield ""
        yield (
            f"{status.machine_translated:,} page pairs show signs of machine translation, "
            "and are left out of exports by default."
        )
    for site in status.sites[:most_sites]:
        yield from ("", *_site_lines(site))
    if hidden := len(status.sites) - len(status.sites[:most_sites]):
        yield from ("", f"`twinmine status` shows the other {hidden:,} sites.")
    if not status.sentence_pairs:
        yield from ("", f"No pairs: {_why_empty(status)}")


def _why_empty(status: Status) -> str:
    if len(status.steps) == 1 and status.steps[0].kept:
        return "the pages are not mined yet. Run `twinmine mine` again to finish."
    step = next(step for step in status.steps if not step.kept)
    reason = f" The commonest reason: {next(iter(step.lost))}." if step.lost else ""
    return f"nothing is left at the step '{step.name}'.{reason}"


def _site_lines(site: SiteStatus) -> Iterator[str]:
    queued = f", {site.queued:,} queued" if site.queued else ""
    yield (
        f"{site.name}: {site.pages:,} pages{queued}, {site.page_pairs:,} page pairs, "
        f"{site.sentence_pairs:,} sentence pairs"
    )
    if site.note:
        yield f"  {site.note}"
    for languages, rules in site.rules.items():
        for first, second, support in rules[:_MOST_RULES]:
            shown = f"{first or '(nothing)'} <-> {second or '(nothing)'}"
            yield f"  naming rule {languages}: {shown} ({support:,} pairs)"


def _explanation_lines(page: Explanation) -> Iterator[str]:
    yield f"{page.url} ({page.variant})" if page.variant else page.url
    if page.skipped:
        yield f"Not kept: {page.skipped}."
        return
    yield f"Language of most of its text: {language_name(page.language) or 'unknown'}."
    for languages, reason in page.unpaired.items():
        yield f"Not paired for {languages}: {reason}."
    if not page.pairs and not page.unpaired:
        yield "Its site is not mined yet."
    for pair in page.pairs[:_MOST_PAIRS]:
        yield from _pair_lines(pair, page.url)


def _pair_lines(pair: PagePair, url: str) -> Iterator[str]:
    other = pair.urls[1] if pair.urls[0] == url else pair.urls[0]
    verdict = f"Rejected ({pair.reason}):" if pair.reason else "Paired with"
    yield f"{verdict} {other} [{','.join(pair.languages)}], probability {pair.score:.3f}"
    yield f"    proposed by: {pair.evidence['proposed_by']}"
    if sign := pair.evidence.get("machine_translation"):
        yield f"    machine translation, left out of exports by default: {sign}"
    for name, meaning in _MEASURES.items():
        if name in pair.evidence:
            yield f"    {pair.evidence[name]:>8.2f}  {meaning}"
