"""Language codes, from the many ways in which people write them.

A code is a plain string: ISO 639-1 where there is one, with no region. Chinese alone may carry a
script: `zh-Hans`, `zh-Hant`, or `zh` for either.
"""

import re
from collections.abc import Sequence
from functools import cache

from babel import Locale, localedata
from babel.core import get_global

from bitext.errors import TwinmineError

LanguagePair = tuple[str, str]

_TAG = re.compile(r"([a-z]{2,3})((?:[-_](?:[a-z]{2}|[a-z]{4}|\d{3}))*)(?:\.utf-?8)?")
_CHINESE_SCRIPTS = {
    **dict.fromkeys(("hans", "cn", "sg"), "zh-Hans"),
    **dict.fromkeys(("hant", "tw", "hk", "mo"), "zh-Hant"),
}
# CLDR keeps these apart or renames them, but sites and people use them for one language.
_SYNONYMS = {"nb": "no", "fil": "tl"}


@cache
def english_names() -> dict[str, str]:
    """Every known code, with its English name."""
    return dict(Locale("en").languages)


def language_of_tag(tag: str) -> str | None:
    """The code for a tag such as `fr`, `fra`, `fr-CA` or `zh_CN`; None if it is no such tag."""
    match = _TAG.fullmatch(tag.strip().lower())
    if not match:
        return None
    code = get_global("language_aliases").get(match[1], match[1]).partition("_")[0]
    if code not in english_names() or code in ("und", "mul", "zxx"):
        return None
    if code == "zh":
        subtags = re.split("[-_]", match[2])
        return next((_CHINESE_SCRIPTS[tag] for tag in subtags if tag in _CHINESE_SCRIPTS), code)
    return _SYNONYMS.get(code, code)


def _language_of_name(name: str) -> str | None:
    wanted = name.strip().casefold()
    for code, english in english_names().items():
        if english.casefold() == wanted:
            return language_of_tag(code)
    for code in english_names():
        if localedata.exists(code) and (Locale.parse(code).language_name or "").lower() == wanted:
            return language_of_tag(code)
    return None


def parse_language(text: str) -> str:
    """The code for a tag, an English name or a language's own name."""
    if code := language_of_tag(text) or _language_of_name(text):
        return code
    raise TwinmineError(f"Unknown language {text!r}. Give a code such as fr, or a name.")


def parse_languages(languages: str | Sequence[str]) -> tuple[str, ...]:
    """Two or more different codes, from `"en,fr"` or `["en", "fr"]`."""
    given = languages.split(",") if isinstance(languages, str) else languages
    codes = tuple(parse_language(text) for text in given if text.strip())
    repeated = any(compatible(a, b) for i, a in enumerate(codes) for b in codes[:i])
    if len(codes) < 2 or repeated:
        raise TwinmineError(
            f"Give different languages, at least two, such as en,fr. Got {','.join(given)!r}."
        )
    return codes


def parse_pair(languages: str | Sequence[str]) -> LanguagePair:
    codes = parse_languages(languages)
    if len(codes) != 2:
        raise TwinmineError(f"Give exactly two languages, such as en,fr. Got {','.join(codes)}.")
    return codes[0], codes[1]


def base(code: str) -> str:
    """The code without its script."""
    return code.partition("-")[0]


def compatible(one: str, other: str) -> bool:
    """Whether the codes can name the same text: `zh` suits both of its scripts."""
    return one == other or one == base(other) or other == base(one)


def find_compatible(code: str, among: Sequence[str]) -> str | None:
    return next((other for other in among if compatible(code, other)), None)


def language_name(code: str) -> str:
    return english_names().get(code.replace("-", "_"), code)
