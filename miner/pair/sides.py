"""Which pages stand for a language: the others are foreign, duplicates or untranslated copies."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from bitext.identify import can_identify
from bitext.languages import LanguagePair
from miner.pair.site import Profile, size

NO_TEXT = "no text"
OTHER_LANGUAGE = "in another language"
DUPLICATE = "duplicate of another page"
UNTRANSLATED = "untranslated copy"

LEAST_SHARE = 0.08  # of a page's prose: a half-translated page still gives its translated part
_MOST_FOREIGN = 0.15
_COPIED = 0.5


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

    by_text: dict[tuple[str, ...], Profile] = {}
    first_with: dict[str, Profile] = {}
    stands_for: list[tuple[str, Profile]] = []
    for profile in sorted(suited, key=lambda profile: _preference(profile, language)):
        own = (block for block in profile.content if block.code)
        texts = tuple(block.text for block in (*profile.prose, *own))
        original = by_text.get(texts)
        dressed_otherwise = profile.votes(language) < 0
        if original is None and dressed_otherwise:
            original = _original_of(profile, first_with)
        if original is None:
            original = by_text[texts] = profile
            side.profiles.append(profile)
            for block in profile.prose:
                first_with.setdefault(block.text, profile)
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


def _original_of(copy: Profile, first_with: dict[str, Profile]) -> Profile | None:
    """The page that already holds most of this one's prose, if there is one."""
    shared: Counter[int] = Counter()
    holders = {}
    for block in copy.prose:
        if holder := first_with.get(block.text):
            shared[id(holder)] += len(block.text)
            holders[id(holder)] = holder
    if shared.total() < _COPIED * size(copy.prose):
        return None
    return holders[shared.most_common(1)[0][0]]


def is_copy(first: Profile, second: Profile) -> bool:
    """Whether one page only repeats the other's prose, with next to nothing translated."""
    repeated = {block.text for block in first.prose} & {block.text for block in second.prose}
    return any(
        size([block for block in prose if block.text not in repeated]) < LEAST_SHARE * size(prose)
        for prose in (first.prose, second.prose)
    )
