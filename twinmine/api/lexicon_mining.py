"""Finding translations in a corpus: `lexicon mine` and `lexicon glossary`."""

import os
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from bitext.errors import TwinmineError
from bitext.files import PathLike, check_output, read_lines, suffix_of, write_text
from bitext.formats.columns import Columns
from bitext.formats.pairs import kind_of, read_pairs, rereadable
from bitext.languages import LanguagePair, language_name, parse_pair
from bitext.lexicon import Lexicon
from bitext.progress import log
from bitext.workers import Workers, threads
from tmtrain.lexicons.building import lexicon_of_pairs
from tmtrain.lexicons.bundle import Bundle
from tmtrain.lexicons.merging import merge
from twinmine.api.lexicon import Model, finish

if TYPE_CHECKING:
    from tmtrain.phrases.terms import Term
    from tmtrain.sources.anchors import Anchor
    from tmtrain.sources.comparable import Comparable

Pairs = Mapping[tuple[str, str], float]

_WHY_NONE = {
    "phrases": "no pair of terms was linked twice",
    "anchors": "no page, or pair of twins, has links to it in both languages with different texts",
    "brackets": "no bracket holds a gloss in the other language whose term could be told",
    "contexts": "no two common words had clearly like neighbours; this needs much text",
    "enrichment": "the seed aligned too few sentences that share an unknown word",
}
_LEAST_PROBABILITY = 0.1
_SPACED_DASH = re.compile(r"(?<=\s)-(?=\s)")


def lexicon_mine(
    inputs: PathLike | Sequence[PathLike],
    languages: str | Sequence[str],
    output: PathLike | None = None,
    *,
    sources: str | Sequence[str] | None = None,
    seed: Model | None = None,
    columns: Columns | None = None,
    workers: int | None = None,
) -> Lexicon:
    """Translations that word-by-word training does not give, from each of `sources`:

    - `phrases`: terms, from the word links of anything that `train` reads;
    - `anchors`: the texts of links to one page, from a store;
    - `brackets`: terms glossed in brackets, from a store or text files;
    - `contexts` and `enrichment`: from a store, or a text file for each language, that need not
      be parallel. Both start from a `seed` lexicon.

    By default these are `phrases`, and for a store `anchors` and `brackets` too.
    """
    pair = parse_pair(languages)
    chosen = [s.strip() for s in sources.split(",")] if isinstance(sources, str) else sources or []
    if unknown := [source for source in chosen if source not in _WHY_NONE]:
        raise TwinmineError(f"Unknown source {unknown[0]!r}. Choose from: {', '.join(_WHY_NONE)}.")
    check_output(output, *_listed(inputs), None if isinstance(seed, Lexicon) else seed)
    known = seed if seed is None or isinstance(seed, Lexicon) else Lexicon.load(seed)
    if known is None and {"contexts", "enrichment"} & set(chosen):
        raise TwinmineError("Comparable text needs some known translations: give --seed LEXICON.")
    lexicons = []
    with rereadable(inputs) as paths, threads(workers) as pool:
        miner = _Miner(paths, pair, known and known.oriented(pair), columns, pool)
        default = ["anchors", "brackets"] * miner.are_stores + ["phrases"] * miner.has_pairs()
        for source in dict.fromkeys(chosen or default):
            if found := miner.mine(source):
                log.info("%s: %s pairs.", source.capitalize(), f"{len(found):,}")
                lexicons.append(lexicon_of_pairs(found, pair, source))
            else:
                log.warning("%s: none, as %s.", source.capitalize(), _WHY_NONE[source])
    if not lexicons:
        raise TwinmineError("No translations were found, so nothing was written.")
    return finish(Bundle(merge(lexicons)), output)


def lexicon_glossary(
    inputs: PathLike | Sequence[PathLike],
    languages: str | Sequence[str],
    output: PathLike | None = None,
    *,
    top: int | None = None,
    min_words: int = 1,
    min_count: int = 2,
    header: bool = False,
    columns: Columns | None = None,
    workers: int | None = None,
) -> list["Term"]:
    """The terms of a parallel corpus with their translations, best first.

    With `output` they are written as TSV: both terms, their count, the share of the first term's
    translations, and the score. `min_words` is asked of the longer side.
    """
    from tmtrain.phrases.terms import glossary_of

    pair = parse_pair(languages)
    check_output(output, *_listed(inputs))
    with rereadable(inputs) as paths, threads(workers) as pool:
        found = _Miner(paths, pair, None, columns, pool).terms(min_count)
    terms = glossary_of(found, min_words)[:top]
    if not terms:
        raise TwinmineError(
            f"No term of {min_words} or more words was translated alike {min_count} times or "
            "more. Give more text, or lower --min-count or --min-words."
        )
    if output is not None:
        with write_text(output) as file:
            if header:
                file.write("\t".join((*pair, "count", "probability", "score\n")))
            for (first, second), _, count, probability, score in terms:
                file.write(f"{first}\t{second}\t{count}\t{probability:.3f}\t{score:.4g}\n")
    log.info("%s terms.", f"{len(terms):,}")
    return terms


def _listed(inputs: PathLike | Sequence[PathLike]) -> list[PathLike]:
    return [inputs] if isinstance(inputs, str | os.PathLike) else list(inputs)


@dataclass(frozen=True)
class _Miner:
    """Reads the inputs in the way that each source needs."""

    paths: list[PathLike]
    languages: LanguagePair
    seed: Lexicon | None
    columns: Columns | None
    workers: Workers

    @cached_property
    def are_stores(self) -> bool:
        return all(kind_of(path) == "store" for path in self.paths)

    def has_pairs(self) -> bool:
        """A crawl of pages that have no twins still has anchors and brackets."""
        if not self.are_stores:
            return True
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
