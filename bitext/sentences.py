"""Splitting a paragraph into sentences.

The terminators are Unicode's (UAX #29). A full stop is the only doubtful one, and is judged by the
words around it. The aligner rejoins what is split too finely, so the abbreviations listed are just
the common ones that stand before a capital or a number.
"""

from collections.abc import Iterable, Iterator

import regex

from bitext.languages import base

_ABBREVIATIONS = {
    "bg": "г гр ул бул проф д-р напр вж",
    "ca": "sr sra dra av núm pàg",
    "cs": "např tzv tj resp str sv ing mgr doc judr mudr",
    "da": "hr fr bl.a f.eks ca jf evt inkl pga",
    "de": "bzw ca evtl ggf vgl sog inkl zzgl hr hrn fr str abs abb bzgl usw geb mio mrd sek dt",
    "el": "κ κα δρ βλ σελ αρ",
    "en": "mr mrs ms messrs mt gen gov sen rep rev col lt sgt capt hon pres approx incl esp viz",
    "es": "sr sra srta sres dra ud uds lic ing av avda ej ee",
    "et": "nt hr pr vt lk nn",
    "fi": "esim mm ns ks vrt",
    "fr": "mm mme mlle mgr me pr ste ex av bd env",
    "hi": "डॉ प्रो श्री",
    "hu": "pl ún ill kb id ifj",
    "it": "sig sigg dott avv ing on es cfr",
    "nl": "dhr mevr mr ir drs bijv bv blz ca",
    "no": "hr f.eks bl.a ca jf evt",
    "pl": "np tzw tj ul al inż mgr im św ok godz zob tzn wg",
    "pt": "sr sra srta dra exmo exma av ex eng",
    "ro": "dl dna str ex",
    "ru": "ул им св проф акад напр см ср рис табл стр гл тов",
    "sv": "t.ex bl.a ca jfr resp",
    "tr": "doç av sn bkz örn yrd",
    "uk": "вул ім св проф напр див рис табл",
}
_EVERYWHERE = "dr prof st vs cf"
_BEFORE_NUMBERS = "no nos nr núm art fig figs sec ch chap vol pp pág pag tab eq op tel ver "
_BEFORE_NUMBERS += "jan feb mar apr jun jul aug sep sept oct nov dec kap bd ca"
_TITLES = {
    language: frozenset(f"{words} {_EVERYWHERE}".split())
    for language, words in [*_ABBREVIATIONS.items(), ("", "")]
}
_NUMBERED = frozenset(_BEFORE_NUMBERS.split())
# These write "the third" as "3."
_DOTTED_ORDINALS = frozenset(
    ["bs", "cs", "da", "de", "et", "fi", "hr", "hu", "is", "lv", "no", "pl", "sk", "sl", "sr", "tr"]
)

_WIDE = "。！？｡"
_CLOSER = r"""(?:["'’”“»«›)\]）」』】》]|\s[»›](?!\w))"""
_STOP = r"[\p{Sentence_Terminal}…]"
_WIDE_END = rf"[{_WIDE}][{_WIDE}.!?]*+[’”)）」』】》]*+"
_END = rf"(?:{_WIDE_END}|{_STOP}++{_CLOSER}*+(?:\[\d+\])*+)\s*+"
_find_ends = regex.compile(_END).finditer
_find_greek_ends = regex.compile(rf"{_END}|(?<=\p{{Greek}})[;\u037e]\s+").finditer
# Thai and Lao end both sentences and clauses with a mere space, so only long stretches are cut.
_find_spaced_ends = regex.compile(
    r"\G.{70,}?[\p{Thai}\p{Lao}]\s++(?=[\p{Thai}\p{Lao}].{40})", regex.S
).finditer
_FINDERS = {"el": _find_greek_ends, "th": _find_spaced_ends, "lo": _find_spaced_ends}
_ends_wide = regex.compile(rf"[{_WIDE}；：，][’”)）」』】》]*$").search
_continues = regex.compile(r"""[("'“‘«\s]*\p{Ll}|[,;:，、；]""").match
_quoted_clause_goes_on = regex.compile(r"(?<=[」』）])[とっのがをはにで]").match
_is_initials = regex.compile(r"(?:\p{L}{1,2}\.-?)*[\p{Lu}\p{Ll}]|(?:\p{L}\.)+\p{L}{1,2}").fullmatch
_is_label = regex.compile(r"(?:\S+\s)?(?:[\dA-Z]{1,3}\.)*(?:\d{1,3}|[IVX]{1,5})").fullmatch
_OPENERS = "([\"'“‘«„¿¡"
_LONGEST_ABBREVIATION = 24


def split_sentences(text: str, language: str) -> list[str]:
    """The sentences of a paragraph, trimmed. Nothing but white space is lost."""
    sentences, start = [], 0
    for end in _sentence_ends(text, base(language)):
        sentences.append(text[start:end].strip())
        start = end
    if last := text[start:].strip():
        sentences.append(last)
    return sentences


def join_sentences(sentences: Iterable[str]) -> str:
    """One text, with spaces between the sentences unless their script has none."""
    joined = ""
    for sentence in filter(None, sentences):
        joined += sentence if not joined or _ends_wide(joined[-4:]) else f" {sentence}"
    return joined


def _sentence_ends(text: str, language: str) -> Iterator[int]:
    start = 0
    for match in _FINDERS.get(language, _find_ends)(text):
        mark, end = match.span()
        if end == len(text):
            break
        if text[mark] in _WIDE:
            if text[end] in "，、；" or _quoted_clause_goes_on(text, end):
                continue
        elif not text[end - 1].isspace() or (language != "ka" and _continues(text, end)):
            # Georgian has no capitals, so its small letters say nothing.
            continue
        elif text[mark] == "." and text[mark + 1].isspace():
            before = text[max(start, mark - _LONGEST_ABBREVIATION) : mark]
            if _is_abbreviation(before, text[end], language):
                continue
            if mark - start <= _LONGEST_ABBREVIATION and _is_label(before):
                continue
        start = end
        yield end


def _is_abbreviation(before: str, following: str, language: str) -> bool:
    """Whether the last word of `before` owns the full stop after it."""
    word = before.rpartition(" ")[2].lstrip(_OPENERS)
    if word.isdecimal():
        return len(word) <= 2 and language in _DOTTED_ORDINALS
    folded = word.lower()
    return (
        folded in _TITLES.get(language, _TITLES[""])
        or (following.isdecimal() and folded in _NUMBERED)
        or _is_initials(word) is not None
    )
