"""Train, dev and test parts that share no page and no sentence."""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path

from bitext.corpus import CorpusPair, essence
from bitext.errors import TwinmineError
from bitext.files import PathLike
from bitext.records import content_id
from bitext.store.corpus import Source

PARTS = ("train", "dev", "test")
IN_ANOTHER_PART = "shares a sentence with another part"


def parse_split(split: str | Sequence[float]) -> dict[str, float]:
    """The share of each part that has one, from weights such as `"90,5,5"`."""
    try:
        given = (
            split.replace("%", "").replace("/", ",").split(",") if isinstance(split, str) else split
        )
        weights = [float(weight) for weight in given]
    except ValueError:
        weights = []
    if len(weights) != 3 or min(weights) < 0 or not weights[0] or not math.isfinite(sum(weights)):
        raise TwinmineError(
            f"A split is the weights of train, dev and test, such as 90,5,5. Got {split!r}."
        )
    return {part: w / sum(weights) for part, w in zip(PARTS, weights, strict=True) if w}


def name_of_part(output: PathLike, part: str, format: str) -> str:
    """`corpus.train.tsv.gz` for `corpus.tsv.gz`. Moses names have no ending of their own."""
    path = Path(output)
    packed = path.suffix if path.suffix.lower() == ".gz" else ""
    ending = "" if format == "moses" else Path(path.name.removesuffix(packed)).suffix
    return f"{str(path).removesuffix(ending + packed)}.{part}{ending}{packed}"


def split_sources(sources: Sequence[Source], shares: dict[str, float]) -> dict[str, list[Source]]:
    """Each part's page pairs, chosen by a hash of their URLs, whichever language comes first."""
    taken = [source for source in sources if not source.left_out]
    if len(taken) < len(shares):
        raise TwinmineError(
            f"A split by page needs at least {len(shares)} page pairs, and there are {len(taken)}."
        )
    shuffled = sorted(taken, key=lambda source: content_id(*sorted(source.pair.urls)))
    part_of_url: dict[str, str] = {}
    for part in [*shares][:0:-1]:
        size = min(max(1, round(shares[part] * len(taken))), len(shuffled) - 1)
        held, shuffled = shuffled[:size], shuffled[size:]
        part_of_url |= {url: part for source in held for url in source.pair.urls}
    parts: dict[str, list[Source]] = {part: [] for part in shares}
    for source in taken:
        parts[part_of_url.get(min(source.pair.urls), "train")].append(source)
    return parts


def disjoint_parts(
    parts: dict[str, list[Source]],
    read: Callable[[list[Source]], Iterable[CorpusPair]],
    losses: Counter[str],
) -> Iterator[tuple[str, Iterable[CorpusPair]]]:
    """Each part's pairs, to be used up in turn. A shared sentence stays in the earlier part.

    Only dev and test are held in memory.
    """
    held = {part: list(read(sources)) for part, sources in parts.items() if part != "train"}
    watched = {essence(text) for pairs in held.values() for pair in pairs for text in pair.texts}
    used: set[bytes] = set()

    def noted(pairs: Iterable[CorpusPair]) -> Iterator[CorpusPair]:
        for pair in pairs:
            used.update(watched.intersection(map(essence, pair.texts)))
            yield pair

    yield "train", noted(read(parts["train"]))
    for part, pairs in held.items():
        fresh = [pair for pair in pairs if used.isdisjoint(map(essence, pair.texts))]
        losses[IN_ANOTHER_PART] += len(pairs) - len(fresh)
        yield part, noted(fresh)
