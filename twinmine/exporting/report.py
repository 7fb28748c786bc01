"""What an export wrote and what it left out."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from bitext.corpus import CorpusPair
from bitext.personal import has_personal


@dataclass
class Part:
    files: list[str]
    rows: int = 0  # sentence pairs, or page pairs for the formats that hold those
    characters: list[int] = field(default_factory=lambda: [0, 0])


@dataclass
class ExportReport:
    parts: dict[str, Part] = field(default_factory=dict)  # only `train`, unless there is a split
    losses: Counter[str] = field(default_factory=Counter)  # by reason, in the unit of `rows`
    sources: Counter[tuple[str, str]] = field(default_factory=Counter)  # by site and licence
    personal: int = 0  # written pairs that show an e-mail address or a phone number

    @property
    def rows(self) -> int:
        return sum(part.rows for part in self.parts.values())

    def counted(self, part: Part, pairs: Iterable[CorpusPair]) -> Iterator[CorpusPair]:
        for pair in pairs:
            part.rows += 1
            part.characters[0] += len(pair.texts[0])
            part.characters[1] += len(pair.texts[1])
            self.sources[pair.site, pair.licence] += 1
            self.personal += has_personal(pair.texts)
            yield pair
