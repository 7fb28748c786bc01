"""Mine parallel text from web sites, train translation models on it, and search with them.

Each command has a function of the same name here. They load on first use, so importing is quick.
"""

import re
from importlib import import_module
from pathlib import Path
from typing import Any

# The stub that type checkers read is the one list of public names.
_STUB = Path(__file__).with_suffix(".pyi").read_text(encoding="utf-8")
_HOMES = {name: home for home, name in re.findall(r"from (\S+) import (\w+)", _STUB)}
__all__ = sorted(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'twinmine' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)


def __dir__() -> list[str]:
    return __all__
