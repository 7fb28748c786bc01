"""A few documents about a market town, and lexicons small enough to reason about."""

import json
from itertools import count

import pytest

from bitext.formats.documents import Document
from bitext.lexicon import Lexicon
from clir.analysis import Analysis
from clir.building import collection_in_memory
from tmtrain.lexicons.building import lexicon_of_pairs
from twinmine.api.indexing import index

FRENCH = {
    "bank": "La banque prête de l'argent aux fermiers.",
    "river": "Le pêcheur dort sur la rive du fleuve.",
    "potato": "La pomme de terre pousse dans le jardin.",
    "apple": "Une pomme tombe sur la terre du verger.",
    "mayor": "Le maire Kowalczyk inaugure une bibliothèque.",
    "price": "Le pont a coûté 2 160 000 euros.",
    "science": "La convection chauffe la serre.",
    "money": "La banque garde l'argent dans un coffre.",
}
PAIRS = {
    ("bank", "banque"): 6,
    ("bank", "rive"): 4,
    ("river", "fleuve"): 5,
    ("money", "argent"): 5,
    ("farmers", "fermiers"): 3,
    ("apple", "pomme"): 4,
    ("earth", "terre"): 4,
    ("earth apple", "pomme de terre"): 1,
    ("garden", "jardin"): 3,
    ("library", "bibliothèque"): 3,
    ("bridge", "pont"): 3,
}


def collection_of(texts, language="en", **settings):
    documents = (Document(str(number), text) for number, text in enumerate(texts))
    return collection_in_memory(documents, Analysis(language, **settings))


def lexicon_of(pairs, languages) -> Lexicon:
    return lexicon_of_pairs(pairs, languages, "test")


def ids(ranked):
    return [name for name, _ in ranked]


def write_documents(path, texts):
    lines = [json.dumps({"id": name, "text": text}) + "\n" for name, text in texts.items()]
    path.write_text("".join(lines))
    return path


@pytest.fixture
def indexed(tmp_path):
    """Index texts, given by id."""
    numbers = count()

    def build(texts, lang, **options):
        path = tmp_path / f"{next(numbers)}.idx"
        index(write_documents(path.with_suffix(".jsonl"), texts), path, lang=lang, **options)
        return path

    return build


@pytest.fixture(scope="session")
def french(tmp_path_factory):
    folder = tmp_path_factory.mktemp("french")
    index(write_documents(folder / "docs.jsonl", FRENCH), folder / "fr.idx", lang="fr")
    return folder / "fr.idx"


@pytest.fixture(scope="session")
def model(tmp_path_factory):
    path = tmp_path_factory.mktemp("model") / "en-fr.tm"
    lexicon_of(PAIRS, ("en", "fr")).save(path)
    return path
