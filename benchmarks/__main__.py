"""Print each figure beside its peer's: `python -m benchmarks DATA [NAME...]`.

A benchmark is a module of this package with a function `run(setting)` that yields rows.
"""

import argparse
import importlib
import pkgutil
import tempfile
from pathlib import Path

from benchmarks.harness import Setting


def main() -> None:
    names = [module.name for module in pkgutil.iter_modules([str(Path(__file__).parent)])]
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds data/ and testweb/")
    parser.add_argument("names", nargs="*", help="the benchmarks to run; all by default")
    arguments = parser.parse_args()
    if unknown := set(arguments.names) - set(names):
        parser.error(f"no such benchmark: {', '.join(sorted(unknown))}")
    for name in arguments.names or [name for name in names if name != "__main__"]:
        if run := getattr(importlib.import_module(f"benchmarks.{name}"), "run", None):
            print(f"\n## {name}\n\n| Measure | twinmine | Peer |\n|---|---|---|")
            with tempfile.TemporaryDirectory() as scratch:
                for row in run(Setting(arguments.data.resolve(), Path(scratch))):
                    print(f"| {' | '.join(row)} |", flush=True)


main()
