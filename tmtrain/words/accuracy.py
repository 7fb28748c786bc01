"""Links against gold links, as Och and Ney 2003 score them."""

from collections.abc import Iterable
from dataclasses import dataclass

from bitext.formats.pharaoh import GoldLinks, Link


@dataclass
class Accuracy:
    """Counts that are summed over sentence pairs. The measures are from 0 to 1."""

    proposed: int = 0
    sure: int = 0
    proposed_and_sure: int = 0
    proposed_and_possible: int = 0

    def add(self, links: Iterable[Link], gold: GoldLinks) -> None:
        proposed = set(links)
        self.proposed += len(proposed)
        self.sure += len(gold.sure)
        self.proposed_and_sure += len(proposed & gold.sure)
        self.proposed_and_possible += len(proposed & gold.possible)

    @property
    def precision(self) -> float:
        return self.proposed_and_possible / max(self.proposed, 1)

    @property
    def recall(self) -> float:
        return self.proposed_and_sure / max(self.sure, 1)

    @property
    def error_rate(self) -> float:
        """AER: 1 - (|A ∩ S| + |A ∩ P|) / (|A| + |S|)."""
        right = self.proposed_and_sure + self.proposed_and_possible
        return 1 - right / max(self.proposed + self.sure, 1)
