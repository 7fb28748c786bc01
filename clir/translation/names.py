"""Finding a name in a collection that writes it in another script."""

import re
from collections import Counter
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING

from clir.analysis import is_syllabic
from clir.collection import Collection
from clir.translation.bridge import CACHED_WORDS
from tmtrain.lexicons.bundle import Bundle

if TYPE_CHECKING:
    from tmtrain.names.matching import Matcher

_SPELLINGS, _MATCHES = 10, 3
_NAME_CHARACTERS = 500  # few characters are used for their sound
_LONGEST_RUN = 7
_MOST_DOCUMENTS = 50_000  # that are scanned for runs


class NameFinder:
    """Spells the name, and also listens for it among the collection's words."""

    def __init__(self, bundle: Bundle, language: str, collection: Collection) -> None:
        self._bundle, self._language, self._collection = bundle, language, collection
        self.find = lru_cache(CACHED_WORDS)(self._find)

    def _find(self, name: str) -> list[tuple[str, float]]:
        model = self._bundle.names
        if model is None or len(name) < 3 or any(map(str.isdigit, name)):
            return []
        (spelled,) = model.spell([name], self._language, _SPELLINGS)
        (heard,) = self._matcher.match([name], _MATCHES)
        return [
            (one.word, (one.probability / spelled[0].probability) ** 0.5) for one in spelled
        ] + [(one.word, one.probability**0.5) for one in heard]

    @cached_property
    def _matcher(self) -> "Matcher":
        assert self._bundle.names
        collection = self._collection
        words = collection.words.take(collection.word_of_term[collection.word_of_term >= 0])
        vocabulary = [word for word in words if word.isalpha() and len(word) > 1]
        return self._bundle.names.matcher([*vocabulary, *self._runs()], collection.language)

    def _runs(self) -> set[str]:
        """Stretches of the characters that names are written in, which tokenisers cut up."""
        lexicon, texts = self._bundle.lexicon, self._collection.texts
        counts = Counter("".join(lexicon.words[lexicon.side(self._collection.language)]))
        letters = "".join(filter(is_syllabic, dict(counts.most_common(_NAME_CHARACTERS))))
        if not letters:
            return set()
        find_runs = re.compile(f"[{letters}]{{2,}}").findall
        runs = {run for n in range(min(len(texts), _MOST_DOCUMENTS)) for run in find_runs(texts[n])}
        return {
            run[start:end]
            for run in runs
            for start in range(len(run))
            for end in range(start + 2, min(start + _LONGEST_RUN, len(run)) + 1)
        }
