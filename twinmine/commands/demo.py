"""The command `demo`."""

from typing import Annotated

import typer

app = typer.Typer()


@app.command()
def demo(
    output: Annotated[
        str | None,
        typer.Option(
            "--output",
            "-o",
            help="A new or empty folder for its files.  [default: twinmine-demo]",
            metavar="FOLDER",
        ),
    ] = None,
) -> None:
    """Crawl a small built-in site, train on it, and search it across languages.

    It needs no network, shows the command for each step, and keeps the files for you to explore.

    Example: twinmine demo
    """
    import logging

    from bitext.files import write_text
    from bitext.progress import log
    from twinmine.api import demo as api

    log.setLevel(logging.WARNING)  # the steps' own summaries would bury the story
    with write_text(None) as file:
        api.demo(output, say=lambda text: print(text, file=file, flush=True))
