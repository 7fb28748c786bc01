"""What TMX and XLIFF share: streaming translation units, and the text among inline codes."""

import re
from collections.abc import Collection, Iterator
from typing import Any

from lxml import etree

from bitext.errors import TwinmineError
from bitext.files import PathLike, open_bytes
from bitext.languages import LanguagePair

Element = Any

XML_LANG = "{http://www.w3.org/XML/1998/namespace}lang"

# These hold the markup of the original document, not its text.
_NATIVE_CODES = {"bpt", "ept", "it", "ph", "ut", "x"}
_SPACING_TYPES = {"lb", "x-lb", "x-br", "x-tab", "tab", "xlf:lb"}
_LAYOUT_SPACE = re.compile(r"[ \t\r\n]+")


def read_units(path: PathLike, names: Collection[str]) -> Iterator[Element]:
    """The elements with these names, in any namespace. Each is dropped when the next is read."""
    with open_bytes(path) as stream:
        tags = [f"{{*}}{name}" for name in names]
        try:
            for _, unit in etree.iterparse(stream, tag=tags, resolve_entities="internal"):
                yield unit
                unit.clear()
                while unit.getprevious() is not None:
                    del unit.getparent()[0]
        except etree.XMLSyntaxError as error:
            cause = " ".join(error.msg.split())
            raise TwinmineError(f"{path} is not well-formed XML: {cause}.") from error


def local_name(element: Element) -> str:
    """The name without its namespace; empty for a comment or the like."""
    return element.tag.rpartition("}")[2] if isinstance(element.tag, str) else ""


def text_of(segment: Element) -> str:
    """The text of a segment, on one line and without inline codes."""
    return _LAYOUT_SPACE.sub(" ", "".join(_pieces(segment))).strip()


def other_languages(path: PathLike, languages: LanguagePair, found: set[str]) -> TwinmineError:
    listed = ", ".join(sorted(found - {""})) or "not stated"
    return TwinmineError(
        f"{path} has no text in both {languages[0]} and {languages[1]}. Its languages are {listed}."
    )


def _pieces(element: Element) -> Iterator[str]:
    yield element.text or ""
    for child in element:
        name = local_name(child)
        if name in _NATIVE_CODES:
            kind = child.get("subType") or child.get("ctype") or child.get("type")
            yield " " if kind in _SPACING_TYPES else ""
        elif name:
            yield from _pieces(child)
        yield child.tail or ""
