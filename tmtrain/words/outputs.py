"""Writing links, and what goes with them, line for line with the input."""

from collections.abc import Iterable
from contextlib import ExitStack
from itertools import pairwise
from typing import NamedTuple

from bitext.files import PathLike, write_text
from bitext.formats.delimited import BARS
from bitext.formats.pharaoh import format_links
from tmtrain.words.links import LinkedShard


class LinkFiles(NamedTuple):
    """Where each kind of line goes. `-` is standard output, and None nowhere."""

    links: PathLike | None = None
    tokens: PathLike | None = None
    scores: PathLike | None = None

    def write(self, shards: Iterable[LinkedShard]) -> None:
        with ExitStack() as stack:
            files = [
                (stack.enter_context(write_text(path)), lines)
                for path, lines in zip(self, (_links, _tokens, _scores), strict=True)
                if path is not None
            ]
            for shard in shards:
                for file, lines in files:
                    file.write(lines(shard))


def _links(shard: LinkedShard) -> str:
    return format_links(shard.offsets, *shard.positions)


def _tokens(shard: LinkedShard) -> str:
    sources, targets = (
        (" ".join(tokens).replace(BARS, "&#124;" * 3) for tokens in shard.tokens(side))
        for side in (0, 1)
    )
    return "".join(f"{one} {BARS} {other}\n" for one, other in zip(sources, targets, strict=True))


def _scores(shard: LinkedShard) -> str:
    confidences = [f"{confidence:.3f}" for confidence in shard.confidences.tolist()]
    spans = pairwise(shard.offsets.tolist())
    return "".join(
        f"{score:.3f}\t{' '.join(confidences[start:end])}\n"
        for score, (start, end) in zip(shard.scores.tolist(), spans, strict=True)
    )
