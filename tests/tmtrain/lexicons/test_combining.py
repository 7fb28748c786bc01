from collections import defaultdict

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bitext.errors import TwinmineError
from bitext.formats.lexicons.glosses import parts_of
from bitext.formats.lexicons.listing import Listing
from bitext.lexicon import Lexicon
from tests.tmtrain.lexicons.test_tables import entries
from tmtrain.lexicons.building import lexicon_of_listing, lexicon_of_pairs
from tmtrain.lexicons.merging import merge
from tmtrain.lexicons.pivoting import compose
from tmtrain.lexicons.pruning import prune

word = st.sampled_from("abcd")
counts = st.dictionaries(st.tuples(word, word), st.integers(1, 5), min_size=1)


def made(pairs, origin="x", languages=("en", "fr")):
    return lexicon_of_pairs(pairs, languages, origin)


def normalised(weights):
    totals = defaultdict(float)
    for (given_word, _), weight in weights.items():
        totals[given_word] += weight
    return {pair: weight / totals[pair[0]] for pair, weight in weights.items() if weight}


@given(counts, counts, st.sampled_from([0, 0.5, 3]), st.sampled_from([1, 2]))
def test_merging_is_a_weighted_mean_with_confirmed_entries_raised(first, second, weight, boost):
    one, other = made(first, "one"), made(second, "other")
    merged = merge([one, other.reversed()], [1, weight], boost)
    for language in ("en", "fr"):
        p, q = entries(one, language), entries(other, language)
        mixed = {
            pair: (p.get(pair, 0) + weight * q.get(pair, 0))
            * (boost if pair in p.keys() & q else 1)
            for pair in p | q
        }
        assert entries(merged, language) == pytest.approx(normalised(mixed), rel=1e-5)
    for given_word in merged.words[0]:
        for entry in merged.translations(given_word, "en"):
            pair = given_word, entry.word
            assert entry.origins == ("one",) * (pair in first) + ("other",) * (pair in second)


def test_merging_refuses_other_languages_and_bad_weights():
    one = made({("a", "b"): 1})
    with pytest.raises(TwinmineError, match="en-fr and en-de"):
        merge([one, made({("a", "b"): 1}, languages=("en", "de"))])
    for weights in ([1], [0, 0], [1, -1], [1, float("nan")]):
        with pytest.raises(TwinmineError, match=r"[Ww]eight"):
            merge([one, one], weights)


@pytest.mark.parametrize(
    ("limits", "kept"),
    [({"floor": 0.15}, "abc"), ({"top": 1}, "a"), ({"mass": 0.8}, "ab"), ({"mass": 0.81}, "abc")],
)
def test_pruning(limits, kept, tmp_path):
    lexicon = made({("w", "a"): 50, ("w", "b"): 30, ("w", "c"): 15, ("w", "d"): 5})
    prune(lexicon, normalize=True, **limits).save(tmp_path / "pruned.tm")
    row = Lexicon.load(tmp_path / "pruned.tm").translations("w", "en")
    assert "".join(entry.word for entry in row) == kept
    assert sum(entry.probability for entry in row) == pytest.approx(1)


def test_pruning_by_count_spares_words_of_unknown_count():
    lexicon = made({("rare", "a"): 1, ("common", "b"): 1, ("listed", "c"): 1})
    lexicon.counts[0][:] = 1, 9, 0
    assert prune(lexicon, min_count=2).words == (["common", "listed"], ["b", "c"])


@given(counts, counts)
def test_composing_sums_over_the_pivot(first, second):
    left, right = made(first, languages=("de", "en")), made(second)
    composed = compose(left.reversed(), right)
    for language, inward, outward in (("de", left, right), ("fr", right, left)):
        paths = defaultdict(float)
        for (a, b), p in entries(inward, language).items():
            for entry in outward.translations(b, "en"):
                paths[a, entry.word] += p * entry.probability
        assert entries(composed, language) == pytest.approx(normalised(paths), rel=1e-4)


def test_composing_keeps_to_a_part_of_speech():
    left, right = Listing(), Listing()
    left.add_article(["Ente"], [("duck", parts_of("n"))])
    right.add_article(["duck"], [("esquiver", parts_of("v")), ("canard", parts_of("n"))])
    composed = compose(
        lexicon_of_listing(left, ("de", "en"), "a"), lexicon_of_listing(right, ("en", "fr"), "b")
    )
    assert composed.translations("ente", "de") == [
        ("canard", 1, ("a and b through English",), ("NOUN",))
    ]


def test_composing_needs_exactly_one_shared_language():
    one = made({("a", "b"): 1})
    for languages in (("fr", "en"), ("de", "es")):
        with pytest.raises(TwinmineError, match="exactly one"):
            compose(one, made({("a", "b"): 1}, languages=languages))
