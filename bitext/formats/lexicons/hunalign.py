"""hunalign's dictionaries: `target @ source`."""

from typing import TextIO

from bitext.files import PathLike, read_lines
from bitext.formats.lexicons.listing import Listing, rows_of
from bitext.lexicon import Lexicon

SEPARATOR = " @ "

_FLOOR = 0.1  # the format has no weights, so unlikely translations would count in full


def read_hunalign(path: PathLike) -> Listing:
    listing = Listing()
    for number, line in enumerate(read_lines(path), 1):
        terms = line.split(SEPARATOR)
        if len(terms) == 2 and all(map(str.strip, terms)):
            listing.add(terms[0], terms[1])
        elif line.strip():
            listing.reject(number, "not `target @ source`")
    return listing


def write_hunalign(lexicon: Lexicon, file: TextIO) -> None:
    """The lexicon's first language is hunalign's source."""
    table = lexicon.tables[0]
    for word, places in rows_of(lexicon, 0):
        for place in places:
            terms = lexicon.words[1][table.generated[place]], lexicon.words[0][word]
            likely = place == places.start or table.probabilities[place] >= _FLOOR
            if likely and "@" not in "".join(terms):
                file.write(f"{SEPARATOR.join(terms)}\n")
