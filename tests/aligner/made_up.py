"""Parallel text in two made-up languages that share no word, with its true alignment."""

import random

from aligner.documents import align_documents
from aligner.records import Passage, Settings

LANGUAGES = "en", "ru"
_WEIGHTS = [1 / (rank + 3) for rank in range(500)]
_SHAPES = {(1, 1): 80, (1, 2): 6, (2, 1): 6, (1, 3): 2, (1, 0): 3, (0, 1): 3}


def _words(consonants, vowels):
    draw = random.Random(vowels)
    syllables = [consonant + vowel for consonant in consonants for vowel in vowels]
    stems = draw.sample([a + b for a in syllables for b in syllables], len(_WEIGHTS))
    return [stem + draw.choice(syllables) * draw.randrange(2) for stem in stems]


WORDS = _words("bdlmnr", "aeiou"), _words("гпстфх", "аеиоу")


def _sentences(numbers, side, count):
    size = len(numbers)
    parts = (numbers[k * size // count : (k + 1) * size // count] for k in range(count))
    return [" ".join(WORDS[side][n] for n in part).capitalize() + "." for part in parts]


def parallel(beads, seed=0, shapes=None):
    """Two lists of sentences, and their beads. `shapes` gives each shape's weight."""
    draw, shapes = random.Random(seed), shapes or _SHAPES
    sides, gold = ([], []), []
    for shape in draw.choices(list(shapes), list(shapes.values()), k=beads):
        numbers = draw.choices(range(len(_WEIGHTS)), _WEIGHTS, k=draw.randint(5, 12) * max(shape))
        gold.append(
            tuple(tuple(range(len(s), len(s) + n)) for s, n in zip(sides, shape, strict=True))
        )
        for k, side in enumerate(sides):
            side += _sentences(numbers, k, shape[k])
    return *sides, gold


def one_to_one(count, seed=0):
    return parallel(count, seed, {(1, 1): 1})[:2]


def aligned(first, second, **settings):
    documents = tuple([Passage(side)] if side else [] for side in (first, second))
    return align_documents([documents], Settings(LANGUAGES, **settings))[0].beads


def share_found(gold, beads):
    return len(set(gold) & {bead[:2] for bead in beads}) / len(gold)
