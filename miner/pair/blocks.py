"""Both sides' pages as rows of numbered blocks, so that a repeated block is handled once."""

from bitext.ragged import Ragged, offsets_of
from bitext.vocabulary import number_distinct
from miner.pair.sides import Side


class Blocks:
    """`rows` has the first side's pages, and from `second_starts` on those of the second."""

    def __init__(self, first: Side, second: Side) -> None:
        self.profiles = [*first.profiles, *second.profiles]
        self.second_starts = len(first)
        contents = [profile.content for profile in self.profiles]
        numbers, self.texts = number_distinct(block.text for page in contents for block in page)
        self.rows = Ragged(numbers, offsets_of([len(page) for page in contents]))
        self.tags, _ = number_distinct(block.tag for page in contents for block in page)
