from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bitext.formats.pharaoh import GoldLinks
from bitext.ragged import Ragged
from tmtrain.words.accuracy import Accuracy
from tmtrain.words.corpus import Shard
from tmtrain.words.grids import Grid
from tmtrain.words.links import choose_links, symmetrise

CELLS = list(product(range(4), range(5)))
link_sets = st.sets(st.sampled_from(CELLS), max_size=7)


def plain_grow(forward, reverse, free_ends):
    chosen = forward & reverse

    def free(link):
        return sum(all(other[side] != link[side] for other in chosen) for side in (0, 1))

    size = None
    while size != len(chosen):
        size = len(chosen)
        for i, j in sorted(forward | reverse):
            if free((i, j)) and any(max(abs(i - a), abs(j - b)) == 1 for a, b in chosen):
                chosen.add((i, j))
    for link in sorted(forward) + sorted(reverse):
        if free(link) >= free_ends:
            chosen.add(link)
    return chosen


@given(st.lists(st.tuples(link_sets, link_sets), min_size=1, max_size=3))
def test_the_grow_family(pairs):
    shard = Shard(*(Ragged.from_rows([[0] * size] * len(pairs)) for size in (4, 5)))

    def marks(sets):
        return np.array([cell in links for links in sets for cell in CELLS])

    for method, free_ends in {
        "grow-diag": 3,
        "grow-diag-final": 1,
        "grow-diag-final-and": 2,
    }.items():
        found = symmetrise(shard, *map(marks, zip(*pairs, strict=True)), method)
        assert found.tolist() == marks(plain_grow(*pair, free_ends) for pair in pairs).tolist()


@pytest.mark.parametrize(
    ("method", "expected"),
    [
        ("posterior", [0]),
        ("forward", [0, 1]),
        ("reverse", [0, 4]),
        ("intersection", [0]),
        ("union", [0, 1, 4]),
    ],
)
def test_methods(method, expected):
    source, target = Ragged.from_rows([[0, 0]]), Ragged.from_rows([[0, 0, 0]])
    forward = np.array([1, 0, 0.7, 0.3, 0.1, 0.2, 0, 0, 0.7], np.float32)
    reverse = np.array([0.8, 0.2, 0, 0, 0.6, 0, 0, 0.4], np.float32)
    grids = (
        Grid(source, target, forward[:6], forward[6:]),
        Grid(target, source, reverse[:6], reverse[6:]),
    )
    cells, confidences, scores = choose_links(Shard(source, target), grids, method, 0.5)
    assert cells.tolist() == expected
    assert confidences[0] == pytest.approx(0.9)
    assert scores == pytest.approx([(0.8 + 0.7 * 0.2 + 0.3 * 0.6) / 3])


def test_accuracy():
    accuracy = Accuracy()
    accuracy.add([(0, 0), (1, 1), (2, 2)], GoldLinks({(0, 0), (3, 3)}, {(0, 0), (3, 3), (1, 1)}))
    measures = accuracy.precision, accuracy.recall, accuracy.error_rate
    assert measures == pytest.approx((2 / 3, 1 / 2, 1 - 3 / 5))
