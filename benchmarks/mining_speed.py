"""The cost of `mine`: beside warc2text, the first of Bitextor's stages, and as a site grows."""

import shutil
import zlib
from collections.abc import Iterator
from pathlib import Path

from benchmarks.harness import TWINMINE, Cost, Row, Setting, find_peer, measure
from benchmarks.testweb import CACHE, warc_of

SITE = "libreoffice-help"
# Bitextor's warc2text, splitter, docalign and hunalign together cost this many times the first.
WHOLE_CHAIN = 8.4


def run(setting: Setting) -> Iterator[Row]:
    warc = warc_of(setting, SITE)
    tenth, whole = (_part_of_site(setting, share) for share in (10, 1))
    _mine(setting, tenth, "warm")
    ours, theirs = _mine(setting, warc, "warc"), ""
    if program := find_peer("warc2text"):
        alone = measure([program, "-s", "-o", setting.scratch / "text", warc]).cpu_seconds
        theirs = f"warc2text alone {alone:.1f}, so Bitextor's chain {WHOLE_CHAIN * alone:.0f}"
    yield Row(f"CPU s, the WARC of {SITE} named, en-fr", f"{ours.cpu_seconds:.1f}", theirs)
    yield Row("The same: seconds; peak MB", f"{ours.seconds:.1f}; {ours.peak_megabytes:.0f}")
    small, large = _mine(setting, tenth, "tenth").seconds, _mine(setting, whole, "whole").seconds
    yield Row("Seconds, a tenth of opaque en-fr; all of it", f"{small:.1f}; {large:.1f}")


def _mine(setting: Setting, source: Path, name: str) -> Cost:
    store = setting.scratch / f"{name}.db"
    return measure([*TWINMINE, "mine", source, "--langs", "en,fr", "-o", store])


def _part_of_site(setting: Setting, one_in: int) -> Path:
    """A folder with some of the English and French pages, twins together."""
    folder = setting.scratch / f"one-in-{one_in}"
    folder.mkdir()
    gold = (CACHE / SITE / "gold" / "opaque" / "pages.tsv").read_text(encoding="utf-8")
    for path, language, key, *_ in (line.split("\t") for line in gold.splitlines()):
        if path and language in ("en", "fr") and zlib.crc32(key.encode()) % one_in == 0:
            shutil.copy(CACHE / SITE / "opaque" / path, folder)
    return folder
