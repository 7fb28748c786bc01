import sys
from typing import Annotated

import typer

from twinmine.commands.options import Workers

app = typer.Typer()


@app.command()
def lookup(
    model: Annotated[str, typer.Argument(help="A model or lexicon.", metavar="MODEL")],
    words: Annotated[
        list[str],
        typer.Argument(help="Words or quoted phrases; - reads one a line.", metavar="WORD..."),
    ],
    language: Annotated[
        str | None,
        typer.Option("--from", help="The words' language.  [default: the first]", metavar="LANG"),
    ] = None,
    k: Annotated[int, typer.Option("-k", min=1, help="The most translations of each.")] = 10,
    origins: Annotated[
        bool | None,
        typer.Option(
            "--origins/--no-origins",
            help="Add each entry's origins and parts of speech.  [default: on a terminal]",
            show_default=False,
        ),
    ] = None,
    spell: Annotated[
        bool, typer.Option("--spell", help="Transliterate even the words that have entries.")
    ] = False,
    among: Annotated[
        str | None,
        typer.Option(help="Match by sound against this file's words, one a line.", metavar="FILE"),
    ] = None,
    workers: Workers = None,
) -> None:
    """Print translations, best first: word TAB translation TAB probability.

    A model that has learned names also spells the words that it has no entry for. The exit status
    is 1 if no word has any translation.

    \b
        twinmine lookup en-fr.tm server --from en
        twinmine lookup names.tm - --from ja --among english-names.txt -k 5 < katakana.txt
    """
    from bitext.files import read_lines, write_text
    from bitext.progress import log
    from twinmine.api.lookup import lookup_all

    def listed(path: str) -> list[str]:
        return [term for line in read_lines(path) if (term := line.strip().partition("\t")[0])]

    asked = [one for word in words for one in (listed(word) if word == "-" else [word])]
    vocabulary = listed(among) if among else None
    answers = lookup_all(
        model, asked, language, k=k, spell=spell, among=vocabulary, workers=workers
    )
    in_columns = sys.stdout.isatty() if origins is None else origins
    with write_text(None) as output:
        for word, translations, why_none in answers:
            if why_none:
                log.warning("%s", why_none)
            for entry in translations:
                cells = [" ".join(word.split()), entry.word, f"{entry.probability:.4g}"]
                if in_columns:
                    cells += [", ".join(entry.origins), ", ".join(entry.parts_of_speech)]
                output.write("\t".join(cells).rstrip("\t") + "\n")
    sources = {
        name for answer in answers for entry in answer.translations for name in entry.origins
    }
    if not sources:
        if not answers:
            log.warning("Standard input held no words.")
        raise typer.Exit(1)
    if origins is None and not in_columns:
        log.info("From: %s (--origins tells for each entry).", ", ".join(sorted(sources)))
