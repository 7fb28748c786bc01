"""Files on a web server, for DuckDB to read in ranges. This needs the `parquet` extra."""

from datetime import UTC, datetime
from typing import Any

from fsspec.implementations.http import HTTPFileSystem

from miner.crawl.client import user_agent


class RemoteFiles(HTTPFileSystem):  # type: ignore[misc]
    protocol = ("http", "https")

    @classmethod
    def polite(cls) -> Any:
        session = {"trust_env": True, "headers": {"User-Agent": user_agent()}}
        return cls(client_kwargs=session, cache_type="none")

    def modified(self, path: str) -> datetime:
        """DuckDB insists on asking. A published index never changes."""
        return datetime.fromtimestamp(0, UTC)
