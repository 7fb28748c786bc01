"""Candidates from Common Crawl's Parquet index, local or remote, through DuckDB."""

import glob
import time
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from babel.core import get_global

from bitext.errors import TwinmineError
from bitext.files import read_lines
from bitext.languages import base, language_of_tag
from bitext.progress import log, progress
from miner.discover.candidates import Candidate, from_counts

COMMON_CRAWL = "https://data.commoncrawl.org/"

_TRIES = 5
_FIRST_BACKOFF = 1.0
# Only a page's first language counts: the others are often those of its menu.
_COUNT = """
INSERT INTO counts
SELECT url_host_registered_domain, split_part(content_languages, ',', 1) AS code,
       regexp_extract(url, '^https?://[^/?#@]+') AS origin, count(*)
FROM read_parquet($file, hive_partitioning = false)
WHERE fetch_status = 200 AND list_contains($codes, code) AND origin != ''
  AND url_host_registered_domain IS NOT NULL {only_tlds}
GROUP BY ALL
"""
_BILINGUAL = """
SELECT domain, code, arg_max(origin, (pages, origin)), sum(pages)
FROM (SELECT domain, code, origin, sum(pages) AS pages FROM counts GROUP BY ALL)
GROUP BY domain, code QUALIFY count(*) OVER (PARTITION BY domain) > 1
"""


def is_index(source: str) -> bool:
    return source.lower().removesuffix(".gz").endswith((".parquet", ".paths"))


def index_files(source: str, mirror: str = COMMON_CRAWL) -> list[str]:
    """The files that a source stands for: a file, address, folder, pattern or list of paths."""
    if source.lower().removesuffix(".gz").endswith(".paths"):
        if "://" in source:
            raise TwinmineError(f"Download {source}, and give the file.")
        paths = [line.strip() for line in read_lines(source) if line.strip()]
        # The other subsets hold robots.txt files and failed fetches.
        pages = [path for path in paths if "subset=" not in path or "subset=warc" in path]
        files = [path if "://" in path else f"{mirror.rstrip('/')}/{path}" for path in pages]
    elif "://" in source or Path(source).is_file():
        files = [source]
    elif Path(source).is_dir():
        files = sorted(map(str, Path(source).rglob("*.parquet")))
    else:
        files = sorted(glob.glob(source, recursive=True))  # noqa: PTH207 (it may be absolute)
    if not files:
        raise TwinmineError(f"There is no Parquet file at {source}.")
    return files


def candidates_in_index(
    files: Sequence[str], languages: tuple[str, ...], tlds: Iterable[str] = ()
) -> Iterator[Candidate]:
    """The domains with pages in two of the languages. The index does not tell scripts apart."""
    wanted = {base(language): language for language in languages}
    codes = {
        code: wanted[base(found)]
        for code in (*get_global("language_aliases"), *wanted)
        if len(code) == 3 and (found := language_of_tag(code)) and base(found) in wanted
    }
    parameters: dict[str, object] = {"codes": list(codes)}
    if endings := [tld.strip(". ").lower() for tld in tlds]:
        parameters["tlds"] = endings
    query = _COUNT.format(only_tlds="AND list_contains($tlds, url_host_tld)" * bool(endings))
    counts: dict[str, Counter[str]] = defaultdict(lambda: Counter(dict.fromkeys(languages, 0)))
    origins: dict[str, set[str]] = defaultdict(set)
    with _connect(any("://" in file for file in files)) as database:
        database.execute("CREATE TABLE counts (domain TEXT, code TEXT, origin TEXT, pages BIGINT)")
        with progress("Reading the index", len(files)) as advance:
            for file in files:
                _count(database, query, parameters | {"file": file}, file)
                advance(1)
        for domain, code, origin, pages in database.execute(_BILINGUAL).fetchall():
            counts[domain][codes[code]] += pages
            origins[domain].add(origin)
    for domain, by_language in counts.items():
        if len(+by_language) > 1:
            yield from_counts(domain, "index", by_language, origins[domain])


def _connect(remote: bool) -> Any:
    try:
        import duckdb

        from miner.discover.remote import RemoteFiles
    except ImportError as error:
        raise TwinmineError("Reading the index needs: pip install 'twinmine[parquet]'") from error
    # DuckDB would download an extension to speak HTTP, so fsspec does that for it.
    database = duckdb.connect(
        config={"autoinstall_known_extensions": False, "autoload_known_extensions": False}
    )
    if remote:
        database.register_filesystem(RemoteFiles.polite())
    return database


def _count(database: Any, query: str, parameters: dict[str, object], file: str) -> None:
    """Add one file's counts. The mirror refuses requests when it is busy, with any status."""
    import aiohttp
    import duckdb

    for attempt in range(1, _TRIES + 1):
        try:
            database.execute(query, parameters)
            return
        except duckdb.BinderException as error:
            raise TwinmineError(
                f"{file} lacks the columns of Common Crawl's index: {_first_line(error)}"
            ) from error
        except (duckdb.Error, aiohttp.ClientError, OSError) as error:
            if "://" not in file or attempt == _TRIES:
                raise TwinmineError(f"Cannot read {file}: {_first_line(error)}") from error
            wait = _FIRST_BACKOFF * 3 ** (attempt - 1)
            log.warning("Cannot read %s now; trying again in %g s.", file, wait)
            time.sleep(wait)


def _first_line(error: Exception) -> str:
    return str(error).partition("\n")[0]
