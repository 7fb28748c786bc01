"""What part each word can play in a term, told from the corpus alone: no tagger, no stop list."""

from typing import NamedTuple

import numpy as np

from bitext.ragged import Bools, Floats, Ints, Ragged, offsets_of
from bitext.tokens import fold, is_word
from bitext.vocabulary import number_distinct
from tmtrain.phrases.linked import LinkedText

JOINERS = ("-", "‐", "'", "・", "·")  # the marks that may stand inside a term

_CLOSERS = tuple(".,;:?!)。、،؟।")
_COMMON = 0.0004  # of all tokens; only commoner words can be function words
_VERY_COMMON = 0.003
_RARELY = 0.02
_FAITHFUL = 0.4
_LOYAL = 0.3  # how much of a content word's company is that of its likeliest translation


class Roles(NamedTuple):
    """One side's folded tokens, and what is known of each of its words."""

    words: list[str]
    tokens: Ragged
    counts: Ints
    content: Bools  # neither a function word, nor a number or mark
    opens: Floats  # from 0 to 1: how well it can open a noun phrase
    closes: Floats

    def neighbours(self) -> tuple[Ints, Ints]:
        """Each two content tokens of a clause with at most two function words between them."""
        places = np.flatnonzero(self.content[self.tokens.values])
        left, right = places[:-1], places[1:]
        sentences, barriers = self.tokens.row_numbers(), self.barriers()
        near = (right - left <= 3) & (barriers[left] == barriers[right])
        near &= sentences[left] == sentences[right]
        return left[near], right[near]

    def barriers(self) -> Ints:
        """For each token, how many come before it that no term may hold."""
        allowed = np.array([word[0].isalpha() or word in JOINERS for word in self.words], bool)
        return offsets_of(~allowed[self.tokens.values])


def roles_of(text: LinkedText) -> tuple[Roles, Roles]:
    """Two signs hold in most languages: the commonest word (`the`, `de`, `的`) comes before noun
    phrases, and these may end a clause. Function words do neither, or have no steady translation.
    """
    foldings = [number_distinct(map(fold, surfaces)) for surfaces in text.surfaces]
    tokens = [side.mapped(folding) for side, (folding, _) in zip(text.sides, foldings, strict=True)]
    counts = [np.bincount(tokens[s].values, minlength=len(foldings[s][1])) for s in (0, 1)]
    linked = [tokens[side].values[text.links[side]].astype(np.int64) for side in (0, 1)]
    keys, together = np.unique(linked[0] << 32 | linked[1], return_counts=True)
    partners = keys >> 32, keys & 0xFFFFFFFF
    dice = 2 * together / (counts[0][partners[0]] + counts[1][partners[1]])

    drafts, floating = [], []
    for side, (_, words) in enumerate(foldings):
        lettered = np.array([is_word(word) and not word[0].isdigit() for word in words], bool)
        after_commonest, before_end = _company(tokens[side], words, counts[side] * lettered)
        loyalty = np.zeros(len(words))
        np.maximum.at(loyalty, partners[side], dice)
        common = counts[side] > max(_COMMON * len(tokens[side].values), 10)
        floating.append(common & (before_end < _RARELY) & (after_commonest < _RARELY))
        shares = counts[side] / len(tokens[side].values)
        wandering = common & (loyalty < _LOYAL) | (before_end < _RARELY) & (
            shares > 2 * _VERY_COMMON
        )
        # In `pomme de terre` one end or the other goes unlinked, and is yet a content word.
        opens_phrase = (after_commonest >= _RARELY) & (_faithfulness(tokens[side], 1) > _FAITHFUL)
        closes_phrase = (before_end >= 0.1) & (_faithfulness(tokens[side], -2) > _FAITHFUL)
        function = wandering & ~opens_phrase & ~closes_phrase
        function |= floating[side] & (shares > _VERY_COMMON)
        content = lettered & ~function
        opens, closes = np.minimum(after_commonest / 0.05, 1), np.minimum(before_end / 0.1, 1)
        drafts.append(Roles(words, tokens[side], counts[side], content, opens, closes))

    def settled(side: int) -> Roles:
        """The signs are weak in any one language, so a word's translations have their say."""
        own, other = drafts[side], drafts[1 - side]

        def share_linked_to(marked: Bools) -> Floats:
            links = np.bincount(linked[side], marked[linked[1 - side]], len(own.words))
            return links / np.maximum(np.bincount(linked[side], minlength=len(own.words)), 1)

        doubted = share_linked_to(floating[1 - side] | ~other.content) > 0.5
        function = floating[side] & doubted | (share_linked_to(~other.content) > 0.6)
        return own._replace(content=own.content & ~function)

    return settled(0), settled(1)


def _faithfulness(tokens: Ragged, distance: int) -> Floats:
    """The share of each word's tokens that have its commonest neighbour at that distance."""
    values = tokens.values.astype(np.int64)
    pairs, together = np.unique(values << 32 | np.roll(values, -distance), return_counts=True)
    counts = np.bincount(values)
    most = np.zeros(len(counts))
    np.maximum.at(most, pairs >> 32, together)
    return most / counts


def _company(tokens: Ragged, words: list[str], word_counts: Ints) -> tuple[Floats, Floats]:
    """The share of each word's tokens that follow the commonest word, and that end a clause."""
    values = tokens.values
    closers = np.array([word in _CLOSERS for word in words], bool)
    ends = np.append(closers[values[1:]], True)
    ends[tokens.offsets[1:] - 1] = True
    follows = np.append(False, values[:-1] == word_counts.argmax())
    totals = np.bincount(values, minlength=len(words))

    def share(marked: Bools) -> Floats:
        """A rare word is taken for an average one."""
        return np.asarray((np.bincount(values, marked, len(words)) + marked.mean()) / (totals + 1))

    return share(follows), share(ends)
