"""How alike two pages are in shape: STRAND's comparison of markup and of the lengths of chunks."""

import math
from collections.abc import Sequence

import numpy as np
from rapidfuzz.distance import Indel

from bitext.kernels import kernel
from bitext.ragged import Floats, Ints
from miner.pair.blocks import Blocks
from miner.pair.content import SKETCH_LENGTH

_MOST_BLOCKS = 600  # compared from the start of each page, which keeps the cost of a pair bounded
_MOST_TAGS = 5_000
_BAND = 60
_GAP_OPENS, _GAP_GOES_ON = -2.0, -0.4
_OTHER_TAG = -3.0
_SAME_TEXT = 2.0
_SHAPE_BLOCKS = 4
_WORDS = 10.0  # nats for a cosine of 1 between two blocks
_NEUTRAL_COSINE, _USUAL_COSINE = 0.3, 0.6
_HOPELESS = -6.0


def text_length(text: str) -> int:
    """A length on which scripts roughly agree: half of it counts characters, and half bytes."""
    return len(text) if text.isascii() else (len(text) + len(text.encode())) // 2


class Structure:
    """The blocks of both sides' pages as numbers, ready to be compared pair by pair."""

    def __init__(self, blocks: Blocks) -> None:
        self._profiles, self._second_starts = blocks.profiles, blocks.second_starts
        self._texts, self._offsets, self._tags = (
            blocks.rows.values,
            blocks.rows.offsets,
            blocks.tags,
        )
        lengths = np.array([text_length(text) for text in blocks.texts], np.float32)[self._texts]
        self._log_lengths = np.log(lengths + 2)
        self._spreads = (0.09 + 0.55 / np.sqrt(lengths)).astype(np.float32)
        # What a block's tag and length would be worth as a surprise, were it met by chance.
        deviation = max(float(self._log_lengths.std()), 0.4)
        z = np.clip((self._log_lengths - self._log_lengths.mean()) / deviation, -2, 2)
        self._surprises = (
            z**2 / 2
            + math.log(deviation * math.sqrt(2 * math.pi))
            - 0.5 * np.log(np.bincount(self._tags) / len(self._tags))[self._tags]
        ).astype(np.float32)
        self._weights = (np.bincount(self._texts) ** -0.3).astype(np.float32)[self._texts]
        self._log_sizes = np.log(np.add.reduceat(lengths, self._offsets[:-1]))

    def log_ratios(self, first: Ints, second: Ints) -> Floats:
        """The logarithm of each pair's ratio of text lengths."""
        ratios: Floats = self._log_sizes[second + self._second_starts] - self._log_sizes[first]
        return ratios

    def overall_log_ratio(self) -> float:
        """A first guess at the ratio, from the usual length of a block on each side."""
        first, second = np.split(self._log_lengths, [self._offsets[self._second_starts]])
        return float(np.clip(second.mean() - first.mean(), -1, 1))

    def attainable(self, first: Ints, second: Ints, with_sketches: bool) -> Floats:
        """The block evidence that each pair would be expected to show if it were true."""
        each = self._weights * np.maximum(self._surprises - np.log(2 * self._spreads) - 0.5, 0.1)
        if with_sketches:
            each += self._weights * _WORDS * (_USUAL_COSINE - _NEUTRAL_COSINE)
        sums, starts = np.append(0, np.cumsum(each, dtype=np.float64)), self._offsets[:-1]
        totals = sums[np.minimum(self._offsets[1:], starts + _MOST_BLOCKS)] - sums[starts]
        mean: Floats = (totals[first] + totals[second + self._second_starts]) / 2
        return mean

    def block_evidence(
        self, first: Ints, second: Ints, log_ratio: float, sketches: Ints | None = None
    ) -> Floats:
        """How much likelier each pair's blocks are as translations than by chance, in nats.

        With the blocks' `sketches`, their words count as well as their lengths and tags.
        """
        evidence = np.empty(len(first), np.float32)
        _align_blocks(
            first.astype(np.int64),
            second.astype(np.int64) + self._second_starts,
            self._offsets,
            self._texts,
            self._tags,
            self._log_lengths,
            self._spreads,
            self._surprises,
            self._weights,
            np.zeros((2, 0, 0), np.int8) if sketches is None else sketches,
            log_ratio,
            np.empty((4, _MOST_BLOCKS + 1), np.float32),
            evidence,
        )
        return evidence

    def tag_agreement(self, first: Ints, second: Ints) -> Floats:
        """The share of each pair's tags that an alignment of the two sequences matches."""
        tags = [profile.page.tags[:_MOST_TAGS] for profile in self._profiles]
        pairs = zip(first.tolist(), (second + self._second_starts).tolist(), strict=True)
        return np.array([Indel.normalized_similarity(tags[a], tags[b]) for a, b in pairs])

    def shapes(self) -> tuple[Sequence[list[str]], Sequence[list[str]]]:
        """Terms under which an index finds pages of a like shape, in any language.

        A term tells how many blocks a page has, or how the lengths rise and fall in a short run.
        """
        steps = np.digitize(np.diff(self._log_lengths), (-0.7, 0, 0.7))
        letters = (steps + ord("a")).astype(np.uint8).tobytes().decode()
        terms = []
        for start, end in zip(self._offsets[:-1].tolist(), self._offsets[1:].tolist(), strict=True):
            run = letters[start : end - 1][:40]
            places = range(len(run) - _SHAPE_BLOCKS + 1)
            terms.append(
                [
                    *(run[place : place + _SHAPE_BLOCKS] for place in places),
                    *(f"{end - start} {place} {step}" for place, step in enumerate(run[:12])),
                    str(end - start),
                ]
            )
        return terms[: self._second_starts], terms[self._second_starts :]


