"""Paragraphs from lines that were wrapped to fit a page."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

from bitext.tokens import is_unspaced

_WORD = re.compile(r"\w+(?:-\w+)*")
_HYPHENS = "-\u00ad\u2010"
_SENTENCE_END = re.compile(r"[.!?:。！？।۔؟][\"'”’»)」]*$")
_LIST_ITEM = re.compile(r"[•◦▪‣*–-]\s|\(?\d{1,2}[.)]\s")


def ends_sentence(line: str) -> bool:
    return _SENTENCE_END.search(line) is not None


def starts_item(line: str) -> bool:
    return _LIST_ITEM.match(line) is not None


def count_words(lines: Iterable[str]) -> Counter[str]:
    return Counter(word for line in lines for word in _WORD.findall(line.lower()))


def join_lines(lines: Sequence[str], words: Counter[str]) -> str:
    """One paragraph. A hyphen at a line's end stays if the document's `words` spell it so."""
    parts = [lines[0]]
    for line in lines[1:]:
        last = parts[-1]
        if len(last) > 1 and last[-1] in _HYPHENS and last[-2].isalpha() and line[0].isalnum():
            head, tail = _WORD.findall(last.lower())[-1], _WORD.findall(line.lower())[0]
            compound = not line[0].islower() or words[f"{head}-{tail}"] > words[head + tail]
            parts[-1] = last[:-1] + ("-" if compound else "")
        elif not (is_unspaced(last[-2:]) and is_unspaced(line[:2])):
            parts.append(" ")
        parts.append(line)
    return "".join(parts)
