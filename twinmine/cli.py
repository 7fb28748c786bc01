"""The command line: gathers the commands, shows the log, and turns failures into one message."""

import gc
import importlib
import logging
import os
import pkgutil
import sys
from typing import Annotated

import typer

from bitext.errors import TwinmineError
from twinmine import commands


def _show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"twinmine {version('twinmine')}")
        raise typer.Exit


def _options(
    quiet: Annotated[bool, typer.Option("--quiet", "-q", help="Show warnings only.")] = False,
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version.")
    ] = False,
) -> None:
    """Mine parallel text from web sites, train translation models on it, and search with them."""
    log = logging.getLogger("twinmine")
    log.handlers = [logging.StreamHandler(sys.stderr)]
    log.propagate = False
    log.setLevel(logging.WARNING if quiet else logging.INFO)


def build_app() -> typer.Typer:
    app = typer.Typer(
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    app.callback()(_options)
    for found in pkgutil.iter_modules(commands.__path__, f"{commands.__name__}."):
        if group := getattr(importlib.import_module(found.name), "app", None):
            app.add_typer(group)
    return app


def main() -> None:
    # Our matrices are small or sparse: BLAS threads would only spin beside our own workers.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    gc.set_threshold(100_000)  # we make many objects and few cycles
    try:
        build_app()(prog_name="twinmine")
    except TwinmineError as error:
        sys.exit(f"twinmine: {error}")
