"""EDICT and EDICT2: `漢字;other [かな] /(n) gloss/gloss/(P)/`."""

import re
from functools import cache

from bitext.files import PathLike, read_lines
from bitext.formats.lexicons.glosses import glosses_of, parts_of, without_asides
from bitext.formats.lexicons.listing import Listing

ENTRY = re.compile(r"([^ /]+) (?:\[([^\]]*)\] )?/(.*/)?\s*")

_COMMON_WEIGHT = 4.0  # for the entries marked (P), so that they lead the way back from English
_LEADING_TAGS = re.compile(r"\(([a-z0-9,-]+)\) ")


@cache
def _parts(tags: str) -> int:
    """EDICT's tags refine the usual ones, as `v5r` and `adj-na` do; but its `pn` is a pronoun."""
    plain = [re.sub(r"^v[1-5kznrs].*|^v-.*", "v", tag).partition("-")[0] for tag in tags.split(",")]
    # `vs` marks a noun that can take する, and its glosses are nouns.
    if "n" in plain:
        plain = [tag for tag in plain if tag != "v"]
    return parts_of(" ".join("pron" if tag == "pn" else tag for tag in plain))


def read_edict(path: PathLike) -> Listing:
    listing = Listing(languages=("ja", "en"))
    for number, line in enumerate(read_lines(path), 1):
        if not line.strip() or line.lstrip().startswith(("？？？", "#")):
            continue
        entry = ENTRY.fullmatch(line)
        if not entry:
            listing.reject(number, "not `headword [reading] /gloss/`")
            continue
        spellings, readings, senses = entry.groups("")
        if readings and "(uk)" in senses:  # usually written in kana
            spellings += f";{readings}"
        glosses, parts = [], 0
        for sense in senses.split("/"):
            if tags := _LEADING_TAGS.match(sense):
                parts = _parts(tags[1]) or parts
            if sense and not sense.startswith("EntL"):
                glosses += glosses_of(sense, ";", parts, True)
        weight = _COMMON_WEIGHT if "/(P)/" in senses else 1.0
        listing.add_article(without_asides(spellings).split(";"), glosses, weight)
    return listing
