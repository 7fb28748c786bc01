import sys

import numpy as np
import pytest

from aligner.documents import align_documents
from aligner.records import Passage, Settings
from bitext.embeddings import load_encoder
from bitext.errors import TwinmineError
from tests.aligner.made_up import WORDS, aligned, parallel, share_found


def test_embeddings_are_one_more_piece_of_evidence():
    concepts = np.random.default_rng(0).normal(size=(len(WORDS[0]), 256))
    vectors = {word: concepts[n] for side in WORDS for n, word in enumerate(side)}

    def encoder(texts):
        bags = (set(text.lower().rstrip(".").split()) for text in texts)
        rows = np.array([sum(map(vectors.get, sorted(bag)), np.full(256, 1e-6)) for bag in bags])
        return (rows / np.linalg.norm(rows, axis=1, keepdims=True)).astype(np.float32)

    first, second, gold = parallel(25, shapes={(1, 1): 4, (1, 0): 1, (0, 1): 1})
    plain = share_found(gold, aligned(first, second))
    assert share_found(gold, aligned(first, second, encoder=encoder)) > plain + 0.1


def test_the_missing_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "sentence_transformers", None)
    with pytest.raises(TwinmineError, match=r"twinmine\[neural\]"):
        load_encoder()


@pytest.mark.extras
def test_a_real_model_tells_translations_that_share_no_word():
    encoder = load_encoder("sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2")
    english = ["The soup is too salty.", "My dog sleeps all day.", "The train leaves soon."]
    chinese = ["这汤太咸了。", "我的狗整天睡觉。", "火车马上就要开了。"]
    settings = Settings(("en", "zh"), encoder=encoder)
    pairs = [([Passage(english)], [Passage(side)]) for side in (chinese, chinese[1:] + chinese[:1])]
    right, shifted = align_documents(pairs, settings)
    assert [bead[:2] for bead in right.beads] == [((n,), (n,)) for n in range(3)]
    assert right.log_odds > shifted.log_odds + 5
