"""Finding names and cognates in parallel text, with no list to start from.

Each word is tried against every word of its sentence's translation, and against every short run of
characters where that is written without spaces. The surest pairs teach the model of sounds, which
then finds more. How sure is sure enough comes from decoys, as in Elias and Gygi (2007): the same
words are tried against unrelated sentences, which shows what chance alone would find.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from bitext.kernels import kernel
from bitext.ragged import Bools, Floats, Ints, Ragged, offsets_of
from bitext.tokens import fold, is_unspaced
from bitext.vocabulary import Vocabulary, number_distinct
from bitext.workers import SERIAL, Workers
from tmtrain.names.letters import LONGEST_NAME, script_of
from tmtrain.names.sounds import LETTERS, LONGEST, Channel, roman_rows, romanised, step, tabulate

_ROUNDS = 4
_SHORTEST = 4  # letters; shorter words sound like too much
_TRIES = 3  # sentences for each word
_LONGEST_SENTENCE = 200  # tokens
_FALSE_SHARE = 0.05
_LEAST_RATIO = 20.0
_HOPELESS = 0.02
_SENTENCES_PER_SHARD = 2_000
_MOST_TO_LEARN_FROM = 10_000


class _Text(NamedTuple):
    """The translations, romanised."""

    letters: Ints
    token_offsets: Ints
    joins_next: Bools
    sentence_offsets: Ints  # in tokens


def mine_names(
    pairs: Sequence[tuple[str, str]], workers: Workers = SERIAL
) -> Counter[tuple[str, str]]:
    """Pairs of folded words that sound alike and are spelled differently, with their counts."""
    unspaced = [sum(is_unspaced(pair[side]) for pair in pairs) for side in (0, 1)]
    if unspaced[0] > unspaced[1]:
        found = mine_names([(second, first) for first, second in pairs], workers)
        return Counter({(first, second): count for (second, first), count in found.items()})
    cased, others = Vocabulary(folded=False), Vocabulary()
    surfaces = cased.encode(pair[0] for pair in pairs)
    translations = others.encode(pair[1] for pair in pairs)
    translations = translations.where(
        (translations.lengths <= _LONGEST_SENTENCE)[translations.row_numbers()]
    )
    folding, words = number_distinct(map(fold, cased.words))
    lower = np.array([not word[0].isupper() for word in cased.words], bool)
    capitalised = np.bincount(folding, lower, len(words)) == 0
    romans = [romanised(word) for word in words]
    tries = _tries(surfaces.mapped(folding), words, romans, translations, others.numbers)
    own, other = _main_script(surfaces, cased.words), _main_script(translations, others.words)
    # A word that the translation leaves in the first language's script teaches no spelling.
    foreign = [word if own == other or script_of(word[0]) != own else "-" for word in others.words]
    text = _romanised_text(translations, foreign)
    sounds, sentences = roman_rows(romans).take(tries.values), tries.row_numbers()
    channel = Channel.untrained(Ragged(text.letters, text.token_offsets))
    mined: Counter[tuple[str, str]] = Counter()
    for _ in range(_ROUNDS):
        ratios = channel.ratios()
        scores, spans = _best_spans(ratios, sounds, sentences, text, workers)
        unrelated = (sentences + len(pairs) // 2) % max(len(pairs), 1)
        decoys, _ = _best_spans(ratios, sounds, unrelated, text, workers)
        votes: dict[str, Counter[str]] = defaultdict(Counter)
        # Names are far likelier than other words to sound alike, so each kind has its threshold.
        for kind in (capitalised[tries.values], ~capitalised[tries.values]):
            sure = np.flatnonzero(kind & (scores > _threshold(scores[kind], decoys[kind])))
            for place in sure[np.argsort(-scores[sure], kind="stable")]:
                tokens = translations.values[spans[place, 0] : spans[place, 1]]
                votes[words[tries.values[place]]]["".join(others.words[t] for t in tokens)] += 1
        best = {word: spellings.most_common(1)[0] for word, spellings in votes.items()}
        mined = Counter({(word, spelling): count for word, (spelling, count) in best.items()})
        if not mined:
            break
        channel = train_channel(list(mined))
    return mined


def train_channel(pairs: Sequence[tuple[str, str]]) -> Channel:
    """The model of sounds that generates the second words from the first."""
    spread = pairs[:: -(-len(pairs) // _MOST_TO_LEARN_FROM)]
    romans = [both for a, b in spread if all(both := (romanised(a), romanised(b)))]
    given, generated = (roman_rows([pair[side] for pair in romans]) for side in (0, 1))
    return Channel.train(given, generated) if romans else Channel.untrained(generated)


def _main_script(sentences: Ragged, words: list[str]) -> str:
    scripts: Counter[str] = Counter()
    for word, count in zip(words, np.bincount(sentences.values).tolist(), strict=False):
        scripts[script_of(word[0])] += count * word.isalpha()
    return max(scripts, key=scripts.__getitem__, default="")


def _tries(
    sentences: Ragged,
    words: list[str],
    romans: list[str],
    translations: Ragged,
    other_numbers: dict[str, int],
) -> Ragged:
    """For each sentence, the words to look for: each in a few sentences that do not copy it."""
    left = [_TRIES * (len(roman) >= _SHORTEST) for roman in romans]
    rows = []
    for number in range(len(sentences)):
        row = [word for word in dict.fromkeys(sentences[number].tolist()) if left[word]]
        translation = set(translations[number].tolist()) if row else set()
        rows.append([word for word in row if other_numbers.get(words[word]) not in translation])
        for word in rows[-1]:
            left[word] -= 1
    return Ragged.from_rows(rows)


def _romanised_text(sentences: Ragged, words: list[str]) -> _Text:
    tokens = roman_rows([romanised(word) for word in words]).take(sentences.values)
    scripts, _ = number_distinct(["", *(script_of(w[0]) if is_unspaced(w) else "" for w in words)])
    script = np.append(scripts[1:][sentences.values], 0)
    joins_next = (script[:-1] > 0) & (script[:-1] == script[1:])
    return _Text(tokens.values, tokens.offsets, joins_next, sentences.offsets)


def _threshold(scores: Floats, decoys: Floats) -> float:
    """The lowest score above which decoys are a small share of what is found."""
    limits = np.sort(np.append(decoys[decoys > _LEAST_RATIO], _LEAST_RATIO))
    found = len(scores) - np.searchsorted(np.sort(scores), limits, "right")
    false = np.arange(len(limits))[::-1]
    return float(limits[np.argmax(false <= _FALSE_SHARE * found)])


def _best_spans(
    ratios: Floats, words: Ragged, sentences: Ints, text: _Text, workers: Workers
) -> tuple[Floats, Ints]:
    """For each word, the best run of tokens in its sentence, with the likelihood ratio."""
    scores, spans = np.zeros(len(words)), np.zeros((len(words), 2), np.int64)
    longest = np.diff(text.token_offsets[text.sentence_offsets]).max(initial=0)
    runs = offsets_of(np.diff(np.flatnonzero(np.diff(sentences, prepend=-1, append=-1))))

    def search(first_run: int) -> None:
        first, last = runs[first_run], runs[min(first_run + _SENTENCES_PER_SHARD, len(runs) - 1)]
        table = np.zeros((LETTERS, LONGEST + 1, longest + 1))
        rows = np.zeros((LONGEST_NAME + 1, LONGEST + LONGEST_NAME + 1))
        own = words.values, words.offsets[first:], sentences[first:last].astype(np.int64)
        _search(ratios, *own, text, table, rows, scores[first:], spans[first:])

    list(workers.map(search, range(0, len(runs) - 1, _SENTENCES_PER_SHARD)))
    return scores, spans


@kernel
def _search(
    ratios: Floats,
    word_letters: Ints,
    word_offsets: Ints,
    sentences: Ints,
    text: _Text,
    table: Floats,
    rows: Floats,
    scores: Floats,
    spans: Ints,
) -> None:
    letters, token_offsets, joins_next, sentence_offsets = text
    rows[0, LONGEST] = 1.0
    for word in range(len(sentences)):
        first, last = sentence_offsets[sentences[word]], sentence_offsets[sentences[word] + 1]
        if not word or sentences[word] != sentences[word - 1]:
            tabulate(ratios, letters[token_offsets[first] : token_offsets[last]], table)
        size = word_offsets[word + 1] - word_offsets[word]
        room = min(2 * size + 4, LONGEST_NAME)
        for start in range(first, last):
            begin, end = token_offsets[start], start + 1
            while end < last and joins_next[end - 1] and token_offsets[end + 1] - begin <= room:
                end += 1
            length = token_offsets[end] - begin
            alive = 0 < length <= room
            for i in range(size):
                letter = word_letters[word_offsets[word] + i]
                alive = alive and (
                    step(table, letter, rows, i, begin - token_offsets[first], length) > _HOPELESS
                )
            for stop in range(start + 1, end + 1 if alive else 0):
                score = rows[size, LONGEST + token_offsets[stop] - begin]
                if score > scores[word]:
                    scores[word], spans[word, 0], spans[word, 1] = score, start, stop
