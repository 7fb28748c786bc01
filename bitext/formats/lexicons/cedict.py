"""CC-CEDICT: `traditional simplified [pin1 yin1] /gloss/gloss/`."""

import re

from bitext.files import PathLike, read_lines
from bitext.formats.lexicons.glosses import VERB, glosses_of, without_asides
from bitext.formats.lexicons.listing import Listing

ENTRY = re.compile(r"(\S+) (\S+) \[+([^\]]*)\]+ /(.*)/\s*")

_has_han = re.compile(r"[\u3400-\u9fff\U00020000-\U0003ffff]").search
_is_plain = re.compile(r"(to )?([A-Za-z]+(?: (?!sb|sth)[A-Za-z]+){0,3})").fullmatch
_is_remark = re.compile(r"CL:|(?:also|Taiwan|colloquial) pr\.|classifier for|Kangxi radical").match
_PREAMBLE = re.compile(r"^\s*(?:lit\.|fig\.|abbr\. (?:for|of)|surname(?= [A-Z]))")


def _sense(text: str) -> list[tuple[str, int]]:
    if plain := _is_plain(text):
        return [(plain[2].removeprefix("surname "), VERB if plain[1] else 0)]
    if _is_remark(text):
        return []
    # What follows a comma describes: `Lyon, French city on the Rhône`.
    pieces = [piece.partition(", ")[0] for piece in without_asides(text).split(";")]
    kept = [_PREAMBLE.sub("", piece) for piece in pieces if not _has_han(piece)]
    return glosses_of(";".join(kept), ";", 0, True)


def read_cedict(path: PathLike, chinese: str = "zh") -> Listing:
    """Headwords in the script that `chinese` names; in both for plain `zh`."""
    listing = Listing(languages=(chinese, "en"))
    for number, line in enumerate(read_lines(path), 1):
        if entry := ENTRY.fullmatch(line):
            traditional, simplified, _, senses = entry.groups()
            if chinese == "zh-Hant":
                headwords = [traditional]
            elif chinese == "zh-Hans" or traditional == simplified:
                headwords = [simplified]
            else:
                headwords = [simplified, traditional]
            listing.add_article(headwords, [g for text in senses.split("/") for g in _sense(text)])
        elif line.strip() and not line.startswith("#"):
            listing.reject(number, "not `traditional simplified [pinyin] /gloss/`")
    return listing
