"""What the aligner takes and gives: settings, documents and alignments."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple, get_args

from bitext.embeddings import Encoder
from bitext.errors import TwinmineError
from bitext.formats.beads import Bead
from bitext.languages import LanguagePair
from bitext.lexicon import Lexicon
from bitext.records import SentencePair
from bitext.sentences import join_sentences

Method = Literal["lexical", "cognates", "length"]


@dataclass(frozen=True)
class Settings:
    languages: LanguagePair
    method: Method = "lexical"
    lexicon: Lexicon | None = None
    encoder: Encoder | None = None
    monotone: bool = False  # never match sections that stand in another order

    def __post_init__(self) -> None:
        if self.method not in get_args(Method):
            choices = ", ".join(get_args(Method))
            raise TwinmineError(f"Unknown method {self.method!r}. Choose from: {choices}.")


class Layout(NamedTuple):
    """Where a block stands in its page. Blocks that translate each other tend to agree in this."""

    tag: str = ""
    anchor: str = ""
    landmark: str = ""  # the last block before it that both pages have


class Passage(NamedTuple):
    """The sentences of one block. There is at least one."""

    sentences: Sequence[str]
    layout: Layout = Layout()
    walled: bool = False  # no bead may join it to the next
    section: int = 0  # passages with one number stay together if a page is re-sorted


Document = Sequence[Passage]
DocumentPair = tuple[Document, Document]


def sentences_of(document: Document) -> list[str]:
    return [sentence for passage in document for sentence in passage.sentences]


def expected_pairs(beads: Sequence[Bead]) -> float:
    return sum(bead.probability for bead in beads if bead.first and bead.second)


@dataclass(frozen=True)
class Alignment:
    """Two documents' sentences, and the beads that hold each of them once."""

    languages: LanguagePair
    urls: tuple[str, str]
    sentences: tuple[list[str], list[str]]
    beads: list[Bead]

    def pairs(self) -> Iterator[SentencePair]:
        """The beads that have both sides, as text."""
        sentences0, sentences1 = self.sentences
        for first, second, probability in self.beads:
            if len(first) == 1 == len(second):
                yield SentencePair(
                    (sentences0[first[0]], sentences1[second[0]]), self.urls, probability
                )
            elif first and second:
                texts = (
                    join_sentences(sentences0[n] for n in first),
                    join_sentences(sentences1[n] for n in second),
                )
                yield SentencePair(texts, self.urls, probability, (len(first), len(second)))
