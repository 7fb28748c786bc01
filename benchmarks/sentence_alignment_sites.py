"""Sentence alignment alone on the test sites: true page pairs in, and no cleaning after."""

import time
from collections.abc import Iterator

from aligner.pages import align_pages
from benchmarks.harness import Row, Setting
from benchmarks.testweb import CACHE, score_file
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
    for site, variant, language in _CASES:
        gold = (CACHE / site / "gold" / variant / f"en-{language}.pairs.tsv").read_text()
        pages = [
            extract(f"http://localhost/{path}", (CACHE / site / variant / path).read_bytes())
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
        scores = score_file(setting, site, variant, output, f"en,{language}", "sentences")
        yield Row(
            f"{site} `{variant}` en-{language}: precision, recall, CPU s",
            f"{scores['precision']:.3f}, {scores['recall']:.3f}, {seconds:.1f}",
        )
