"""Whether the licence that a page states is one that a user asked for."""

import re
from functools import lru_cache

_CREATIVE_COMMONS = re.compile(r".*creativecommons\.org/(?:licenses|publicdomain)/([^?#]*).*")
_ELEMENTS = {"sa", "nc", "nd"}


@lru_cache(1024)
def licence_matches(stated: str, wanted: str) -> bool:
    """`cc-by` suits every version of CC BY but not CC BY-NC; `cc` suits all of Creative Commons.

    `any` suits whatever is stated. Names and addresses are compared word by word.
    """
    words, asked = _words(stated), _words(wanted)
    if not words or asked == ["any"]:
        return bool(words)
    if words[0] == "cc" and asked != ["cc"] and _ELEMENTS & set(words) != _ELEMENTS & set(asked):
        return False
    return bool(asked) and any(words[i : i + len(asked)] == asked for i in range(len(words)))


def _words(licence: str) -> list[str]:
    name = _CREATIVE_COMMONS.sub(r"cc \1", licence.lower()).replace("cc0", "cc zero")
    return re.findall(r"[^\W\d_]+|\d+", re.sub(r"^https?://(www\.)?", "", name))
