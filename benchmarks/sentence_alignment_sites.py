"""Sentence alignment alone on the test sites: true page pairs in, and no cleaning after."""

import json
import os
import subprocess
import time
from collections.abc import Iterator
from pathlib import Path

from aligner.pages import align_pages
from benchmarks.harness import Row, Setting
from bitext.files import write_text
from bitext.formats.tsv import write_tsv
from miner.extract.page import extract

_CASES = [
    ("apache2-doc", "named", "fr"),
    ("debian-handbook", "named", "de"),
    ("libreoffice-help", "named", "fr"),
    ("libreoffice-help", "bare", "zh"),
]


def run(setting: Setting) -> Iterator[Row]:
    cache = Path(os.environ.get("TESTWEB_CACHE", Path.home() / ".cache/testweb"))
    for site, variant, language in _CASES:
        gold = (cache / site / "gold" / variant / f"en-{language}.pairs.tsv").read_text()
        pages = [
            extract(f"http://localhost/{path}", (cache / site / variant / path).read_bytes())
            for *paths, label in (line.split("\t") for line in gold.splitlines())
            if label != "no"
            for path in paths
        ]
        started = time.process_time()
        aligned = align_pages(list(zip(pages[::2], pages[1::2], strict=True)), ("en", language))
        seconds = time.process_time() - started
        output = setting.scratch / "pairs.tsv"
        with write_text(output) as file:
            write_tsv(
                (pair for page in aligned.pages for pair in page.pairs), file, aligned.languages
            )
        command = [setting.data / "testweb/testweb", "score-sentences", site, "--json", output]
        command += ["--variant", variant, "--langs", f"en,{language}"]
        scores = json.loads(subprocess.check_output(command))
        yield Row(
            f"{site} `{variant}` en-{language}: precision, recall, CPU s",
            f"{scores['precision']:.3f}, {scores['recall']:.3f}, {seconds:.1f}",
        )
