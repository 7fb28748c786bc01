"""Taking something away, to measure what it was worth (Demner-Fushman and Oard 2003)."""

import numpy as np

from bitext.lexicon import Lexicon
from bitext.tokens import tokenize
from tmtrain.lexicons.entries import Entries
from tmtrain.lexicons.pruning import with_entries


def with_commonest_words(lexicon: Lexicon, language: str, size: int) -> Lexicon:
    """The lexicon of only the `size` words of `language` that were seen most often."""
    own = lexicon.reversed() if lexicon.side(language) else lexicon
    kept = np.zeros(len(own.words[0]), bool)
    kept[np.argsort(-own.counts[0], kind="stable")[: max(size, 0)]] = True
    there, back = map(Entries.of, own.tables)
    return with_entries(own, there.take(kept[there.given]), back.take(kept[back.generated]))


def without_names(text: str) -> str:
    """The text without its capitalised words, apart from the first."""
    for token in reversed(tokenize(text)[1:]):
        if token.surface[0].isupper():
            text = text[: token.start] + text[token.end :]
    return text
