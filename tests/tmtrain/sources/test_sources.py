import random

import pytest

from bitext.phrases import written
from tests.tmtrain.names.invented import cyrillic, names
from tmtrain.lexicons.building import lexicon_of_pairs
from tmtrain.sources.anchors import Anchor, pair_anchors
from tmtrain.sources.brackets import mine_brackets
from tmtrain.sources.comparable import Comparable
from tmtrain.sources.contexts import similar_contexts
from tmtrain.sources.enrichment import enrich


def test_anchors_pair_texts_that_share_their_pages():
    links = {
        "museum": (["Palace Museum"] * 3 + ["here"], ["1. 故宫博物院 »"] * 3 + ["这里"]),
        "map": (["here", "Map", "Map"], ["这里", "地图", "地图"]),
        "tied": (["Red", "Green"], ["红", "绿"]),
        "copied": (["Linux"], ["Linux"]),
        "one-sided": (["Alone"], []),
    }
    anchors = [
        Anchor(side, text, target)
        for target, sides in links.items()
        for side, texts in enumerate(sides)
        for text in texts
    ]
    found = {(first, written(second)) for first, second in pair_anchors(anchors)}
    assert found == {("palace museum", "故宫博物院"), ("map", "地图"), ("here", "这里")}


def glossed(texts, languages):
    return {(written(term), gloss) for term, gloss in mine_brackets(texts, languages)}


def test_the_left_edge_comes_from_the_counts():
    texts = [
        "这就产生了潜在语义索引 (Latent Semantic Indexing) 这种方法。",
        "我们使用潜在语义索引（Latent Semantic Indexing, LSI）来检索。",
        "许多系统依靠潜在语义索引 (Latent Semantic Indexing)。",
        "他读过《小王子》(The Little Prince)。",
        "会议在北京（中国）举行，见图 (a) 和文件 (main.py)。",
    ]
    assert glossed(texts, ("zh", "en")) == {
        ("潜在语义索引", "latent semantic indexing"),
        ("小王子", "the little prince"),
    }
    assert glossed(["他们因为 FOMO（害怕错过）而涌入市场。"], ("en", "zh")) == set()


def test_glosses_in_spaced_text_and_in_the_same_script():
    russian = ["Вчера с нами говорил Мартин Скорсезе (Martin Scorsese) о кино."]
    assert glossed(russian, ("ru", "en")) == {("мартин скорсезе", "martin scorsese")}
    french = [
        "On parle de «réseau de voisinage» (neighbourhood watch network) dans ce cas.",
        "Il est venu avec sa famille (sans les enfants de sa sœur) hier.",
    ]
    assert glossed(french, ("fr", "en")) == {("réseau de voisinage", "neighbourhood watch network")}
    assert glossed([], ("fr", "en")) == set()


WORDS = names(240)
# Spelled backwards, so that likeness of spelling gives nothing away.
FOREIGN = {word: cyrillic(word[::-1]) + "к" for word in WORDS}
HIDDEN = WORDS[:30]
SEED = lexicon_of_pairs({(word, FOREIGN[word]): 1 for word in WORDS[30:]}, ("en", "ko"), "seed")


def sentences(count, seed):
    """Each word keeps its own company, whatever the seed."""
    company = {word: random.Random(word).sample(WORDS, 10) for word in WORDS}
    chance = random.Random(seed)
    return [[word, *chance.sample(company[word], 6)] for word in chance.choices(WORDS, k=count)]


def comparable(first, second):
    texts = [" ".join(row) for row in first], [" ".join(map(FOREIGN.get, row)) for row in second]
    return Comparable.of(texts, SEED)


@pytest.mark.parametrize(
    ("method", "first", "second"),
    [
        (similar_contexts, sentences(2_000, 1), sentences(2_000, 2)),
        (enrich, sentences(400, 1) + sentences(200, 2), sentences(200, 3) + sentences(400, 1)),
    ],
)
def test_hidden_words_are_found_in_comparable_text(method, first, second):
    found = method(comparable(first, second))
    right = {word for word, other in found if FOREIGN[word] == other}
    assert len(right & set(HIDDEN)) >= 24 and len(right) >= 0.95 * len(found)


@pytest.mark.parametrize("method", [similar_contexts, enrich])
@pytest.mark.parametrize("rows", [[[HIDDEN[0]]], [HIDDEN[:n] for n in range(1, 20)]])
def test_text_that_the_seed_knows_nothing_of_gives_nothing(method, rows):
    assert method(comparable(rows, rows)) == {}
