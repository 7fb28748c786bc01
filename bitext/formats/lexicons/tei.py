"""FreeDict's dictionaries in TEI XML."""

import re
from pathlib import Path
from typing import Any

from lxml import etree

from bitext.errors import TwinmineError
from bitext.files import PathLike, open_bytes
from bitext.formats.lexicons.glosses import glosses_of, parts_of
from bitext.formats.lexicons.listing import Listing
from bitext.languages import LanguagePair, parse_pair

_SENSE_NUMBER = re.compile(r"\b\d+\. ")


def freedict_languages(title: str, path: PathLike) -> LanguagePair | None:
    """From a title such as `English-French FreeDict Dictionary`, or a name with `eng-fra`."""
    found = re.findall(r"^\s*(\w+) ?- ?(\w+)", title)
    found += re.findall(r"(?<![a-z])([a-z]{3})-([a-z]{3})(?![a-z])", Path(path).name)
    for names in found:
        try:
            return parse_pair(names)
        except TwinmineError:
            continue
    return None


def plural_senses(text: str) -> str:
    """The senses in `Plural of X: 1. door 2. gate`, between semicolons."""
    return _SENSE_NUMBER.sub(";", text.partition(":")[2])


def _own_text(element: Any) -> str:
    """The element's text, without that of the notes inside it."""
    pieces = [element.text or ""]
    for child in element:
        if isinstance(child.tag, str) and etree.QName(child).localname not in ("note", "usg"):
            pieces.append(_own_text(child))
        pieces.append(child.tail or "")
    return "".join(pieces)


def _parts_at(element: Any) -> int:
    """The parts of speech of the nearest enclosing sense or entry that states any."""
    for around in element.iterancestors("{*}sense", "{*}hom", "{*}entry"):
        labels = around.findall("{*}gramGrp/{*}pos") + around.findall("{*}form/{*}gramGrp/{*}pos")
        if labels:
            return parts_of(" ".join(label.text or "" for label in labels))
    return 0


def _glosses(entry: Any, english: bool) -> list[tuple[str, int]]:
    quoted = [
        (quote, _own_text(quote))
        for cited in entry.iter("{*}cit")
        # A citation inside another translates an example, not the headword.
        if cited.get("type", "").startswith("trans") and not cited.getparent().tag.endswith("cit")
        for quote in cited.iterfind("{*}quote")
    ] + [(old_style, _own_text(old_style)) for old_style in entry.iter("{*}tr")]
    # Beside translations, a definition is in the headword's own language.
    defined = [(element, _own_text(element)) for element in entry.iter("{*}def")]
    plurals = [
        (note, plural_senses(_own_text(note)))
        for note in entry.iterfind("{*}sense/{*}note[@type='def']")
    ]
    return [
        gloss
        for element, text in quoted or defined or plurals
        for gloss in glosses_of(text, ";,", _parts_at(element), english)
    ]


def read_tei(path: PathLike, languages: LanguagePair | None = None) -> Listing:
    """`languages` serves for a file that does not name its own."""
    listing = Listing(languages=freedict_languages("", path))
    with open_bytes(path) as stream:
        tags = "{*}titleStmt", "{*}entry"
        events = etree.iterparse(stream, tag=tags, recover=True, resolve_entities=False)
        try:
            for _, element in events:
                if element.tag.endswith("titleStmt"):
                    title = element.findtext("{*}title") or ""
                    listing.languages = freedict_languages(title, path)
                    continue
                spellings = [
                    _own_text(spelling).strip()
                    for form in element.iterfind("{*}form")
                    for spelling in form.iter("{*}orth")
                    if spelling.getparent().get("type") != "infl"
                ]
                if any(spellings):
                    english = (listing.languages or languages or ("", ""))[1] == "en"
                    listing.add_article(spellings, _glosses(element, english))
                else:
                    listing.reject(element.sourceline, "an entry with no headword")
                element.clear()
        except etree.XMLSyntaxError as error:
            raise TwinmineError(f"{path} is not XML: {error}.") from error
        for fault in events.error_log.filter_from_errors():
            listing.reject(fault.line, fault.message)
    listing.malformed.sort()
    return listing
