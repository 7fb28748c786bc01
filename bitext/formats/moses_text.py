"""Two line-parallel files, as Moses and most translation toolkits keep a corpus."""

from collections.abc import Iterable, Iterator
from itertools import zip_longest
from pathlib import Path
from typing import TextIO

from bitext.errors import TwinmineError
from bitext.files import PathLike, read_lines, suffix_of
from bitext.formats.delimited import as_cell
from bitext.languages import LanguagePair, compatible, language_of_tag
from bitext.progress import log
from bitext.records import SentencePair


def read_parallel(
    first: PathLike, second: PathLike, languages: LanguagePair
) -> Iterator[SentencePair]:
    """A pair for each line. Files whose endings name the languages may come in either order."""
    endings = [language_of_tag(suffix_of(path)[1:]) or "" for path in (second, first)]
    if all(map(compatible, endings, languages)):
        log.info("Reading %s as %s and %s as %s.", second, languages[0], first, languages[1])
        first, second = second, first
    lines = zip_longest(read_lines(first), read_lines(second))
    for shared, (one, other) in enumerate(lines):
        if one is not None and other is not None:
            yield SentencePair((one.strip(), other.strip()))
            continue
        counts, filled = [shared, shared], bool((one or other or "").strip())
        counts[one is None] += 1
        for rest in lines:
            counts[one is None] += 1
            filled = filled or bool(rest[one is None].strip())
        if filled:  # blank lines at the end of one file shift nothing
            raise TwinmineError(
                f"{first} has {counts[0]:,} lines and {second} has {counts[1]:,}. Line-parallel "
                "files need the same number; `twinmine align` aligns files that differ."
            )


def parallel_names(output: PathLike, languages: LanguagePair) -> tuple[str, str]:
    """`corpus.en` and `corpus.fr` for `corpus`; `corpus.en.gz` and so on for `corpus.gz`."""
    packed = Path(output).suffix if Path(output).suffix.lower() == ".gz" else ""
    stem = str(output).removesuffix(packed)
    return f"{stem}.{languages[0]}{packed}", f"{stem}.{languages[1]}{packed}"


def write_parallel(pairs: Iterable[SentencePair], first: TextIO, second: TextIO) -> None:
    for pair in pairs:
        first.write(as_cell(pair.texts[0]) + "\n")
        second.write(as_cell(pair.texts[1]) + "\n")
