import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from aligner import band
from aligner.documents import align_documents
from aligner.records import Passage, Settings, sentences_of
from bitext.errors import TwinmineError
from bitext.lexicon import Lexicon, Table
from bitext.workers import threads
from tests.aligner.made_up import LANGUAGES, WORDS, aligned, one_to_one, parallel, share_found


def test_teaching_itself_beats_lengths():
    first, second, gold = parallel(500)
    taught = share_found(gold, aligned(first, second))
    assert taught > 0.97
    assert 0.6 < share_found(gold, aligned(first, second, method="length")) < taught - 0.05


def test_large_beads():
    first, second, gold = parallel(400, shapes={(1, 1): 30, (1, 5): 1, (5, 1): 1, (2, 3): 1})
    large = [bead for bead in gold if len(bead[0]) + len(bead[1]) > 2]
    assert share_found(large, aligned(first, second)) > 0.85


def test_probabilities_mean_what_they_say():
    first, second, gold = parallel(600, seed=1)
    beads = aligned(first, second, method="length")
    right = np.array([bead[:2] in gold for bead in beads])
    stated = np.array([bead.probability for bead in beads])
    for group in (stated < 0.8, stated >= 0.8):
        assert right[group].mean() == pytest.approx(stated[group].mean(), abs=0.15)


def test_a_missing_chapter():
    first, second = one_to_one(900)
    gold = [((i,), (i,)) for i in range(300)] + [((i,), ()) for i in range(300, 550)]
    gold += [((i,), (i - 250,)) for i in range(550, 900)]
    assert share_found(gold, aligned(first, second[:300] + second[550:])) > 0.97


def test_twenty_lines_against_two_hundred():
    first, second = ([f"{s} {7 * n}" for n, s in enumerate(side)] for side in one_to_one(200))
    beads = aligned(first[90:110], second)
    assert [bead[:2] for bead in beads if bead.first] == [((i,), (90 + i,)) for i in range(20)]
    assert len(beads) == 200


def test_a_lexicon_helps_a_short_text_in_either_direction():
    numbers = np.arange(len(WORDS[0]))
    table = Table.from_entries(numbers, numbers, np.ones(len(numbers)), len(numbers))
    lexicon = Lexicon(LANGUAGES, WORDS, (table, table), (0.0 * numbers, 0.0 * numbers), ("list",))
    first, second, gold = parallel(25, shapes={(1, 1): 4, (1, 0): 1, (0, 1): 1})
    pairs = [bead for bead in gold if all(bead)]
    assert share_found(pairs, aligned(first, second)) < 0.8
    assert share_found(pairs, aligned(first, second, lexicon=lexicon)) > 0.9
    assert share_found(pairs, aligned(first, second, lexicon=lexicon.reversed())) > 0.9


def test_workers_and_shards_change_nothing(monkeypatch):
    pairs = [tuple([Passage(side)] for side in parallel(60, seed)[:2]) for seed in range(6)]
    whole = align_documents(pairs, Settings(LANGUAGES))
    monkeypatch.setattr(band, "_NODES_PER_SHARD", 500)
    alone = align_documents(pairs, Settings(LANGUAGES))
    with threads(2) as workers:
        assert align_documents(pairs, Settings(LANGUAGES), workers) == alone
    for one, other in zip(whole, alone, strict=True):
        assert [bead[:2] for bead in one.beads] == [bead[:2] for bead in other.beads]
        assert one.log_odds == pytest.approx(other.log_odds, abs=0.1)


_SENTENCES = st.lists(
    st.text("ab1 .?中\u200b\ud800", min_size=1, max_size=12), min_size=1, max_size=4
)
_DOCUMENTS = st.lists(st.builds(Passage, _SENTENCES, walled=st.booleans()), max_size=6)


@given(
    st.lists(st.tuples(_DOCUMENTS, _DOCUMENTS), max_size=3),
    st.sampled_from(["lexical", "cognates", "length"]),
)
def test_every_sentence_is_in_exactly_one_bead(pairs, method):
    results = align_documents(pairs, Settings(("en", "zh"), method))
    for pair, (beads, log_odds) in zip(pairs, results, strict=True):
        assert np.isfinite(log_odds)
        assert all(0 <= bead.probability <= 1 and (bead.first or bead.second) for bead in beads)
        for side, document in enumerate(pair):
            numbers = sorted(number for bead in beads for number in bead[side])
            assert numbers == list(range(len(sentences_of(document))))


@pytest.mark.parametrize("text", ["\u200b", "word " * 30_000])
def test_sentences_with_no_token_or_very_many(text):
    assert [bead[:2] for bead in aligned([text], [text])] == [((0,), (0,))]
    assert aligned([text], ["One.", "Two."])


def test_unknown_method():
    with pytest.raises(TwinmineError, match="lexical, cognates, length"):
        Settings(LANGUAGES, "magic")
