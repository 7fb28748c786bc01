"""How sites name languages, in addresses and in the labels of links. Names come from CLDR."""

import re
from collections.abc import Sequence
from functools import cache, lru_cache
from urllib.parse import parse_qsl, unquote, urlsplit

from anyascii import anyascii
from babel import Locale, localedata
from babel.core import get_global

from bitext.identify import can_identify
from bitext.languages import base, compatible, english_names, language_of_tag
from bitext.records import Link

_CUSTOMARY = {
    **dict.fromkeys(("gb", "cn", "chs", "sc", "简体", "简体中文", "简", "中文简体"), "zh-Hans"),
    **dict.fromkeys(("big5", "tw", "cht", "tc", "繁體", "繁體中文", "正體中文", "繁"), "zh-Hant"),
    **{"jp": "ja", "kr": "ko", "cz": "cs", "dk": "da", "gr": "el", "ua": "uk", "vn": "vi"},
}
_LANGUAGE_PARAMETERS = ("lang", "language", "lng", "langue", "hl", "locale", "l", "setlang", "ln")
_REGION = r"(?:[-_](?:han[st]|latn|cyrl))?(?:[-_](?:[a-z]{2}|419)(?![a-z0-9]))?"
_LONGEST_LABEL = 40
# Loading every locale would take a second. The languages asked for are always known in full.
_WIDELY_WRITTEN = frozenset(
    "ar cs da de el es fa fi fr he hi hu id it ja ko nl no pl pt ro ru sv th tr uk vi zh".split()
)


def _name_in(locale: str, language: str) -> str:
    return str(
        Locale(locale).languages.get(language, "") if localedata.exists(locale) else ""
    ).lower()


@cache
def _common_names() -> dict[str, str]:
    """The English names of languages, and the own names of those that the web is mostly in."""
    names = dict(_CUSTOMARY)
    for code, english in english_names().items():
        if len(code) == 2 and can_identify(code):
            own = _name_in(code, code) if code in _WIDELY_WRITTEN else ""
            names |= dict.fromkeys(
                filter(None, (english.lower(), own, anyascii(own).lower())), code
            )
    return names


@cache
def _names(languages: tuple[str, ...]) -> dict[str, str]:
    """The names of `languages` in English and in each other, and their customary short forms."""
    names = {}
    for language in languages:
        code = base(language)
        for locale in ("en", *map(base, languages)):
            if name := _name_in(locale, code):
                names[name] = names[anyascii(name).lower()] = code
        names |= {name: own for name, own in _CUSTOMARY.items() if base(own) == code}
    return names


@cache
def _all_names(languages: tuple[str, ...]) -> dict[str, str]:
    return _common_names() | _names(languages)


@lru_cache(maxsize=20_000)
def language_of_label(label: str, languages: tuple[str, ...] = ()) -> str:
    """The language that a link's label names ("Français", "FR", "English version"), or empty.

    The names of `languages` are also known in each other.
    """
    text = label.strip(" []()|/«»·-").lower()
    if not text or len(text) > _LONGEST_LABEL:
        return ""
    known = _all_names(languages)
    if text in known:
        return known[text]
    if code := _language_of_segment(text):
        return code
    words = re.split(r"[\s,.:()_-]+", text.removesuffix("版"))
    # An adjective may carry an ending: "Version française", "Deutsche Fassung".
    stems = (word[: len(word) - cut] for word in words for cut in (0, 1))
    named = {known[stem] for stem in stems if stem in known and len(stem.encode()) > 3}
    return named.pop() if len(named) == 1 and len(words) <= 4 else ""


def language_of_link(link: Link, languages: tuple[str, ...] = ()) -> str:
    """The language that a link claims for its target, by hreflang or else by its label."""
    return language_of_tag(link.hreflang) or language_of_label(link.label, languages)


@lru_cache(maxsize=20_000)
def _language_of_segment(segment: str) -> str:
    code = language_of_tag(segment) or ""
    return code if len(base(code)) == 2 and can_identify(code) else _common_names().get(segment, "")


def languages_in_url(url: str) -> list[str]:
    """The languages that an address seems to name, the most telling first.

    `ca`, `uk`, `it` and others may be countries or words: this is a hint and never proof.
    """
    try:
        parts = urlsplit(url.lower())
    except ValueError:
        return []
    *folders, name = unquote(parts.path).split("/")
    places = [value for key, value in parse_qsl(parts.query) if key in _LANGUAGE_PARAMETERS]
    stem, *endings = name.split(".")
    places += [*endings[:-1], *reversed(folders), stem]
    places += [ending for ending in endings[-1:] if len(endings) > 1]
    places += re.findall(r"[-_]([a-z]{2,3}(?:[-_][a-z]{2})?)$", stem) + stem.split("_")[-1:]
    places += [label.removeprefix("www-") for label in (parts.hostname or "").split(".")[:-2]]
    return list(dict.fromkeys(filter(None, map(_language_of_segment, places))))


def names_language(url: str, language: str) -> bool:
    return any(compatible(found, language) for found in languages_in_url(url))


@cache
def _marker_pattern(languages: tuple[str, ...], initials: bool) -> re.Pattern[str]:
    codes = set(map(base, languages))
    tags = codes | {
        alias
        for alias, code in get_global("language_aliases").items()
        if len(alias) <= 3 and (language_of_tag(code) or "") in codes
    }
    words = set(_names(languages))
    if initials:
        words |= {name[0].lower() for code in codes for name in (code, english_names()[code])}
    either = "|".join(map(re.escape, sorted(words, key=lambda word: (-len(word), word))))
    parameter = f"(?:(?:{'|'.join(_LANGUAGE_PARAMETERS)})=)?"
    marker = f"(?:(?:{'|'.join(sorted(tags))}){_REGION}|{either})"
    return re.compile(rf"(?<![^\W_]){parameter}{marker}(?![^\W_])")


def neutral_address(url: str, languages: Sequence[str], *, initials: bool = False) -> str:
    """What is left of an address without its markers of `languages`: twins leave the same.

    This is PTMiner's naming rule (Chen and Nie 2000). With `initials`, `_e` and `_f` go too.
    """
    address = unquote(url).lower().partition("://")[2]
    address = _marker_pattern(tuple(languages), initials).sub("", address)
    address = re.sub(r"^www\b|(?<![^\W_])(?:index|default)\W+(?:html?|php|aspx?)\b", "", address)
    return " ".join(re.findall(r"[^\W_]+", address))
