"""Query translation as a step of a PyTerrier pipeline."""

from typing import Any

from clir.query import Query
from clir.searcher import Searcher


def query_translator(searcher: Searcher, language: str | None = None) -> Any:
    """A transformer that adds `query_toks`: each query's weighted words in the documents' language.

    Retrievers take these as they are, and they are this index's terms: so index with the same
    stemmer on both sides. Each word's weight is shared among its translations.
    """
    import pyterrier

    collection = searcher.index.collection(language or next(iter(searcher.index.collections)))

    def weighted(query: Query) -> dict[str, float]:
        weights: dict[str, float] = {}
        for concept in query:
            total = max(sum(one.weight for one in concept.alternatives), 1)
            for one in concept.alternatives:
                for term in collection.analysis.terms_of_text(one.text):
                    weights[term] = weights.get(term, 0) + concept.weight * one.weight / total
        return weights

    return pyterrier.apply.query_toks(
        lambda row: weighted(searcher.translate(row["query"])[collection.language])
    )
