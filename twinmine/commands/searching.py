"""`index` and `search`."""

from typing import Annotated

import typer

from twinmine.commands.options import Model

app = typer.Typer()


@app.command()
def index(
    sources: list[str],
    lang: Annotated[str, typer.Option()],
    output: Annotated[str, typer.Option("-o")],
) -> None:
    """Index documents for search."""
    from twinmine.api import indexing

    indexing.index(sources, output, lang=lang)


@app.command()
def search(
    index: str,
    query: str,
    from_lang: Annotated[str | None, typer.Option("--from")] = None,
    tm: Model = None,
    k: Annotated[int, typer.Option("-k")] = 10,
) -> None:
    """Search an index."""
    from twinmine.api import searching

    for hit in searching.search(index, query, from_lang=from_lang, tm=tm, k=k).hits:
        print(hit.id, hit.score, hit.snippet.text, hit.snippet.gloss, sep="\n  ")
