import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bitext.errors import TwinmineError
from bitext.formats.pharaoh import format_links, read_links
from bitext.ragged import offsets_of

positions = st.integers(0, 300)


@given(st.lists(st.sets(st.tuples(positions, positions)), min_size=1, max_size=5))
def test_round_trip(tmp_path_factory, lines):
    flat = np.array([link for line in lines for link in line], np.int64).reshape(-1, 2)
    path = tmp_path_factory.mktemp("links") / "links"
    path.write_text(format_links(offsets_of([len(line) for line in lines]), *flat.T))
    assert [links.sure for links in read_links(path)] == lines


def test_possible_links(tmp_path):
    (tmp_path / "gold").write_bytes(b"\xef\xbb\xbf0-0 1p1 2?2\t3-3-P 4-4-S \r\n")
    [links] = read_links(tmp_path / "gold")
    assert links.sure == {(0, 0), (4, 4)}
    assert links.possible == {(n, n) for n in range(5)}


def test_a_word_that_is_no_link(tmp_path):
    (tmp_path / "gold").write_text("0-0\n1-1 2:2\n")
    with pytest.raises(TwinmineError, match="line 2: '2:2' is not a link"):
        list(read_links(tmp_path / "gold"))
