"""A data card in Markdown, with the front matter that Hugging Face reads."""

import json
import os
import re
from collections.abc import Iterable, Mapping, Sequence
from importlib.metadata import version
from pathlib import Path

from bitext.files import PathLike
from bitext.formats.delimited import as_cell
from bitext.languages import LanguagePair, base, language_name
from bitext.store.sites import KEPT
from twinmine.exporting.report import ExportReport

_SPLIT_NAMES = {"dev": "validation"}
_ACTIVE_IN_MARKDOWN = re.compile(r"([\\`*_\[\]<>|&!#~])")


def data_card(
    report: ExportReport,
    languages: LanguagePair,
    settings: Mapping[str, str],
    funnel: Mapping[str, Mapping[str, int]],
    path: PathLike,
) -> str:
    """`funnel` holds the outcomes of each stage of mining, and `path` is where the card goes."""
    names = [language_name(language) for language in languages]
    files = {
        name: [os.path.relpath(file, Path(path).absolute().parent) for file in part.files]
        for name, part in report.parts.items()
    }
    front = ["---", f"language: {json.dumps([*dict.fromkeys(map(base, languages))])}"]
    front += ["task_categories: [translation]", "license: other"]
    if settings["format"] in ("parquet", "jsonl", "documents") and all(files.values()):
        front += ["configs:", "- config_name: default", "  data_files:"]
        front += [
            f"  - {json.dumps({'split': _SPLIT_NAMES.get(name, name), 'path': own[0]})}"
            for name, own in files.items()
            if report.parts[name].rows
        ]
    sizes = [
        (name, ", ".join(files[name]), part.rows, *part.characters)
        for name, part in report.parts.items()
    ]
    sources = [
        (site, licence or "not stated", n) for (site, licence), n in report.sources.most_common()
    ]
    mining = [
        (stage, outcome, count)
        for stage, outcomes in funnel.items()
        for outcome, count in sorted(outcomes.items(), key=lambda item: item[0] != KEPT)
    ]
    return "\n\n".join(
        [
            "\n".join([*front, "---"]),
            f"# {names[0]} and {names[1]} parallel text",
            f"Mined, aligned and filtered automatically by twinmine {version('twinmine')}.",
            "## Size",
            _table(["Part", "Files", "Pairs", *(f"{name} characters" for name in names)], sizes),
            "## Sources",
            "The texts belong to their sites. Where no licence is stated, none is granted.",
            _table(["Site", "Licence", "Pairs"], sources),
            f"Pairs that show an e-mail address or a phone number: {report.personal:,}. "
            "Names and other personal data are not looked for.",
            "## Settings",
            _table(["Setting", "Value"], settings.items()),
            "## Losses",
            "In this export:",
            _table(["Reason", "Pairs"], (+report.losses).most_common()),
            "In mining:",
            _table(["Stage", "Outcome", "Count"], mining) + "\n",
        ]
    )


def _table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    def cell(value: object) -> str:
        if isinstance(value, int):
            return f"{value:,}"
        return _ACTIVE_IN_MARKDOWN.sub(r"\\\1", as_cell(str(value)))

    lines = [header, ["---"] * len(header), *([cell(value) for value in row] for row in rows)]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)
