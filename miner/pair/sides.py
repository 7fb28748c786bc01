"""Which pages stand for a language: the others are foreign, duplicates or untranslated copies."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from bitext.identify import can_identify
from bitext.languages import LanguagePair
from miner.pair.site import LEAST_SHARE, Profile, size

NO_TEXT = "no text"
OTHER_LANGUAGE = "in another language"
DUPLICATE = "duplicate of another page"
UNTRANSLATED = "untranslated copy"

_MOST_FOREIGN = 0.15
_COPIED = 0.5
_PRINT_DIFFERENCE = 0.05
_MOST_COMPARED = 20


@dataclass
class Side:
    """One language's distinct pages, in URL order."""

    language: str
    profiles: list[Profile] = field(default_factory=list)
    # Each address of a page, or of a duplicate of it, with the page's number.
    addresses: list[tuple[str, int]] = field(default_factory=list)
    left_out: dict[str, str] = field(default_factory=dict)  # the reason, by page id

    def __len__(self) -> int:
        return len(self.profiles)


def choose_side(profiles: Sequence[Profile], languages: LanguagePair) -> Side:
    """The pages that stand for the first of `languages`."""
    language = languages[0]
    side = Side(language)
    suited = []
    for profile in profiles:
        if reason := _unsuited(profile, languages):
            side.left_out[profile.page.id] = reason
        else:
            suited.append(profile)

    originals = _Originals()
    stands_for: list[tuple[str, Profile]] = []
    for profile in sorted(suited, key=lambda profile: _preference(profile, language)):
        dressed_otherwise = profile.votes(language) < 0
        original = originals.repeated_by(profile)
        if original is None and dressed_otherwise:
            original = originals.mostly_holding(profile)
        if original is None:
            original = profile
            originals.add(profile)
            side.profiles.append(profile)
        else:
            side.left_out[profile.page.id] = UNTRANSLATED if dressed_otherwise else DUPLICATE
        if original is profile or not dressed_otherwise:
            stands_for.append((profile.page.url, original))

    side.profiles.sort(key=lambda profile: (profile.page.url, profile.page.variant))
    numbers = {id(profile): number for number, profile in enumerate(side.profiles)}
    side.addresses = sorted((url, numbers[id(profile)]) for url, profile in stands_for)
    return side


def _unsuited(profile: Profile, languages: LanguagePair) -> str:
    if not profile.prose:
        return NO_TEXT
    own, other = map(profile.share, languages)
    votes = profile.votes(languages[0])
    if not can_identify(languages[0]):
        return "" if votes > 0 and other < 1 - LEAST_SHARE else OTHER_LANGUAGE
    if own < LEAST_SHARE:
        return UNTRANSLATED if votes > 0 and other > 0.5 else OTHER_LANGUAGE
    if votes < 0 and own < 0.5:
        return OTHER_LANGUAGE
    belongs = votes > 0 or (votes == 0 and own >= 0.5)
    return "" if belongs or 1 - own - other < _MOST_FOREIGN else OTHER_LANGUAGE


def _preference(profile: Profile, language: str) -> tuple[object, ...]:
    """The original comes before its copies, print versions and addresses with session ids."""
    page = profile.page
    points_elsewhere = page.meta.get("canonical", page.url) != page.url
    return -profile.votes(language), points_elsewhere, len(page.url), page.url, page.variant


class _Originals:
    """The pages chosen so far, found by their text."""

    def __init__(self) -> None:
        self._by_texts: dict[frozenset[str], Profile] = {}
        self._by_longest: dict[str, list[frozenset[str]]] = {}
        self._first_with: dict[str, Profile] = {}

    def add(self, profile: Profile) -> None:
        texts = self._texts(profile)
        self._by_texts[texts] = profile
        self._by_longest.setdefault(self._longest(texts), []).append(texts)
        for block in profile.prose:
            self._first_with.setdefault(block.text, profile)

    def repeated_by(self, profile: Profile) -> Profile | None:
        """The page with the same text, but for the little that a print version adds or lacks."""
        texts = self._texts(profile)
        if texts in self._by_texts:
            return self._by_texts[texts]
        allowed = _PRINT_DIFFERENCE * sum(map(len, texts))
        for other in self._by_longest.get(self._longest(texts), ())[:_MOST_COMPARED]:
            if (texts < other or other < texts) and sum(map(len, texts ^ other)) <= allowed:
                return self._by_texts[other]
        return None

    def mostly_holding(self, copy: Profile) -> Profile | None:
        """The page that holds the largest part of this one's prose, if most of it is known."""
        shared: Counter[int] = Counter()
        holders = {}
        for block in copy.prose:
            if holder := self._first_with.get(block.text):
                shared[id(holder)] += len(block.text)
                holders[id(holder)] = holder
        if shared.total() < _COPIED * size(copy.prose):
            return None
        return holders[shared.most_common(1)[0][0]]

    @staticmethod
    def _texts(profile: Profile) -> frozenset[str]:
        body = [block.text for block in profile.prose if block.tag != "title"]
        code = [block.text for block in profile.content if block.code]
        return frozenset(body + code if body else [profile.prose[0].text])

    @staticmethod
    def _longest(texts: frozenset[str]) -> str:
        return max(zip(map(len, texts), texts, strict=True))[1]


def is_copy(first: Profile, second: Profile) -> bool:
    """Whether one page only repeats the other's prose, with next to nothing translated."""
    repeated = {block.text for block in first.prose} & {block.text for block in second.prose}
    return any(
        size([block for block in prose if block.text not in repeated]) < LEAST_SHARE * size(prose)
        for prose in (first.prose, second.prose)
    )
