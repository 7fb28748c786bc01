"""Page pairs, and whole documents with their alignments."""

from collections.abc import Iterable, Iterator
from typing import Any, TextIO

from bitext.formats.delimited import as_cell
from bitext.languages import LanguagePair
from bitext.personal import mask_personal
from bitext.records import Page
from bitext.store.corpus import Selection, Source, judged_on_page
from bitext.store.database import Store
from bitext.store.pages import read_page


def write_page_pairs(
    sources: Iterable[Source], file: TextIO, languages: LanguagePair, *, header: bool
) -> None:
    """`url1 url2 score site licence`. A rejected pair adds its reason."""
    if header:
        file.write(f"url_{languages[0]}\turl_{languages[1]}\tscore\tsite\tlicence\n")
    for source in sources:
        cells = [*source.pair.urls, f"{source.pair.score:.3f}", source.site, source.licence]
        cells += [source.pair.reason] if source.pair.reason else []
        file.write("\t".join(map(as_cell, cells)) + "\n")


def document_record(
    store: Store, source: Source, languages: LanguagePair, selection: Selection, *, masked: bool
) -> dict[str, Any]:
    """Both pages' texts, and the kept pairs with their spans in them."""

    def shown(text: str) -> str:
        return mask_personal(text) if masked else text

    def by_language(values: Iterable[Any]) -> dict[str, Any]:
        return dict(zip(languages, values, strict=True))

    pages = [read_page(store, page_id) or Page("") for page_id in source.pair.pages]
    texts = [shown(page.text) for page in pages]
    judged = list(judged_on_page(store, source.pair.id, languages, selection))
    spans = [_spans(texts[side], [shown(mined[side]) for mined, _ in judged]) for side in (0, 1)]
    return {
        "id": source.pair.id,
        "url": by_language(source.pair.urls),
        "title": by_language(shown(page.title) for page in pages),
        "text": by_language(texts),
        "score": round(source.pair.score, 4),
        "site": source.site,
        "licence": source.licence,
        "alignments": [
            {
                "translation": by_language(map(shown, pair.texts)),
                "span": by_language(places),
                "score": round(pair.score, 4),
            }
            for (_, pair), *places in zip(judged, *spans, strict=True)
            if not pair.reason
        ],
    }


def _spans(text: str, sentences: Iterable[str]) -> Iterator[tuple[int, int] | None]:
    """Where each sentence stands, white space aside. Sections may have been re-sorted."""
    places = [place for place, character in enumerate(text) if not character.isspace()]
    squashed, done = "".join(text.split()), 0
    for sentence in sentences:
        needle = "".join(sentence.split())
        start = squashed.find(needle, done)
        start = start if start >= 0 else squashed.find(needle)
        if start < 0 or not needle:
            yield None
            continue
        done = start + len(needle)
        yield places[start], places[done - 1] + 1
