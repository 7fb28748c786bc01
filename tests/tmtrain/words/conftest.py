"""An invented language pair whose true links are known."""

import random

import pytest

from tmtrain.training import train_model

LANGUAGES = "en", "fr"


def invented_pairs(count, seed=0):
    """Adjectives follow their noun in the target, which also has a particle with no source."""
    spelling, dice = random.Random(1), random.Random(seed)

    def words(letters, number):
        return ["".join(spelling.choices(letters, k=7)) for _ in range(number)]

    nouns, adjectives, verbs = (
        list(zip(words("abcdefgh", number), words("lmnoprst", number), strict=True))
        for number in (60, 20, 20)
    )
    pairs, gold = [], []
    for _ in range(count):
        source, target, links = [], [], set()
        for _ in range(dice.randint(1, 3)):
            noun, adjective, verb = map(dice.choice, (nouns, adjectives, verbs))
            i, j = len(source), len(target)
            source += adjective[0], noun[0], verb[0]
            target += noun[1], adjective[1], verb[1]
            links |= {(i, j + 1), (i + 1, j), (i + 2, j + 2)}
            if dice.random() < 0.2:
                target.append("zu")
        pairs.append((" ".join(source), " ".join(target)))
        gold.append(links)
    return pairs, gold


@pytest.fixture(scope="session")
def invented():
    return invented_pairs(700)


@pytest.fixture(scope="session")
def joint(invented):
    return train_model(invented[0], LANGUAGES)
