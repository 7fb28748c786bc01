"""Pairs that links propose (Resnik and Smith's STRAND, and hreflang), and the link graph."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise, product

import numpy as np
from scipy.sparse import csr_array

from bitext.languages import compatible, language_of_tag
from bitext.ragged import Ragged
from miner.markers import language_of_link
from miner.pair.names import Proposals
from miner.pair.sides import Side
from miner.pair.site import Profile

_PARENT_REACH = 8  # links between the two versions on a parent page


def _numbers_by_url(side: Side) -> dict[str, list[int]]:
    numbers: dict[str, list[int]] = defaultdict(list)
    for url, number in side.addresses:
        numbers[url].append(number)
        folder, _, name = url.rpartition("/")
        if name.startswith("index.") and "?" not in name:
            numbers[f"{folder}/"].append(number)
    return dict(numbers)


def by_links(profiles: Sequence[Profile], first: Side, second: Side) -> dict[str, Proposals]:
    """The pairs proposed by `hreflang`, by a language `switcher`, and by a common `parent`."""
    sides = first, second
    languages = first.language, second.language
    numbers = [_numbers_by_url(side) for side in sides]
    found: dict[str, Proposals] = {"hreflang": set(), "switcher": set(), "parent": set()}
    for profile in profiles:
        named = []
        for place, link in enumerate(profile.page.links):
            for side in (0, 1):
                if link.url not in numbers[side]:
                    continue
                if compatible(language_of_link(link, languages) or "?", languages[side]):
                    named.append((place, side, link.url))
                    ends = [numbers[1 - side].get(profile.page.url, []), numbers[side][link.url]]
                    way = "hreflang" if language_of_tag(link.hreflang) else "switcher"
                    found[way].update(product(ends[1 - side], ends[side]))
        # Each link has one twin, so a list "English French English French" is read two by two.
        used = -1
        for (place, side, url), (next_place, next_side, next_url) in pairwise(named):
            if side != next_side and place != used and next_place - place <= _PARENT_REACH:
                urls = (url, next_url) if side == 0 else (next_url, url)
                found["parent"].update(product(numbers[0][urls[0]], numbers[1][urls[1]]))
                used = next_place
    return found


def link_graph(side: Side) -> csr_array:
    """Which of a side's pages link to which."""
    numbers = _numbers_by_url(side)
    targets = Ragged.from_rows(
        [
            sorted({n for link in profile.page.links for n in numbers.get(link.url, ())} - {own})
            for own, profile in enumerate(side.profiles)
        ]
    )
    ones = np.ones(len(targets.values), np.float32)
    return csr_array((ones, targets.values, targets.offsets), (len(side), len(side)))
