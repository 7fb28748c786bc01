"""Which language a text is in."""

from functools import cache
from typing import Any, Literal

import pycld2
import regex

from bitext.languages import base, compatible, language_of_tag

Identifier = Literal["fast", "langdetect"]

_LONGEST_SAMPLE = 20_000
_SHORTEST_GUESS = 12  # bytes; below this no identifier beats chance by much
_REFUSED_BY_CLD2 = regex.compile(r"[\p{Cc}\p{Cs}\p{Noncharacter_Code_Point}]")
_KANA = regex.compile(r"[\p{Hiragana}\p{Katakana}]")
# No identifier separates the members of these groups, so what a site says of them is trusted.
_LOOKALIKES = ({"hr", "bs", "sr"}, {"id", "ms"}, {"no", "nn"})


@cache
def _code(tag: str) -> str:
    return language_of_tag(tag) or ""


@cache
def _cld2_tags() -> dict[str, str]:
    """CLD2's tag for each code that it can detect."""
    detected = set(pycld2.DETECTED_LANGUAGES)
    return {_code(tag): tag for name, tag in pycld2.LANGUAGES if name in detected and _code(tag)}


@cache
def _langid() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)


def can_identify(language: str) -> bool:
    return base(language) in _cld2_tags()


def language_shares(text: str) -> dict[str, float]:
    """The share of the text in each of its main languages, largest first. Empty if unsure."""
    sample = text[:_LONGEST_SAMPLE]
    if not sample.isprintable():
        sample = _REFUSED_BY_CLD2.sub(" ", sample)
    _, _, found = pycld2.detect(sample, isPlainText=True)
    shares: dict[str, float] = {}
    for _, tag, percent, _ in found:
        if tag == "ja" and not _KANA.search(sample):
            code = "zh"  # CLD2 takes some short Chinese for Japanese
        else:
            code = "zh-Hans" if tag == "zh" else _code(tag)
        if code:
            shares[code] = percent / 100
    return shares


def identify(text: str, identifier: Identifier = "fast") -> str:
    """The code of the text's main language; empty if the text is too short or odd to tell."""
    if identifier == "fast":
        return next(iter(language_shares(text)), "")
    import langdetect

    langdetect.DetectorFactory.seed = 0
    try:
        return _code(langdetect.detect(text[:_LONGEST_SAMPLE]))
    except langdetect.LangDetectException:
        return ""


def guess(text: str) -> tuple[str, float]:
    """A slower second opinion for short texts, with its probability."""
    if len(text.encode(errors="replace")) < _SHORTEST_GUESS:
        return "", 0.0
    tag, probability = _langid().classify(text[:_LONGEST_SAMPLE])
    return _code(tag), float(probability)


def could_be(found: str, wanted: str) -> bool:
    """Whether a text identified as `found` may well be in `wanted`."""
    return compatible(found, wanted) or any({found, wanted} <= group for group in _LOOKALIKES)
