from typing import Annotated

import typer

from twinmine.commands.options import StorePath

app = typer.Typer()


@app.command()
def remove(
    store: StorePath,
    sites: Annotated[
        list[str],
        typer.Argument(help="A name as `status` shows it, or an address.", metavar="SITE..."),
    ],
) -> None:
    """Delete sites from a store, with all their pages, pairs and corrections.

    Their text is erased from the file. Exports, models and archives made earlier still hold it.

    Example: twinmine remove corpus.db example.org
    """
    from bitext.progress import log
    from twinmine.api import removing

    for site, pages in removing.remove(store, sites).items():
        log.info("Removed %s, with its %s pages.", site, f"{pages:,}")
