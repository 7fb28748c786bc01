"""Feeding each source of translations from stores and files."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from bitext.errors import TwinmineError
from bitext.files import PathLike, read_lines, suffix_of
from bitext.formats.columns import Columns
from bitext.formats.pairs import kind_of, read_pairs
from bitext.languages import LanguagePair, language_name
from bitext.lexicon import Lexicon
from bitext.progress import log
from bitext.workers import Workers

if TYPE_CHECKING:
    from tmtrain.phrases.terms import Term
    from tmtrain.sources.anchors import Anchor
    from tmtrain.sources.comparable import Comparable

Pairs = Mapping[tuple[str, str], float]

_LEAST_PROBABILITY = 0.1
_SPACED_DASH = re.compile(r"(?<=\s)-(?=\s)")


@dataclass(frozen=True)
class Sources:
    """Reads the inputs in the way that each source needs."""

    paths: list[PathLike]
    languages: LanguagePair
    seed: Lexicon | None
    columns: Columns | None
    workers: Workers

    @cached_property
    def are_stores(self) -> bool:
        return all(kind_of(path) == "store" for path in self.paths)

    def defaults(self) -> list[str]:
        """The sources that these inputs can feed without a seed."""
        if self.are_stores:
            return ["anchors", "brackets"] + ["phrases"] * self._has_pairs()
        is_prose = len(self.paths) == 1 and kind_of(self.paths[0]) == "lines"
        return ["brackets" if is_prose else "phrases"]

    def _has_pairs(self) -> bool:
        """A crawl of pages that have no twins still has anchors and brackets."""
        try:
            return any(read_pairs(self.paths, self.languages))
        except TwinmineError as error:
            log.warning("Phrases: none. %s", error)
            return False

    def mine(self, source: str) -> Pairs:
        match source:
            case "phrases":
                terms = (term for term in self.terms(2) if term.probability >= _LEAST_PROBABILITY)
                return {term.phrases: term.frequency for term in terms}
            case "anchors":
                from tmtrain.sources.anchors import pair_anchors

                return pair_anchors(self._anchors())
            case "brackets":
                return self._brackets()
            case "contexts":
                from tmtrain.sources.contexts import similar_contexts

                return similar_contexts(self._comparable, self.workers)
        from tmtrain.sources.enrichment import enrich

        return enrich(self._comparable, self.workers)

    def terms(self, min_count: int) -> list["Term"]:
        from tmtrain.phrases.linked import LinkedText
        from tmtrain.phrases.terms import find_terms
        from tmtrain.training import link_pairs

        # Tokens forget their spacing, and `File - Open` must not pass for one hyphenated word.
        pairs = [
            (_SPACED_DASH.sub("–", first), _SPACED_DASH.sub("–", second))
            for pair in read_pairs(self.paths, self.languages, columns=self.columns)
            for first, second in [pair.texts]
            if first and second
        ]
        if not pairs:
            log.warning("The input holds no %s sentence pairs.", "-".join(self.languages))
            return []
        log.info("Linking the words of %s pairs.", f"{len(pairs):,}")
        method = "grow-diag-final-and"
        linked = link_pairs(pairs, self.languages, method=method, workers=self.workers)
        return find_terms(LinkedText.of(linked), min_count)

    def _anchors(self) -> Iterator["Anchor"]:
        from bitext.store.database import open_store
        from bitext.store.page_pairs import read_page_pairs
        from bitext.store.pages import read_pages
        from miner.markers import language_of_link
        from tmtrain.sources.anchors import Anchor

        if not self.are_stores:
            raise TwinmineError("Anchor texts come from a store. `twinmine mine` makes one.")
        for path in self.paths:
            with open_store(path) as store:
                twins = dict(pair.urls[::-1] for pair in read_page_pairs(store, self.languages))
                for side, language in enumerate(self.languages):
                    for page in read_pages(store, language=language):
                        for link in page.links:
                            if link.url != page.url and not language_of_link(link, self.languages):
                                yield Anchor(side, link.label, twins.get(link.url, link.url))

    def _brackets(self) -> Pairs:
        from tmtrain.sources.brackets import mine_brackets

        if self.are_stores:
            texts = self._texts_by_language
        else:
            texts = [[text for path in self.paths for text in _texts_in(path)]] * 2
        backward = mine_brackets(texts[1], self.languages[::-1], self.seed)
        turned = Counter({(first, second): count for (second, first), count in backward.items()})
        return mine_brackets(texts[0], self.languages, self.seed) + turned

    @cached_property
    def _comparable(self) -> "Comparable":
        from tmtrain.sources.comparable import Comparable

        for language, texts in zip(self.languages, self._texts_by_language, strict=True):
            if not any(map(str.strip, texts)):
                raise TwinmineError(f"The input holds no text in {language_name(language)}.")
        assert self.seed
        return Comparable.of(self._texts_by_language, self.seed)

    @cached_property
    def _texts_by_language(self) -> list[list[str]]:
        if self.are_stores:
            return [list(self._blocks(language)) for language in self.languages]
        if len(self.paths) != 2:
            raise TwinmineError(
                "Comparable text comes from a store, or from two files in the order of --langs."
            )
        return [list(_texts_in(path)) for path in self.paths]

    def _blocks(self, language: str) -> Iterator[str]:
        from bitext.store.database import open_store
        from bitext.store.pages import read_pages

        for path in self.paths:
            with open_store(path) as store:
                for page in read_pages(store, language=language):
                    yield from (block.text for block in page.blocks if not block.code)


def _texts_in(path: PathLike) -> Iterator[str]:
    """The lines of a text file, or of the documents in JSON Lines."""
    if suffix_of(path) not in (".jsonl", ".ndjson", ".json"):
        return read_lines(path)
    from bitext.formats.documents import read_documents

    return (line for document in read_documents(path) for line in document.full_text.split("\n"))
