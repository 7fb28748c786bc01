"""The container of models and indexes: JSON and arrays in one file, memory-mapped on reading.

Layout: 8 bytes of magic, the header's length as a little-endian uint64, the JSON header, and then
each array at a multiple of 64 bytes.
"""

import json
import math
import mmap
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bitext.errors import TwinmineError
from bitext.files import PathLike, replacing
from bitext.tokens import ANALYSIS_VERSION

MAGIC = b"TWINMINE"
_ALIGNMENT = 64


@dataclass(frozen=True)
class Section:
    """One self-contained part of a file, such as a lexicon, with its own format version."""

    version: int
    meta: Mapping[str, Any]
    arrays: Mapping[str, NDArray[Any]]


def pack_strings(strings: Sequence[str]) -> NDArray[np.uint8]:
    """Strings that hold no line feed, as one array."""
    return np.frombuffer("".join(f"{string}\n" for string in strings).encode(), np.uint8)


def unpack_strings(packed: NDArray[np.uint8]) -> list[str]:
    return packed.tobytes().decode().split("\n")[:-1]


def _aligned(size: int) -> int:
    return -(-size // _ALIGNMENT) * _ALIGNMENT


def save_sections(path: PathLike, sections: Mapping[str, Section]) -> None:
    described, arrays, offset = {}, [], 0
    for name, section in sections.items():
        places = {}
        for key, array in section.arrays.items():
            places[key] = {"dtype": array.dtype.str, "shape": array.shape, "offset": offset}
            arrays.append(array)
            offset += _aligned(array.nbytes)
        described[name] = {"version": section.version, "meta": section.meta, "arrays": places}
    header = json.dumps({"analysis": ANALYSIS_VERSION, "sections": described}).encode()
    header = header.ljust(_aligned(16 + len(header)) - 16)
    with replacing(path) as temporary, temporary.open("wb") as file:
        file.write(MAGIC + len(header).to_bytes(8, "little") + header)
        for array in arrays:
            file.write(np.ascontiguousarray(array).reshape(-1).data)
            file.write(bytes(_aligned(array.nbytes) - array.nbytes))


@contextmanager
def reporting_damage(path: PathLike) -> Iterator[None]:
    """Turn what a malformed file raises while it is taken apart into one clear message."""
    try:
        yield
    except (ValueError, LookupError, TypeError, AttributeError, OverflowError) as error:
        raise TwinmineError(f"{path} is damaged ({error}). Build it again.") from error


def load_sections(path: PathLike) -> dict[str, Section]:
    try:
        with Path(path).open("rb") as file:
            if file.read(len(MAGIC)) != MAGIC:
                raise TwinmineError(
                    f"{path} is not a twinmine model or index. "
                    "If it is a dictionary, `twinmine lexicon import` makes a model of it."
                )
            # A private mapping gives writable arrays, so kernels need no second, read-only build.
            mapped = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_COPY)
    except OSError as error:
        raise TwinmineError(f"Cannot read {path}: {error.strerror}.") from error

    def array(dtype: str, shape: list[int], offset: int) -> NDArray[Any]:
        return np.frombuffer(mapped, dtype, math.prod(shape), start + offset).reshape(shape)

    with reporting_damage(path):
        start = 16 + int.from_bytes(mapped[8:16], "little")
        header = json.loads(mapped[16:start])
        if header["analysis"] != ANALYSIS_VERSION:
            raise TwinmineError(f"{path} was tokenised by another version of twinmine.")
        return {
            name: Section(
                part["version"],
                part["meta"],
                {key: array(**place) for key, place in part["arrays"].items()},
            )
            for name, part in header["sections"].items()
        }


def load_section(path: PathLike, name: str, version: int) -> Section:
    sections = load_sections(path)
    if name not in sections:
        raise TwinmineError(f"{path} holds no {name}, only: {', '.join(sections)}.")
    if sections[name].version != version:
        raise TwinmineError(
            f"{path} has {name} format {sections[name].version}, and this twinmine reads "
            f"{version}. Upgrade twinmine."
        )
    return sections[name]


def check_rows(offsets: NDArray[Any], values: NDArray[Any], rows: int, limit: int) -> None:
    """Raise ValueError unless a kernel can walk `rows` rows of numbers below `limit` in safety."""
    if offsets.dtype.kind not in "iu" or values.dtype.kind not in "iu" or values.ndim != 1:
        raise ValueError("an array has the wrong type")
    if offsets.shape != (rows + 1,) or offsets[0] != 0 or offsets[-1] != len(values):
        raise ValueError("rows do not cover their values")
    if (offsets[1:] < offsets[:-1]).any():
        raise ValueError("rows are out of order")
    if len(values) and not 0 <= values.min() <= values.max() < limit:
        raise ValueError("a number is out of range")
