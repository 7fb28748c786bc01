"""E-mail addresses and phone numbers in text."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Literal, get_args

from bitext.corpus import CorpusPair
from bitext.errors import TwinmineError

Policy = Literal["keep", "mask", "drop"]

EMAIL, PHONE = "[EMAIL]", "[PHONE]"
PERSONAL = "e-mail address or phone number"

_UNSPACED = "\u0e00-\u0eff\u3040-\u9fff\uac00-\ud7af"
_LETTER = rf"[^\W{_UNSPACED}]"
_AT = r"(?:[@＠]| ?[\[(]at[\])] ?)"
_DOT = r"(?:\.| ?[\[(]dot[\])] ?)"
_EMAIL = re.compile(
    rf"{_LETTER}(?:{_LETTER}|[.%+'-]){{0,63}}{_AT}(?:(?:{_LETTER}|-){{1,63}}{_DOT}){{1,8}}"
    r"(?!png|jpe?g|svg|gif|webp)[a-zа-я]{2,24}",
    re.IGNORECASE,
)
_GAP = "[ \u00a0\u202f.\u2010-\u2013/-]"
_DIGIT_RUN = re.compile(rf"(?<![\d=/#$€£¥])[+＋(（]?\d(?:(?:{_GAP}|[()（）]){{0,3}}\d){{5,}}")
_GAPS = re.compile(rf"(?:{_GAP}|[()（）])+")
_PHONE_SHAPE = re.compile(
    r"[+＋][1-9].{7,}"  # international
    r"|0-?[1-9]\d{0,3}(-\d{1,8}){1,5}|00[1-9]\d*-.+|0[1-9]\d{8,9}"  # after a trunk or exit code
    r"|(1-)?[2-9]\d\d-\d{3}-\d{4}"  # North America
    r"|1[3-9]\d-?\d{4}-?\d{4}"  # Chinese mobiles
)
_OTHER_SHAPE = re.compile(r"\d\d?-\d\d?-(19|20)\d\d(-.*)?|[+＋]?\d+[.,]\d+")  # dates, decimals
_CUE = re.compile(
    r"(?:\bt[eé]l(?:[eé]\w*)?|phone|\bfax|\bmobile?|\bcall|hotline|\bтел\w*|电话|電話|手机|传真|전화|هاتف)"
    r"\W{0,3}(?:(?:us|at|on|no|number)\W{1,3}){0,2}$",
    re.IGNORECASE,
)
_may_hold_any = re.compile(r"[@＠]|at[\])]|\d[\d\W]{5}").search


def find_personal(text: str) -> Iterator[tuple[int, int, str]]:
    """The start, end and mask of each e-mail address and phone number, in order."""
    if not _may_hold_any(text):
        return
    done = 0
    for address in _EMAIL.finditer(text):
        yield from _phones(text, done, address.start())
        yield address.start(), address.end(), EMAIL
        done = address.end()
    yield from _phones(text, done, len(text))


def has_personal(texts: Iterable[str]) -> bool:
    joined = " | ".join(texts)
    return bool(_may_hold_any(joined)) and any(find_personal(joined))


def mask_personal(text: str) -> str:
    pieces: list[str] = []
    done = 0
    for start, end, mask in find_personal(text):
        pieces += text[done:start], mask
        done = end
    return "".join(pieces) + text[done:]


def check_policy(policy: str) -> None:
    if policy not in get_args(Policy):
        raise TwinmineError(f"For personal data choose keep, mask or drop, not {policy!r}.")


def without_personal(
    pairs: Iterable[CorpusPair], policy: Policy, losses: Counter[str]
) -> Iterator[CorpusPair]:
    """The pairs under the policy. Those that it drops are counted, with their copies."""
    for pair in pairs:
        if policy == "keep" or not has_personal((*pair.texts, *pair.extra)):
            yield pair
        elif policy == "mask":
            texts = mask_personal(pair.texts[0]), mask_personal(pair.texts[1])
            yield replace(pair, texts=texts, extra=tuple(map(mask_personal, pair.extra)))
        else:
            losses[PERSONAL] += pair.count


def _phones(text: str, start: int, end: int) -> Iterator[tuple[int, int, str]]:
    for run in _DIGIT_RUN.finditer(text, start, end):
        first = run.start() + (run[0][0] in "(（" and not re.search("[)）]", run[0]))
        digits = sum(map(str.isdecimal, run[0]))
        shape = _GAPS.sub("-", run[0]).strip("-")
        if digits > 30 or _OTHER_SHAPE.fullmatch(shape) or _OTHER_SHAPE.fullmatch(run[0]):
            continue
        announced = _CUE.search(text, max(first - 30, 0), first)
        if announced or (9 <= digits <= 15 and _PHONE_SHAPE.fullmatch(shape)):
            yield first, run.end(), PHONE
