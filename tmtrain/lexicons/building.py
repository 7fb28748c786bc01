"""A lexicon from weighted pairs of terms, wherever they were read or found."""

from collections.abc import Mapping, Sequence

import numpy as np

from bitext.formats.lexicons.listing import LONGEST_TERM, Listing
from bitext.languages import LanguagePair
from bitext.lexicon import Lexicon
from bitext.phrases import fold_phrases, unpointed
from bitext.ragged import Floats, Ints
from bitext.tokens import fold, is_unspaced
from bitext.vocabulary import number_distinct
from tmtrain.lexicons.entries import Entries


def lexicon_of_pairs(
    pairs: Mapping[tuple[str, str], float], languages: LanguagePair, origin: str
) -> Lexicon:
    """From counts or scores of pairs of terms that are already folded."""
    (firsts, words0), (seconds, words1) = (number_distinct(p[s] for p in pairs) for s in (0, 1))
    entries = Entries.plain(firsts, seconds, np.fromiter(pairs.values(), np.float64))
    tables = entries.normalised(), entries.swapped().normalised()
    return _lexicon(languages, (words0, words1), tables, origin)


def lexicon_of_listing(listing: Listing, languages: LanguagePair, origin: str) -> Lexicon:
    """A dictionary's weights are shared out in each direction.

    A trained table keeps its probabilities. If it has one direction only, the other follows by
    Bayes' rule, with all given words taken as equally likely.
    """
    side = listing.given or 0
    trained = listing.given is not None
    given = _Terms(listing.terms[side], trained)
    generated = _Terms([*listing.terms[1 - side], *listing.null], trained)
    size = len(listing.weights)
    entries = Entries.plain(given.numbers, generated.numbers[:size], np.array(listing.weights))
    entries = entries._replace(parts=np.array(listing.parts, np.uint16))
    usable = given.usable[entries.given] & generated.usable[entries.generated]
    distinct = given.averaged(entries.take(usable)) if trained else entries.take(usable).summed()
    if listing.backward:
        backward = entries.swapped()._replace(weights=np.array(listing.backward))
        backward = generated.averaged(backward.take(usable))
    else:
        backward = distinct.swapped().normalised()
    null = None
    if listing.null:
        row = np.bincount(generated.numbers[size:], [*listing.null.values()], len(generated.words))
        null = np.zeros(len(given.words), np.float32), row.astype(np.float32)
    lexicon = _lexicon(
        (languages[side], languages[1 - side]),
        (given.words, generated.words),
        (distinct if trained else distinct.normalised(), backward),
        origin,
        null,
    )
    return lexicon.reversed() if side else lexicon


class _Terms:
    """The folded terms of one column, and the number of each row's."""

    def __init__(self, column: Sequence[str], pretokenized: bool) -> None:
        spelling_numbers, spellings = number_distinct(column)
        spellings = [text if len(text) <= LONGEST_TERM else "" for text in spellings]
        if pretokenized:
            # Other tools' tokens stay whole, unless only our own cuts could match our text.
            recut = iter(fold_phrases([text for text in spellings if is_unspaced(text)]))
            folded = [
                next(recut) if is_unspaced(text) else " ".join(map(fold, text.split()))
                for text in spellings
            ]
        else:
            folded = fold_phrases(list(map(unpointed, spellings)))
        word_numbers, self.words = number_distinct(folded)
        self.numbers: Ints = word_numbers[spelling_numbers]
        self.usable = np.fromiter(map(bool, self.words), bool, len(self.words))
        self._spellings = np.bincount(word_numbers)

    def averaged(self, entries: Entries) -> Entries:
        """Distinct entries given these terms. The rows of `The` and `the` become their mean."""
        return entries._replace(weights=entries.weights / self._spellings[entries.given]).summed()


def _lexicon(
    languages: LanguagePair,
    words: tuple[list[str], list[str]],
    entries: tuple[Entries, Entries],
    origin: str,
    null: tuple[Floats, Floats] | None = None,
) -> Lexicon:
    tables = entries[0].table(len(words[0])), entries[1].table(len(words[1]))
    counts = np.zeros(len(words[0]), np.float32), np.zeros(len(words[1]), np.float32)
    return Lexicon(languages, words, tables, counts, (origin,), null)
