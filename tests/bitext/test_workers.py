import itertools
import math

import pytest

from bitext.workers import processes, threads


@pytest.mark.parametrize("kind", [threads, processes])
@pytest.mark.parametrize("count", [1, 2])
def test_results_come_in_order_and_errors_come_through(kind, count):
    with kind(count) as workers:
        assert list(workers.map(math.factorial, range(30))) == list(map(math.factorial, range(30)))
        with pytest.raises(ValueError, match="negative"):
            list(workers.map(math.factorial, [1, -1, 2]))


def test_only_a_few_shards_are_drawn_ahead():
    endless = itertools.count()
    with threads(2) as workers:
        assert next(workers.map(abs, endless)) == 0
    assert next(endless) < 10
