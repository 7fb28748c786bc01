"""Sentence alignment with the neural extra. LaBSE takes some five CPU minutes over these sets."""

import sys
from collections.abc import Iterator
from importlib.util import find_spec

from benchmarks.harness import Row, Setting
from benchmarks.sentence_alignment import GoldSet

_PUBLISHED = {"Text+Berg test": "Bertalign 0.936, Vecalign 0.902 (published)", "MAC dev": ""}


def run(setting: Setting) -> Iterator[Row]:
    if find_spec("sentence_transformers") is None:
        print("The neural extra is not installed, so it is left out.", file=sys.stderr)
        return
    for name, peer in _PUBLISHED.items():
        gold = GoldSet(setting, name)
        score = gold.strict_f1(gold.align("--neural"))
        yield Row(f"{name}: strict F1 with LaBSE", f"{score:.3f}", peer)
