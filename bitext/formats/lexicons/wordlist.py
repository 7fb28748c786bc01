"""Lists of terms in two columns, with a count or weight after them if there is one."""

from typing import TextIO

from bitext.files import PathLike
from bitext.formats.columns import Columns, find_layout
from bitext.formats.delimited import SAMPLE_LINES, read_rows
from bitext.formats.lexicons.listing import Listing, parse_number, rows_of
from bitext.languages import LanguagePair
from bitext.lexicon import Lexicon
from bitext.phrases import join_unspaced

_WEIGHT_NAMES = {"count", "weight", "probability", "frequency", "score"}


def _weight(cells: list[str], column: int) -> float | None:
    return parse_number(cells[column].replace(",", ".")) if column < len(cells) else None


def read_word_list(
    path: PathLike, languages: LanguagePair, columns: Columns | None = None
) -> Listing:
    """A header that names the languages settles their columns; else `languages` is their order."""
    rows = [row for row in read_rows(path) if not row[1][0].startswith("# ")]
    if 2 * sum(len(cells) == 1 for _, cells in rows) > len(rows):  # divided by a space, as MUSE's
        rows = [(number, " ".join(cells).split()) for number, cells in rows]
        rows = [(number, cells if len(cells) == 2 else []) for number, cells in rows]
    sample = [cells for _, cells in rows[:SAMPLE_LINES]]
    layout = find_layout(sample, languages, columns, path)
    first, second = layout.texts
    last = max(layout.texts)
    header, body = sample[layout.skipped - 1] if layout.skipped else [], sample[layout.skipped :]
    named = [column for column, name in enumerate(header) if name.lower() in _WEIGHT_NAMES]
    weights = named[0] if named else last + 1
    numeric = 2 * sum(_weight(cells, weights) is not None for cells in body) > len(body)
    weighted = numeric and bool(named or not header)
    width = max(len(header), last + 1, sorted(map(len, body))[len(body) // 2] if body else 0)
    listing = Listing()
    for number, cells in rows[layout.skipped :]:
        weight = _weight(cells, weights) if weighted and any(cells[weights : weights + 1]) else 1.0
        if len(cells) <= last or not (cells[first] and cells[second]):
            listing.reject(number, "not a term and its translation")
        elif any(cells[width:]):
            listing.reject(number, f"{len(cells)} cells, where other rows have {width}")
        elif weight is None or weight < 0:
            listing.reject(number, f"{cells[weights]!r} is not a weight")
        else:
            listing.add(cells[first], cells[second], weight)
    return listing


def write_word_list(lexicon: Lexicon, file: TextIO) -> None:
    """A header, then each term of the first language with a translation and its probability."""
    table = lexicon.tables[0]
    given, generated = (list(map(join_unspaced, words)) for words in lexicon.words)
    file.write("\t".join((*lexicon.languages, "probability\n")))
    for word, places in rows_of(lexicon, 0):
        file.writelines(
            f"{given[word]}\t{generated[table.generated[i]]}\t{table.probabilities[i]:.6g}\n"
            for i in places
        )
