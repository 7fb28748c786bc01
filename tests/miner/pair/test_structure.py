import math

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from bitext.records import Block, Page
from miner.pair import structure
from miner.pair.blocks import Blocks
from miner.pair.sides import Side
from miner.pair.site import Profile

BLOCKS = st.lists(
    st.builds(Block, st.integers(1, 99).map("x".__mul__), st.sampled_from(["p", "h1"])),
    min_size=1,
    max_size=5,
).map(tuple)


def side(blocks):
    return Side("en", [Profile(Page("u", blocks), blocks, blocks, {}, ())])


def best_path(compared, x, y, x_end, y_end, in_gap=False):
    """The score of the best alignment, by trying every one."""
    options = [0.0] if (x, y) == (x_end, y_end) else []
    gap = structure._GAP_GOES_ON + (0 if in_gap else structure._GAP_OPENS)
    if x < x_end:
        options.append(gap + best_path(compared, x + 1, y, x_end, y_end, True))
    if y < y_end:
        options.append(gap + best_path(compared, x, y + 1, x_end, y_end, True))
    if x < x_end and y < y_end:
        spread = compared._spreads[x]
        score = (compared._surprises[x] + compared._surprises[y]) / 2 - math.log(2 * spread)
        if compared._texts[x] == compared._texts[y]:
            score += structure._SAME_TEXT
        else:
            score -= abs(compared._log_lengths[y] - compared._log_lengths[x] - 0.1) / spread
            score += structure._OTHER_TAG * (compared._tags[x] != compared._tags[y])
        score *= min(compared._weights[[x, y]]) if score > 0 else 1
        options.append(score + best_path(compared, x + 1, y + 1, x_end, y_end))
    return max(options)


@given(BLOCKS, BLOCKS)
def test_the_kernel_finds_the_best_alignment(first, second):
    compared = structure.Structure(Blocks(side(first), side(second)))
    (found,) = compared.block_evidence(np.array([0]), np.array([0]), 0.1)
    expected = best_path(compared, 0, len(first), len(first), len(first) + len(second))
    assert math.isclose(found, expected, abs_tol=1e-3)
