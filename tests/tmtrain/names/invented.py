"""Invented names, spelled in other scripts by rules that depend on the context."""

import random
import re

CYRILLIC = {"sh": "ш", "ce": "це", "ci": "ци", "x": "кс", "c": "к"}
CYRILLIC |= dict(zip("abdeilmnoprstuv", "абдеилмнопрстув", strict=True))
ROWS = {
    "k": "カキクケコ",
    "m": "マミムメモ",
    "n": "ナニヌネノ",
    "l": "ラリルレロ",
    "b": "バビブベボ",
}


def names(count, seed=0, onsets=("sh", "x", *"bcdlmnprstv")):
    choice = random.Random(seed).choice
    made = (
        "".join(choice(onsets) + choice("aeiou") for _ in range(choice((3, 4))))
        for _ in range(count)
    )
    return list(dict.fromkeys(made))


def cyrillic(name):
    return re.sub("|".join(CYRILLIC), lambda found: CYRILLIC[found[0]], name)


def katakana(name):
    return "".join(ROWS[a]["aiueo".index(b)] for a, b in zip(name[::2], name[1::2], strict=True))
