"""Spoiling half of a clean corpus. It works on raw text, and shares no code with the cleaner."""

import random
import re
from collections.abc import Sequence

KINDS = ("shifted", "cut short", "copied", "wrong language", "wrong number", "clause added")

Pair = tuple[str, str]

_STOP = re.compile(r"[.!?。！？]?[\"”“»]?$")
_CLAUSE_END = re.compile(r"[,;，；。]\s*")


def spoil(pairs: Sequence[Pair], foreign: Sequence[str], seed: int = 0) -> list[tuple[Pair, str]]:
    """Each pair with the kind of its fault, or with "". The kinds are equally common."""
    chance = random.Random(seed)
    result = [(pair, "") for pair in pairs]
    untouched = chance.sample(range(len(pairs)), len(pairs))
    for kind in sorted(KINDS, key=lambda kind: kind != "wrong number"):  # few pairs have a number
        needed, rest = len(pairs) // 2 // len(KINDS), []
        for number in untouched:
            side = int(chance.random() < 0.75)
            text = needed and _spoiled(kind, pairs, number, side, foreign, chance)
            if text and text != pairs[number][side]:
                texts = (pairs[number][0], text) if side else (text, pairs[number][1])
                result[number], needed = (texts, kind), needed - 1
            else:
                rest.append(number)
        untouched = chance.sample(rest, len(rest))
    return result


def _spoiled(
    kind: str,
    pairs: Sequence[Pair],
    number: int,
    side: int,
    foreign: Sequence[str],
    chance: random.Random,
) -> str:
    text = pairs[number][side]
    stop = _STOP.search(text)[0]
    body = text.removesuffix(stop)
    spaced = not re.search("[\u3040-\u9fff\u0e00-\u0e7f]", text)
    if kind == "shifted":
        return pairs[(number + 1) % len(pairs)][side]
    if kind == "copied":
        return pairs[number][1 - side]
    if kind == "wrong language":
        return chance.choice(foreign)
    if kind == "wrong number":
        digits = [found.start() for found in re.finditer("[0-9]", text)]
        if not digits:
            return ""
        place = chance.choice(digits)
        return (
            text[:place] + chance.choice("123456789".replace(text[place], "")) + text[place + 1 :]
        )
    if kind == "cut short":  # half of these keep their full stop, which hides the cut
        units = body.split() if spaced else list(body)
        kept = units[: round(len(units) * chance.uniform(0.3, 0.7))]
        ending = chance.choice([stop, ""])
        return (" " * spaced).join(kept) + ending if len(units) >= 6 else ""
    clause = chance.choice(_CLAUSE_END.split(_STOP.sub("", chance.choice(pairs)[side])))
    if len(clause.split() if spaced else clause) < (5 if spaced else 8):
        return ""
    return f"{body}{', ' if spaced else '，'}{clause}{stop}"
