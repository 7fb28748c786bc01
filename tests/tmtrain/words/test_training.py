import math
import tracemalloc
from collections import defaultdict
from dataclasses import replace
from itertools import chain, repeat

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bitext.arrayfile import load_sections, save_sections
from bitext.errors import TwinmineError
from bitext.formats.pharaoh import GoldLinks
from bitext.workers import SERIAL, threads
from tests.tmtrain.words.conftest import LANGUAGES, invented_pairs
from tmtrain.training import link_pairs, train_lexicon, train_model
from tmtrain.words import corpus as corpus_module
from tmtrain.words import spool, table
from tmtrain.words.accuracy import Accuracy
from tmtrain.words.corpus import Corpus
from tmtrain.words.model import WordModel
from tmtrain.words.rounds import SCHEDULES, Recipe, run_rounds

sentences = st.lists(st.sampled_from("abcdef"), min_size=1, max_size=5).map(" ".join)


def plain_ibm1(pairs, rounds):
    """t[given, generated], with None for the null word, and each round's log-likelihood."""
    size = len({word for _, generated in pairs for word in generated.split()})
    t, likelihoods = defaultdict(lambda: 1 / size), []
    for _ in range(rounds):
        counts, totals, likelihood = defaultdict(float), defaultdict(float), 0.0
        for given_text, generated in pairs:
            candidates = [None, *given_text.split()]
            for word in generated.split():
                mass = sum(t[other, word] for other in candidates)
                likelihood += math.log(mass / len(candidates))
                for other in candidates:
                    counts[other, word] += t[other, word] / mass
                    totals[other] += t[other, word] / mass
        t = {key: count / totals[key[0]] for key, count in counts.items()}
        likelihoods.append(likelihood)
    return t, likelihoods


@given(st.lists(st.tuples(sentences, sentences), min_size=1, max_size=6))
def test_ibm1_agrees_with_a_plain_implementation(pairs):
    lexicon = train_lexicon(pairs, LANGUAGES, model="ibm1", iterations=3)
    rounds = []
    run_rounds(Corpus(pairs), Recipe("ibm1", 3), SERIAL, rounds.append)
    for side, own in enumerate((pairs, [pair[::-1] for pair in pairs])):
        t, likelihoods = plain_ibm1(own, 3)
        assert [r.log_likelihoods[side] for r in rounds] == pytest.approx(likelihoods, abs=1e-4)
        for (word, other), expected in t.items():
            column = lexicon.numbers[1 - side][other]
            if word is None:
                assert lexicon.null[1 - side][column] == pytest.approx(expected, rel=1e-4)
            elif expected > 0.003:
                found = {x.word: x.probability for x in lexicon.translations(word, LANGUAGES[side])}
                assert found[other] == pytest.approx(expected, rel=1e-4)


@pytest.mark.parametrize("model", ["ibm1", "ibm2", "hmm"])
def test_likelihood_rises(model, invented):
    rounds = []
    run_rounds(Corpus(invented[0]), Recipe(model), SERIAL, rounds.append)
    gains = np.diff([r.log_likelihoods for r in rounds if r.stage == model], axis=0)
    # The M-steps of the tension and the jumps are not exact.
    assert gains[0].min() > 10 and gains.min() > (0 if model == "ibm1" else -0.5)


@pytest.mark.parametrize("name", SCHEDULES)
def test_each_model_is_right_repeatable_and_saved_whole(name, invented, tmp_path):
    pairs, gold = invented
    model = train_model(pairs, LANGUAGES, model=name)
    model.save(tmp_path / "one.tm")
    with threads(3) as workers:
        train_model(pairs, LANGUAGES, model=name, workers=workers).save(tmp_path / "three.tm")
        reloaded = list(WordModel.load(tmp_path / "three.tm").link(pairs, workers=workers))
    assert (tmp_path / "one.tm").read_bytes() == (tmp_path / "three.tm").read_bytes()
    assert reloaded == list(model.link(pairs))
    accuracy = Accuracy()
    for pair, links in zip(reloaded, gold, strict=True):
        accuracy.add(pair.links, GoldLinks(links, links))
    assert accuracy.error_rate < 0.08


@pytest.mark.parametrize("name", SCHEDULES)
def test_odd_pairs_give_a_finite_model_and_a_line_each(name):
    odd = [("a b", "x y"), ("", "x"), ("a", "x " * 90), ("b " * 150, "y"), ("unseen", "")]
    model = train_model(odd, LANGUAGES, model=name)
    linked = list(model.link([*odd, ("new a", "neuf x"), ("a " * 2_001, "x")]))
    assert [bool(linked[n].links) for n in (1, 4, 6)] == [False] * 3
    assert all(0 <= number <= 1 for pair in linked for number in (pair.score, *pair.confidences))
    assert all(np.isfinite(own.probabilities).all() for own in model.lexicon.tables)
    assert model.lexicon.words == (["b", "a"], ["x", "y"])


@settings(max_examples=25)
@given(st.lists(st.tuples(st.text(max_size=12), st.text(max_size=12)), max_size=4))
def test_any_text_is_linked_within_its_tokens(pairs):
    linked = list(link_pairs(pairs, LANGUAGES, method="grow-diag-final"))
    assert len(linked) == len(pairs)
    for (source, target), links, confidences, score in linked:
        assert all(i < len(source) and j < len(target) for i, j in links)
        assert all(0 <= number <= 1 for number in (score, *confidences))


