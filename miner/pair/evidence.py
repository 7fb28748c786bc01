"""Finding the pairs worth weighing, and measuring each of them in every way."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array, hstack

from bitext.lexicon import Lexicon
from bitext.ragged import Floats, Ints
from miner.pair import links, names
from miner.pair.blocks import Blocks
from miner.pair.content import Content, Space, markup_terms, shared_space, term_space
from miner.pair.sides import Side
from miner.pair.site import Profile
from miner.pair.structure import Structure

WAYS = ("name", "rule", "hreflang", "switcher", "parent")

_NEIGHBOURS = {"words": 4, "opening": 2, "cognates": 3, "markup": 2, "neighbours": 2, "shapes": 4}
_MOST_PROPOSALS = 3  # a page that more pages point to is a home page or an error page


@dataclass(frozen=True)
class Candidates:
    """Pairs of page numbers, in order, with one array for each kind of evidence."""

    first: Ints
    second: Ints
    evidence: Mapping[str, Floats]

    def __len__(self) -> int:
        return len(self.first)

    def pairs(self) -> list[tuple[int, int]]:
        return list(zip(self.first.tolist(), self.second.tolist(), strict=True))

    def proposed(self) -> Floats:
        """How firmly an address or a link proposes each pair, from 0 to 1."""
        return np.max([self.evidence[way] for way in WAYS], axis=0)


class Witness:
    """Holds what can be measured on two sides of a site, and gives candidates round by round."""

    def __init__(
        self, profiles: Sequence[Profile], first: Side, second: Side, markers: Sequence[str]
    ) -> None:
        self._sides = first, second
        blocks = Blocks(first, second)
        self._content, self._structure = Content(blocks), Structure(blocks)
        self._sketches: Ints | None = None
        self._by_words: set[tuple[int, int]] = set()
        self._graphs = links.link_graph(first), links.link_graph(second)
        self._proposals = links.by_links(profiles, first, second)
        self._proposals["name"] = names.by_markers(first, second)
        if markers:
            self._proposals["name"] |= names.by_given_markers(first, second, markers)
        self._spaces = {
            "cognates": self._content.cognates(),
            "markup": term_space(markup_terms(first), markup_terms(second)),
        }
        self._retrieved = term_space(*self._structure.shapes()).neighbours(_NEIGHBOURS["shapes"])
        for name, space in self._spaces.items():
            self._retrieved |= space.neighbours(_NEIGHBOURS[name])

    def learn(self, lexicon: Lexicon) -> None:
        """From now on, also compare the words that this lexicon translates."""
        spaces, self._sketches = self._content.translations(lexicon)
        self._spaces |= spaces
        self._by_words = set().union(*(s.neighbours(_NEIGHBOURS[n]) for n, s in spaces.items()))

    def candidates(self, sure: Sequence[tuple[int, int]]) -> Candidates:
        """The candidates, given the pairs that are sure so far and what they have taught."""
        sides = self._sides
        urls = ((sides[0].profiles[a].page.url, sides[1].profiles[b].page.url) for a, b in sure)
        proposals = self._proposals | {"rule": names.by_rules(*sides, names.learn_rules(urls))}
        taught = {"neighbours": self._neighbour_space(sure)} if sure else {}
        pairs = self._retrieved.union(self._by_words, sure, *proposals.values())
        for name, space in taught.items():
            pairs |= space.neighbours(_NEIGHBOURS[name])
        ordered = sorted(
            (a, b) for a, b in pairs if sides[0].profiles[a] is not sides[1].profiles[b]
        )
        first, second = np.array(ordered, np.int64).reshape(-1, 2).T

        evidence = {n: s.cosines(first, second) for n, s in (self._spaces | taught).items()}
        for way, proposed in proposals.items():
            marked = np.array([pair in proposed for pair in ordered], np.float32)
            crowd = np.maximum(*(np.bincount(end, marked)[end] for end in (first, second)))
            evidence[way] = np.where(crowd > _MOST_PROPOSALS, marked / np.maximum(crowd, 1), marked)
        log_ratio = self._log_ratio(sure)
        evidence["length"] = self._structure.log_ratios(first, second) - log_ratio
        evidence["tags"] = self._structure.tag_agreement(first, second)
        evidence["blocks"] = self._structure.block_evidence(
            first, second, log_ratio, self._sketches
        )
        attainable = self._structure.attainable(first, second, self._sketches is not None)
        evidence["fit"] = evidence["blocks"] / (attainable + 3)
        return Candidates(first, second, evidence)

    def _log_ratio(self, sure: Sequence[tuple[int, int]]) -> float:
        """How much longer the second language runs: learned from pairs, or else from all pages."""
        if known := sure or sorted(set().union(*self._proposals.values())):
            return float(np.median(self._structure.log_ratios(*np.array(known).T)))
        return self._structure.overall_log_ratio()

    def _neighbour_space(self, sure: Sequence[tuple[int, int]]) -> Space:
        """Pages as the sure pairs that they link to, and that link to them."""
        halves = []
        for graph, members in zip(self._graphs, np.array(sure).T, strict=True):
            halves.append(csr_array(hstack([graph[:, members], graph[members].T], format="csr")))
        return shared_space(*halves)
