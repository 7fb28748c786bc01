"""Mine parallel text from web sites, train translation models on it, and search with them.

Each command has a function of the same name here. They load on first use, so importing is quick.
"""

from importlib import import_module
from typing import Any

_HOMES = {
    "TwinmineError": "bitext.errors",
    "Lexicon": "bitext.lexicon",
    "mine": "twinmine.api.mining",
    "status": "twinmine.api.status",
    "explain": "twinmine.api.status",
    "demo": "twinmine.api.demo",
    "discover": "twinmine.api.discovering",
    "remove": "twinmine.api.removing",
    "align": "twinmine.api.aligning",
    "align_batch": "twinmine.api.aligning",
    "clean": "twinmine.api.cleaning",
    "serve": "twinmine.api.serve",
    "report": "twinmine.api.report",
    "export": "twinmine.api.exporting",
    "train": "twinmine.api.training",
    "links": "twinmine.api.training",
    "lookup": "twinmine.api.lookup",
    "index": "twinmine.api.indexing",
    "search_topics": "twinmine.api.searching",
    "open_searcher": "twinmine.api.searching",
    "evaluate": "twinmine.api.evaluation",
    "experiment": "twinmine.api.experiments",
    "query_translator": "clir.terrier",
    "search": "twinmine.api.searching",
}
__all__ = sorted(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'twinmine' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)


def __dir__() -> list[str]:
    return __all__