@kernel
def _align_blocks(
    firsts: Ints,
    seconds: Ints,
    offsets: Ints,
    texts: Ints,
    tags: Ints,
    log_lengths: Floats,
    spreads: Floats,
    surprises: Floats,
    weights: Floats,
    sketches: Ints,
    log_ratio: float,
    rows: Floats,
    evidence: Floats,
) -> None:
    """The best alignment with affine gaps, within a band around the diagonal.

    Two blocks score log Laplace(log length ratio; spread) plus their mean surprise.
    """
    for pair in range(len(firsts)):
        a, b = offsets[firsts[pair]], offsets[seconds[pair]]
        n = min(offsets[firsts[pair] + 1] - a, _MOST_BLOCKS)
        m = min(offsets[seconds[pair] + 1] - b, _MOST_BLOCKS)
        band = _BAND + m // n
        for j in range(m + 1):
            rows[0, j] = rows[2, j] = _GAP_OPENS + j * _GAP_GOES_ON
            rows[1, j] = rows[3, j] = -1e9
        rows[0, 0] = 0.0
        for i in range(1, n + 1):
            best, gapped = rows[i % 2], rows[2 + i % 2]
            best_above, gapped_above = rows[1 - i % 2], rows[3 - i % 2]
            low, high = max(1, i * m // n - band), min(m, i * m // n + band)
            best[low - 1] = gapped[low - 1] = _GAP_OPENS + (i + low - 1) * _GAP_GOES_ON
            x = a + i - 1
            spread = spreads[x]
            fit = surprises[x] / 2 - math.log(2 * spread)
            expected = log_lengths[x] + log_ratio
            for j in range(low, high + 1):
                y = b + j - 1
                score = fit + surprises[y] / 2
                if texts[x] == texts[y]:
                    score += _SAME_TEXT
                else:
                    score -= abs(log_lengths[y] - expected) / spread
                    score += _OTHER_TAG * (tags[x] != tags[y])
                    if sketches.shape[1] and score > _HOPELESS:
                        one, other = sketches[0, texts[x]], sketches[1, texts[y]]
                        product = np.int32(0)
                        for k in range(len(one)):
                            product = np.int32(product + np.int32(one[k]) * np.int32(other[k]))
                        cosine = min(product / SKETCH_LENGTH**2, _USUAL_COSINE + 0.1)
                        score += _WORDS * (cosine - _NEUTRAL_COSINE)
                if score > 0:
                    score *= min(weights[x], weights[y])
                opened = max(best_above[j], best[j - 1]) + _GAP_OPENS
                gapped[j] = max(opened, gapped_above[j], gapped[j - 1]) + _GAP_GOES_ON
                best[j] = max(gapped[j], best_above[j - 1] + score)
        evidence[pair] = rows[n % 2, m]
