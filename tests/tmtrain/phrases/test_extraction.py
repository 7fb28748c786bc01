from itertools import combinations

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from tmtrain.phrases.extraction import extract_phrases
from tmtrain.phrases.linked import LinkedText
from tmtrain.words.links import LinkedPair


@st.composite
def linked_pairs(draw):
    tokens = [draw(st.lists(st.sampled_from("ab"), max_size=5)) for _ in range(2)]
    cells = [(i, j) for i in range(len(tokens[0])) for j in range(len(tokens[1]))]
    links = sorted(draw(st.sets(st.sampled_from(cells), max_size=5))) if cells else []
    return LinkedPair(tuple(tokens), links, [], 1.0)


def slow_spans(pairs, longest, loose):
    f = e = 0
    for pair in pairs:
        for a, b in combinations(range(len(pair.tokens[0]) + 1), 2):
            for c, d in combinations(range(len(pair.tokens[1]) + 1), 2):
                inside = [(i, j) for i, j in pair.links if a <= i < b or c <= j < d]
                consistent = inside and all(a <= i < b and c <= j < d for i, j in inside)
                tight = {a, b - 1} <= {i for i, _ in inside} and {c, d - 1} <= {
                    j for _, j in inside
                }
                if consistent and max(b - a, d - c) <= longest and (loose or tight):
                    yield [f + a, f + b, e + c, e + d]
        f, e = f + len(pair.tokens[0]), e + len(pair.tokens[1])


@given(
    st.lists(linked_pairs(), max_size=4),
    st.integers(1, 4),
    st.booleans(),
    st.sampled_from([3, 999]),
)
def test_extraction_follows_the_definition(pairs, longest, loose, at_once):
    text = LinkedText.of(pairs)
    words, offsets = zip(*((side.values, side.offsets) for side in text.sides), strict=True)
    batches = list(
        extract_phrases(words, offsets, text.links, longest, loose=loose, spans_at_once=at_once)
    )
    found = [span for batch in batches for span in batch.spans.tolist()]
    assert sorted(found) == sorted(slow_spans(pairs, longest, loose))
    seen = set()
    for batch in batches:
        phrases = [(tuple(words[0][a:b]), tuple(words[1][c:d])) for a, b, c, d in batch.spans]
        firsts, numbers = batch.pairs()
        assert len(firsts) == len(set(phrases))
        assert [phrases[first] for first in firsts[numbers]] == phrases
        sources = {source for source, _ in phrases}
        assert not sources & seen, "a source phrase is in one batch only"
        seen |= sources


def test_batches_stay_small():
    random = np.random.default_rng(0)
    words = random.integers(0, 500, 4_000).astype(np.int32)
    offsets, links = np.arange(0, 4_001, 20), np.arange(4_000, dtype=np.int32)
    batches = extract_phrases((words,) * 2, (offsets,) * 2, (links,) * 2, 5, spans_at_once=1_000)
    sizes = [len(batch.spans) for batch in batches]
    assert sum(sizes) == 200 * (20 + 19 + 18 + 17 + 16) and max(sizes) < 1_500
