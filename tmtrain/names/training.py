"""Training the model of names, on a list of them or on those found in parallel text."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import islice

import numpy as np

from bitext.errors import TwinmineError
from bitext.languages import LanguagePair
from bitext.ngrams import train_ngrams
from bitext.phrases import fold_phrases
from bitext.progress import log, progress
from bitext.tokens import is_word
from bitext.workers import SERIAL, Workers
from tmtrain.lexicons.building import lexicon_of_pairs
from tmtrain.lexicons.bundle import Bundle
from tmtrain.names.letters import LONGEST_NAME, Alphabet, letters_of, parts_of_name
from tmtrain.names.mining import mine_names, train_channel
from tmtrain.names.model import NameModel, Side
from tmtrain.names.speller import Speller

MOST_PAIRS = 1_000_000  # that are read
MOST_SENTENCES = 200_000  # that are searched for names
MOST_NAMES = 200_000  # that are learned from

_LETTER_ORDER = 5
_MOST_WORDS_IN_NAME = 4


def train_names(
    pairs: Iterable[tuple[str, str]], languages: LanguagePair, workers: Workers = SERIAL
) -> Bundle:
    """The model, with a lexicon of the pairs that it learned from."""
    remaining = (pair for pair in pairs if all(map(is_word, pair)))
    texts = list(islice(remaining, MOST_PAIRS))
    if not texts:
        raise TwinmineError("The input holds no pair with text on both sides.")
    if next(remaining, None):
        log.warning("Only the first %s pairs are used for names.", f"{MOST_PAIRS:,}")
    if _is_list(texts):
        names, origin = Counter(texts), "list of names"
    else:
        sample = texts[:: -(-len(texts) // MOST_SENTENCES)]
        names, origin = mine_names(sample, workers), "names in the corpus"
        log.info("Found %s names and cognates in %s pairs.", f"{len(names):,}", f"{len(sample):,}")
    model = learn_names(_word_pairs(names), languages, workers)
    folded = zip(*(fold_phrases([pair[side] for pair in names]) for side in (0, 1)), strict=True)
    counts: Counter[tuple[str, str]] = Counter()
    for (first, second), count in zip(folded, names.values(), strict=True):
        counts[first, second] += count
    return Bundle(lexicon_of_pairs(counts, languages, origin), model.section())


def learn_names(
    pairs: Sequence[tuple[str, str]], languages: LanguagePair, workers: Workers = SERIAL
) -> NameModel:
    """From pairs of single folded words."""
    nothing_alike = TwinmineError(
        "No pair of words in the input sounds alike, so there is nothing to learn names from. "
        "Give more parallel text, or a list with a name and its spelling on each line."
    )
    if not pairs:
        raise nothing_alike
    alphabets = [Alphabet.of(pair[side] for pair in pairs) for side in (0, 1)]
    words = [alphabets[side].encode([pair[side] for pair in pairs]) for side in (0, 1)]

    def learn(side: int) -> Side:
        sizes = len(alphabets[side]), len(alphabets[1 - side])
        speller = Speller.train(words[side], words[1 - side], sizes)
        if speller is None:
            raise nothing_alike
        letters = train_ngrams(words[side], sizes[0], _LETTER_ORDER)
        channel = train_channel([(pair[side], pair[1 - side]) for pair in pairs])
        advance(1)
        return Side(
            alphabets[side], frozenset(pair[side] for pair in pairs), letters, speller, channel
        )

    with progress("Learning to spell in each direction", 2) as advance:
        first, second = workers.map(learn, (0, 1))
    log.info("Learned spellings from %s pairs of words.", f"{len(pairs):,}")
    return NameModel(languages, (first, second))


def _is_list(texts: Sequence[tuple[str, str]]) -> bool:
    sample = texts[:: len(texts) // 1_000 + 1]
    longer = [max(len(text.split()) for text in pair) > _MOST_WORDS_IN_NAME for pair in sample]
    lengths = [max(map(len, pair)) for pair in sample]
    return bool(np.mean(longer) < 0.1 and np.median(lengths) <= LONGEST_NAME / 2)


def _word_pairs(names: Counter[tuple[str, str]]) -> list[tuple[str, str]]:
    """Names word by word where both sides have as many words, and else written as one."""
    words: Counter[tuple[str, str]] = Counter()
    for (first, second), count in names.items():
        left, right = parts_of_name(first), parts_of_name(second)
        if len(left) != len(right):
            left, right = ["".join(left)], ["".join(right)]
        for pair in zip(left, right, strict=True):
            if all(0 < len(letters_of(word)) <= LONGEST_NAME for word in pair):
                words[pair] += count
    return [pair for pair, _ in words.most_common(MOST_NAMES)]
