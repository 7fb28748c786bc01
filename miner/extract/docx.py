"""A Word document to a page."""

import io
import zipfile
import zlib

from lxml import etree

from bitext.records import Block, Page
from miner.extract.html import clean_text
from miner.extract.unreadable import Unreadable

_MAX_XML_BYTES = 256 * 2**20
_COMPOUND_FILE = b"\xd0\xcf\x11\xe0"  # Office wraps an encrypted document in one
_SEPARATORS = {"tab": " ", "br": " ", "cr": " ", "noBreakHyphen": "-"}


def read_docx(url: str, body: bytes) -> Page:
    """The body's paragraphs and table cells. Headers, footers and deleted text are left out."""
    if body.startswith(_COMPOUND_FILE):
        raise Unreadable("encrypted document")
    blocks = []
    try:
        with zipfile.ZipFile(io.BytesIO(body)) as archive:
            if archive.getinfo("word/document.xml").file_size > _MAX_XML_BYTES:
                raise Unreadable("too large")
            with archive.open("word/document.xml") as xml:
                for _, paragraph in etree.iterparse(xml, tag="{*}p", resolve_entities=False):
                    # A text box is stored twice: as a drawing, and as a fallback for old readers.
                    repeated = next(paragraph.iterancestors("{*}Fallback"), None) is not None
                    if not repeated and (text := _text_of(paragraph)):
                        blocks.append(Block(text, _tag_of(paragraph)))
                    paragraph.clear()
    except (zipfile.BadZipFile, zlib.error, KeyError, RuntimeError, etree.XMLSyntaxError) as error:
        raise Unreadable("damaged document") from error
    return Page(url, tuple(blocks), title=blocks[0].text[:200] if blocks else "")


def _text_of(paragraph: etree._Element) -> str:
    pieces = []
    for element in paragraph.iter("{*}t", *(f"{{*}}{name}" for name in _SEPARATORS)):
        if next(element.iterancestors("{*}moveFrom", "{*}rt"), None) is None:  # moved, or a reading
            pieces.append(_SEPARATORS.get(etree.QName(element).localname, element.text or ""))
    return clean_text("".join(pieces))


def _tag_of(paragraph: etree._Element) -> str:
    style = paragraph.find("{*}pPr/{*}pStyle")
    name = "" if style is None else "".join(style.attrib.values()).lower()
    if name.startswith(("heading", "title")) or paragraph.find("{*}pPr/{*}outlineLvl") is not None:
        return "h2"
    return "td" if etree.QName(paragraph.getparent()).localname == "tc" else "p"
