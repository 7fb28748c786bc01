"""Groups of arrays that are written once and read many times, on disk if they are large."""

import tempfile
import weakref
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bitext.errors import TwinmineError

_BYTES_IN_MEMORY = 32 << 20


class Spool:
    """One thread at a time may use it."""

    def __init__(self) -> None:
        self._file = tempfile.SpooledTemporaryFile(_BYTES_IN_MEMORY)  # noqa: SIM115
        weakref.finalize(self, self._file.close)
        self._groups: list[tuple[int, list[tuple[np.dtype[Any], int]]]] = []

    def __len__(self) -> int:
        return len(self._groups)

    def append(self, *arrays: NDArray[Any]) -> None:
        start = self._file.seek(0, 2)
        try:
            for array in arrays:
                self._file.write(array.tobytes())
        except OSError as error:
            raise TwinmineError(
                f"Cannot write to {tempfile.gettempdir()}: {error.strerror}. "
                "Set TMPDIR to a folder with more room."
            ) from error
        self._groups.append((start, [(array.dtype, len(array)) for array in arrays]))

    def __iter__(self) -> Iterator[list[NDArray[Any]]]:
        for start, shapes in self._groups:
            self._file.seek(start)
            arrays = [np.empty(length, dtype) for dtype, length in shapes]
            for array in arrays:
                self._file.readinto(array.data)
            yield arrays