def test_a_pair_of_1500_tokens_is_linked(joint, invented):
    source, target = (" ".join(side) for side in zip(*invented[0][:250], strict=True))
    [linked] = joint.link([(source, target)])
    assert len(linked.tokens[0]) > 1_400
    assert len(linked.links) > 0.9 * len(linked.tokens[0])


def test_unseen_words_are_linked_by_prefix_and_by_spelling(joint, invented):
    source, target = (text.split()[:3] for text in invented[0][0])
    new = f"{source[0]}ing {source[1]}s", f"{target[1]}ant {target[0]}es"
    by_prefix, by_spelling = joint.link([new, ("Kyiv Wellington", "Веллингтон Киев")])
    assert by_prefix.links == [(0, 0), (1, 1)]
    assert (1, 0) in by_spelling.links
    assert by_spelling.tokens[0] == ["Kyiv", "Wellington"]


def test_scores_tell_whole_from_partial_and_wrong_translations(joint):
    first, second = [pair for pair in invented_pairs(30, seed=5)[0] if len(pair[1].split()) == 6][
        :2
    ]
    pairs = [first, (f"{first[0]} {second[0]}", first[1]), (second[0], first[1])]
    whole, partial, wrong = (pair.score for pair in joint.link(pairs))
    assert whole > 0.9 and max(partial, wrong) < 0.55


def test_sides_may_come_in_the_other_order(joint, invented):
    pairs = invented[0][:20]
    swapped = joint.link([pair[::-1] for pair in pairs], languages=LANGUAGES[::-1])
    for one, other in zip(joint.link(pairs), swapped, strict=True):
        assert sorted((j, i) for i, j in one.links) == other.links


def test_a_handful_of_pairs_outweighs_the_pull_of_the_diagonal():
    pairs = [("dog cat", "b a"), ("dog bird", "c a"), ("cat bird", "c b"), ("dog", "a")]
    assert [pair.links for pair in link_pairs(pairs, LANGUAGES)][:3] == [[(0, 1), (1, 0)]] * 3


def test_singletons_are_pooled():
    pairs = [(f"the rare{n}", f"le rare{n}") for n in range(5)] + [("the", "le")] * 2
    parameters = run_rounds(Corpus(pairs), Recipe("ibm1", singletons_as_unknown=True), SERIAL)
    assert [forms.known for forms in parameters.forms] == [["the"], ["le"]]
    assert len(parameters.pairs) == 4


@pytest.mark.parametrize(("name", "stop"), [("joint", 2), ("joint", 3), ("joint", 5), ("ibm4", 7)])
def test_an_interrupted_run_resumes_to_the_same_result(name, stop, invented, tmp_path):
    corpus, recipe, checkpoint = Corpus(invented[0]), Recipe(name), tmp_path / "checkpoint"

    def interrupt(done):
        if done.number == stop:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        run_rounds(corpus, recipe, SERIAL, interrupt, checkpoint)
    rounds = []
    resumed = run_rounds(corpus, recipe, SERIAL, rounds.append, checkpoint).section().arrays
    assert rounds[0].number == stop + 1
    for key, array in run_rounds(corpus, recipe, SERIAL).section().arrays.items():
        assert array.tobytes() == resumed[key].tobytes()

    rounds.clear()
    run_rounds(Corpus(invented[0][1:]), recipe, SERIAL, rounds.append, checkpoint)
    assert rounds[0].number == 1


@pytest.mark.parametrize("name", ["ibm1", "joint"])
def test_memory_follows_the_vocabulary_and_not_the_lines(name, invented, joint, monkeypatch):
    monkeypatch.setattr(spool, "_BYTES_IN_MEMORY", 1_000)
    monkeypatch.setattr(table, "_LEAST_SUMMED_AT_ONCE", 10_000)
    monkeypatch.setattr(table, "_SHARDS_MERGED_AT_ONCE", 4)
    monkeypatch.setattr(corpus_module, "_PAIRS_IN_A_SHARD", (500, 500))

    def peak(times):
        tracemalloc.start()
        train_lexicon(chain(*repeat(invented[0], times)), LANGUAGES, model=name, iterations=1)
        size = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return size

    peak(1)  # loads the kernels
    assert peak(30) < 1.5 * peak(3)


@pytest.mark.parametrize("name", ["joint", "ibm4"])
def test_a_damaged_model_is_refused(name, invented, tmp_path):
    path = tmp_path / "model.tm"
    train_model(invented[0][:20], LANGUAGES, model=name).save(path)
    sections = load_sections(path)
    own = sections["word alignment"]
    for key, array in own.arrays.items():
        for damaged in (
            array[: len(array) // 2],
            np.full_like(array, 255 if key.startswith("forms") else -1),
        ):
            changed = replace(own, arrays={**own.arrays, key: damaged})
            save_sections(tmp_path / "damaged.tm", sections | {"word alignment": changed})
            with pytest.raises(TwinmineError, match="damaged"):
                WordModel.load(tmp_path / "damaged.tm")
