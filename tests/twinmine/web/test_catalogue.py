"""The catalogue must count what export writes, and its sample must be fair."""

import tempfile
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binomtest

from bitext.store.browsing import latest_verdicts, pairs_numbered
from bitext.store.corpus import Selection, read_corpus
from bitext.store.database import open_store
from bitext.store.reviews import set_review
from tests.twinmine.web.stores import FRENCH, add, id_of
from twinmine.web.catalogue import Catalogue, Precision

SCORES = st.sampled_from([0.0, 0.2, 0.5, 0.7, 1.0])
ROWS = st.lists(
    st.tuples(st.sampled_from(["a", "A!", "b", "c", "d"]), st.sampled_from(["x", "y"]), SCORES),
    min_size=1,
    max_size=8,
)


def corpus_of(store, threshold=0.5):
    return Catalogue.read(store, "en,fr").reviewed(latest_verdicts(store), threshold)


@given(ROWS, ROWS, st.booleans(), SCORES, st.lists(st.sampled_from(["accept", "reject"])))
def test_size_is_that_of_the_export(first, second, machine_made, threshold, verdicts):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "corpus.db")
        add(path, "one.test", ("en", "fr"), first)
        sign = {"machine_translation": "weglot"} if machine_made else {}
        add(path, "two.test", ("en", "fr"), second, evidence=sign)
        with open_store(path, "write") as store:
            offered = pairs_numbered(store, corpus_of(store).doubtful(20))
            for pair, verdict in zip(offered, verdicts, strict=False):
                set_review(store, pair.id, verdict)
            exported = list(read_corpus(store, ("en", "fr"), Selection(threshold)))
            corpus = corpus_of(store, threshold)
    assert corpus.size == len(exported) == sum(found.kept for found in corpus.histogram())


def test_the_most_doubtful_come_first_and_decided_ones_leave(store):
    with open_store(store, "write") as opened:

        def queue(threshold, limit):
            numbers = corpus_of(opened, threshold).doubtful(limit)
            return [pair.score for pair in pairs_numbered(opened, numbers)]

        assert queue(0.5, 10) == [0.52, 0.47, 0.8, 0.1, 0.95, 0.99]
        assert queue(0.9, 2) == [0.95, 0.99]
        set_review(opened, id_of(FRENCH[3]), "reject")
        assert queue(0.5, 2) == [0.47, 0.8]


def test_precision_counts_only_the_sample_in_its_order(store):
    with open_store(store, "write") as opened:
        sample = pairs_numbered(opened, corpus_of(opened).sample(10))
        assert sorted(pair.score for pair in sample) == [0.52, 0.8, 0.95, 0.99]
        set_review(opened, id_of(FRENCH[4]), "accept")  # below the threshold
        set_review(opened, sample[1].id, "edit", {"en": "One.", "fr": "Un."})
        assert corpus_of(opened).precision() == Precision(0, 0, 1)
        set_review(opened, sample[0].id, "accept")
        assert corpus_of(opened).precision() == Precision(1, 2, 0)


@pytest.mark.parametrize(("right", "judged"), [(0, 1), (1, 1), (45, 50), (400, 400)])
def test_the_interval_is_wilsons(right, judged):
    expected = binomtest(right, judged).proportion_ci(method="wilson")
    assert Precision(right, judged, 0).interval == pytest.approx(tuple(expected), abs=1e-6)
