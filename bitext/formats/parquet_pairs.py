"""Sentence pairs as Parquet, with the columns of the JSON Lines format. Needs DuckDB."""

import glob
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import closing
from pathlib import Path
from typing import Any

import orjson

from bitext.errors import TwinmineError
from bitext.files import PathLike, replacing
from bitext.formats.columns import Columns
from bitext.formats.jsonl_pairs import pair_of_record, write_jsonl
from bitext.languages import LanguagePair
from bitext.records import SentencePair

_BATCH_ROWS = 10_000


def write_parquet(pairs: Iterable[SentencePair], path: PathLike, languages: LanguagePair) -> None:
    """The metadata makes Hugging Face `datasets` load `translation` as its Translation feature."""
    duckdb = _duckdb()
    sides = f"""STRUCT("{languages[0]}" VARCHAR, "{languages[1]}" VARCHAR)"""
    types = {
        "id": "VARCHAR",
        "translation": sides,
        "url": sides,
        "score": "DOUBLE",
        "count": "BIGINT",
        "sources": f"{sides}[]",
        "site": "VARCHAR",
        "licence": "VARCHAR",
        "reason": "VARCHAR",
    }
    features = {"translation": {"languages": languages, "_type": "Translation"}}
    metadata = orjson.dumps({"info": {"features": features}}).decode()
    with (
        replacing(path) as temporary,
        tempfile.TemporaryDirectory(prefix=".", dir=temporary.parent) as scratch,
        closing(_connect(duckdb)) as connection,
    ):
        lines, packed = Path(scratch, "pairs.jsonl"), Path(scratch, "pairs.parquet")
        with lines.open("w", encoding="utf-8") as file:
            write_jsonl(pairs, file, languages)
        try:
            connection.execute(
                "COPY (FROM read_json($lines, columns = $types, format = 'newline_delimited', "
                "hive_partitioning = false)) TO $packed "
                f"(FORMAT parquet, COMPRESSION zstd, KV_METADATA {{huggingface: '{metadata}'}})",
                {"lines": glob.escape(str(lines)), "types": types, "packed": str(packed)},
            )
        except duckdb.Error as error:
            raise TwinmineError(f"Cannot write {path}: {error}") from error
        packed.replace(temporary)


def read_parquet(
    path: PathLike, languages: LanguagePair, columns: Columns | None = None
) -> Iterator[SentencePair]:
    duckdb = _duckdb()
    with closing(_connect(duckdb)) as connection:
        try:
            result = connection.execute(
                "FROM read_parquet(?, hive_partitioning = false)",
                [glob.escape(str(Path(path).absolute()))],
            )
            names = [column[0] for column in result.description]
            while rows := result.fetchmany(_BATCH_ROWS):
                for row in rows:
                    record = dict(zip(names, row, strict=True))
                    yield pair_of_record(record, languages, columns, str(path))
        except duckdb.Error as error:
            raise TwinmineError(f"Cannot read {path} as Parquet: {error}") from error


def _duckdb() -> Any:
    try:
        import duckdb
    except ImportError as error:
        raise TwinmineError("Parquet needs an extra: pip install 'twinmine[parquet]'.") from error
    return duckdb


def _connect(duckdb: Any) -> Any:
    """One thread, so that the bytes are the same on every machine, and no downloads."""
    return duckdb.connect(config={"threads": 1, "autoinstall_known_extensions": False})
