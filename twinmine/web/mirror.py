"""What the workbench holds of a store, kept up to date while `mine` writes to it."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from bitext.errors import TwinmineError
from bitext.files import PathLike
from bitext.store.browsing import edition
from bitext.store.database import Store, open_store
from twinmine.web.summary import Summary
from twinmine.web.textindex import TextIndex

_BATCHES_AT_ONCE = 50  # so that a small store is indexed whole before its address is printed
_SECONDS_BETWEEN_LOOKS = 0.5
_REST_PER_SECOND_OF_WORK = 4  # leaves the processor to `mine`
_QUIET_SECONDS = 20


class Mirror:
    def __init__(self, path: PathLike) -> None:
        self.path = path
        self._stamp = self._stamp_of_files()
        self._last_growth = -float("inf")
        self._stopping = threading.Event()
        self._requests = 0
        self._idle = threading.Condition()
        with open_store(path) as store:
            self.summary = Summary.read(store)
            self._edition = self._edition_of(store)
            self.catalogues = self.summary.catalogues(store)
            self.texts = TextIndex()
            self._indexed = self._index(store)

    @property
    def growing(self) -> bool:
        """Whether `mine` has lately written. Trying its lock could make a starting one fail."""
        return time.monotonic() - self._last_growth < _QUIET_SECONDS

    @contextmanager
    def following(self) -> Iterator[None]:
        """Keep up with the store in the background."""
        thread = threading.Thread(target=self._follow, daemon=True)
        thread.start()
        try:
            yield
        finally:
            self._stopping.set()
            thread.join()
            self.texts.close()

    @contextmanager
    def answering(self) -> Iterator[None]:
        """Indexing gives way to the enclosed request."""
        with self._idle:
            self._requests += 1
        try:
            yield
        finally:
            with self._idle:
                self._requests -= 1
                self._idle.notify()

    def _follow(self) -> None:
        next_look = 0.0
        while not self._stopping.wait(_SECONDS_BETWEEN_LOOKS if self._indexed else 0):
            started, stamp = time.monotonic(), self._stamp_of_files()
            changed = stamp != self._stamp and started >= next_look
            if self._indexed and not changed:
                continue
            self._indexed = True
            # If the store is gone or damaged, each view says so. It may come back.
            with suppress(TwinmineError), open_store(self.path) as store:
                if changed:
                    self._read_again(store)
                    self._stamp, spent = stamp, time.monotonic() - started
                    next_look = time.monotonic() + _REST_PER_SECOND_OF_WORK * spent
                self._indexed = self._index(store)

    def _read_again(self, store: Store) -> None:
        summary = Summary.read(store)
        if summary != self.summary:
            self._last_growth = time.monotonic()
        self.summary = summary
        if (current := self._edition_of(store)) != self._edition:
            self.catalogues, self._edition = summary.catalogues(store), current

    def _edition_of(self, store: Store) -> object:
        return edition(store), [s for s in self.summary.status.steps if s.languages]

    def _index(self, store: Store) -> bool:
        """Index some more text, and tell whether that was all."""
        for _ in range(_BATCHES_AT_ONCE):
            with self._idle:
                self._idle.wait_for(lambda: not self._requests, _SECONDS_BETWEEN_LOOKS)
            if not self.texts.extend(store):
                return True
        return False

    def _stamp_of_files(self) -> list[tuple[int, int]]:
        stamps = []
        for ending in ("", "-wal"):
            with suppress(OSError):
                found = Path(f"{Path(self.path).resolve()}{ending}").stat()
                stamps += [(found.st_mtime_ns, found.st_size)] if found.st_size else []
        return stamps
