"""CC-CEDICT: `traditional simplified [pin1 yin1] /gloss/gloss/`."""

import re

from bitext.files import PathLike, read_lines
from bitext.formats.lexicons.glosses import VERB, glosses_of, without_asides
from bitext.formats.lexicons.listing import Listing

ENTRY = re.compile(r"(\S+) (\S+) \[+([^\]]*)\]+ /(.*)/\s*")

_has_han = re.compile(r"[\u3400-\u9fff\U00020000-\U0003ffff]").search
_is_plain = re.compile(r"[A-Za-z]+(?: (?!sb|sth)[A-Za-z-]+){0,5}").fullmatch
_REMARKS = ("CL:", "also pr.", "Taiwan pr.", "colloquial pr.", "classifier for", "Kangxi radical")
_PREAMBLE = re.compile(r"^(?:lit\.|fig\.|abbr\. (?:for|of)|surname(?= [A-Z]))\s*")


def _glosses(senses: str) -> list[tuple[str, int]]:
    glosses = []
    for sense in without_asides(senses).replace(";", "/").split("/"):
        # What follows a comma describes: `Lyon, French city on the Rhône`.
        text = sense.partition(", ")[0].strip()
        if text.startswith(_REMARKS):
            continue
        if text.startswith(("lit.", "fig.", "abbr.", "surname")):
            text = _PREAMBLE.sub("", text)
        if _is_plain(text):
            glosses.append((text[3:], VERB) if text.startswith("to ") else (text, 0))
        elif text and not _has_han(text):  # else it refers to another entry
            glosses += glosses_of(text, ";", 0, True)
    return glosses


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
            listing.add_article(headwords, _glosses(senses))
        elif line.strip() and not line.startswith("#"):
            listing.reject(number, "not `traditional simplified [pinyin] /gloss/`")
    return listing
