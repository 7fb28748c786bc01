"""Translation Memory eXchange. Any version is read, and 1.4b is written."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import lru_cache
from importlib.metadata import version
from typing import TextIO

from bitext.corpus import as_corpus_pair
from bitext.files import PathLike
from bitext.formats.xml_units import XML_LANG, Element, other_languages, read_units, text_of
from bitext.languages import LanguagePair, compatible, language_of_tag
from bitext.records import SentencePair

_FORBIDDEN_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")

_language_of_tag = lru_cache(1024)(language_of_tag)


def read_tmx(path: PathLike, languages: LanguagePair) -> Iterator[SentencePair]:
    """A pair for each unit that has both languages. Of regional variants, the plainest is taken."""
    found: set[str] = set()
    any_pair = False
    for unit in read_units(path, ["tu"]):
        variants = [
            (variant.get(XML_LANG) or variant.get("lang") or "", variant)
            for variant in unit.iterchildren("{*}tuv")
        ]
        found.update(tag for tag, _ in variants)
        first, second = (_variant_in(variants, language) for language in languages)
        if first is None or second is None:
            continue
        any_pair = True
        score = 1.0
        with suppress(ValueError):
            score = float(_property(unit, "score"))
        yield SentencePair(
            (text_of(first.find("{*}seg")), text_of(second.find("{*}seg"))),
            (_property(first, "source-document"), _property(second, "source-document")),
            score,
        )
    if found and not any_pair:
        raise other_languages(path, languages, found)


def write_tmx(pairs: Iterable[SentencePair], file: TextIO, languages: LanguagePair) -> None:
    file.write(
        '<?xml version="1.0" encoding="UTF-8"?>\n<tmx version="1.4">\n'
        f'<header creationtool="twinmine" creationtoolversion="{version("twinmine")}" '
        f'segtype="sentence" o-tmf="twinmine" adminlang="en" srclang="{languages[0]}" '
        'datatype="plaintext"/>\n<body>\n'
    )
    for number, pair in enumerate(map(as_corpus_pair, pairs), 1):
        properties = {
            "score": f"{pair.score:.3f}",
            "x-count": str(pair.count) if pair.count > 1 else "",
            "x-licence": pair.licence,
            "x-rejected": pair.reason,
        }
        lines = [f'<tu tuid="{number}">']
        lines += [f"  {_prop(name, value)}" for name, value in properties.items() if value]
        for side, language in enumerate(languages):
            urls = dict.fromkeys(source[side] for source in pair.sources)
            lines.append(f'  <tuv xml:lang="{language}">')
            lines += [f"    {_prop('source-document', url)}" for url in urls if url]
            lines.append(f"    <seg>{_escape(pair.texts[side])}</seg>\n  </tuv>")
        file.write("\n".join(lines) + "\n</tu>\n")
    file.write("</body>\n</tmx>\n")


def _variant_in(variants: list[tuple[str, Element]], language: str) -> Element | None:
    suitable = [
        (tag, variant)
        for tag, variant in variants
        if compatible(_language_of_tag(tag) or "", language) and variant.find("{*}seg") is not None
    ]
    return min(suitable, key=lambda item: len(item[0]))[1] if suitable else None


def _property(element: Element, name: str) -> str:
    values = (prop.text for prop in element.iterchildren("{*}prop") if prop.get("type") == name)
    return (next(values, "") or "").strip()


def _prop(name: str, value: str) -> str:
    return f'<prop type="{name}">{_escape(value)}</prop>'


def _escape(text: str) -> str:
    if not text.isprintable():
        text = _FORBIDDEN_IN_XML.sub(" ", text)
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
