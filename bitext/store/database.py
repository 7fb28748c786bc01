"""Opening a store, and the transactions on it."""

import importlib
import pkgutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Literal

from bitext import store as store_package
from bitext.errors import TwinmineError
from bitext.files import PathLike, is_sqlite

Store = sqlite3.Connection

FORMAT_VERSION = 1
_APPLICATION_ID = int.from_bytes(b"twin")
_BUSY_SECONDS = 60


@contextmanager
def open_store(
    path: PathLike, mode: Literal["read", "write", "create"] = "read"
) -> Iterator[Store]:
    """Open a store. Only `create` makes a missing one; another kind of file is never touched."""
    file = Path(path)
    missing = not file.exists() or (file.is_file() and file.stat().st_size == 0)
    if missing and mode != "create":
        raise TwinmineError(f"There is no store at {path}. `twinmine mine` makes one.")
    if not missing and not is_sqlite(file):
        raise TwinmineError(f"{path} is not a twinmine store.")
    try:
        with closing(sqlite3.connect(file, timeout=_BUSY_SECONDS, isolation_level=None)) as store:
            if mode == "create" and not store.execute("SELECT 1 FROM sqlite_master").fetchone():
                _create_tables(store)
            _check_version(store, path)
            store.execute("PRAGMA synchronous = NORMAL")
            store.execute("PRAGMA foreign_keys = ON")
            store.execute("PRAGMA cache_size = -32000")  # kB; hashed keys are written all over
            store.execute(f"PRAGMA query_only = {mode == 'read'}")
            yield store
    except sqlite3.DatabaseError as error:
        if isinstance(error, sqlite3.ProgrammingError | sqlite3.IntegrityError):
            raise
        raise TwinmineError(f"Cannot use the store {path}: {error}.") from error


@contextmanager
def transaction(store: Store) -> Iterator[None]:
    """All of the enclosed writes, or none. An inner transaction joins the outer one."""
    if store.in_transaction:
        yield
        return
    store.execute("BEGIN IMMEDIATE")
    try:
        yield
    except BaseException:
        store.rollback()
        raise
    store.commit()


def _create_tables(store: Store) -> None:
    """Create the tables that each module of this package declares as its `SCHEMA`."""
    modules = pkgutil.iter_modules(store_package.__path__, f"{store_package.__name__}.")
    schemas = [getattr(importlib.import_module(module.name), "SCHEMA", "") for module in modules]
    store.execute("PRAGMA journal_mode = WAL")
    store.executescript(
        f"BEGIN IMMEDIATE; {''.join(schemas)} PRAGMA application_id = {_APPLICATION_ID};"
        f"PRAGMA user_version = {FORMAT_VERSION}; COMMIT;"
    )


def _check_version(store: Store, path: PathLike) -> None:
    if store.execute("PRAGMA application_id").fetchone()[0] != _APPLICATION_ID:
        raise TwinmineError(f"{path} is an SQLite file, but not a twinmine store.")
    (version,) = store.execute("PRAGMA user_version").fetchone()
    if version != FORMAT_VERSION:
        raise TwinmineError(
            f"{path} has store format version {version}, and this twinmine reads version "
            f"{FORMAT_VERSION}. Open it with the twinmine that wrote it, or a later one."
        )
