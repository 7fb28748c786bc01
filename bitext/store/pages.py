"""Pages as extracted, and the addresses that gave no page."""

from collections.abc import Container, Iterable, Iterator, Mapping
from dataclasses import fields
from hashlib import blake2b
from typing import NamedTuple

import orjson
from isal import isal_zlib  # the same format as zlib, several times as fast

from bitext.languages import compatible
from bitext.records import Block, Link, Page, content_id
from bitext.store.database import Store

SCHEMA = """
CREATE TABLE pages (
    id TEXT PRIMARY KEY,
    site TEXT NOT NULL REFERENCES sites ON DELETE CASCADE,
    url TEXT NOT NULL,
    variant TEXT NOT NULL,
    title TEXT NOT NULL,
    language TEXT NOT NULL,
    licence TEXT NOT NULL,
    skipped TEXT NOT NULL,  -- why there is no content; empty for a usable page
    digest TEXT NOT NULL,
    content BLOB            -- the page record, as zlib-compressed JSON
);
CREATE INDEX pages_by_site ON pages (site, url, variant, digest, skipped);
CREATE INDEX pages_by_outcome ON pages (site, skipped);
CREATE INDEX pages_by_url ON pages (url);
"""


class PageRow(NamedTuple):
    """A page ready to store. It is small, so it also suits the trip back from a worker."""

    id: str
    site: str
    url: str
    variant: str
    title: str
    language: str
    licence: str
    skipped: str
    digest: str
    content: bytes | None


def page_row(site: str, page: Page) -> PageRow:
    record = {field.name: getattr(page, field.name) for field in fields(Page)}
    content = orjson.dumps(record, default=tuple)
    digest = blake2b(content, digest_size=12).hexdigest()
    described = page.url, page.variant, page.title, page.language, page.licence
    return PageRow(page.id, site, *described, "", digest, isal_zlib.compress(content, 1))


def skipped_row(site: str, url: str, reason: str, variant: str = "") -> PageRow:
    """An address that gave no page, such as one that is forbidden, missing or damaged."""
    return PageRow(content_id(url, variant), site, url, variant, "", "", "", reason, "", None)


def write_rows(store: Store, rows: Iterable[PageRow], *, replace: bool = True) -> None:
    """A page that has not changed is left alone, with the language that mining settled on."""
    columns = ", ".join(f"{name} = excluded.{name}" for name in PageRow._fields[1:])
    changed = "(site, digest, skipped) != (excluded.site, excluded.digest, excluded.skipped)"
    action = f"UPDATE SET {columns} WHERE {changed}" if replace else "NOTHING"
    store.executemany(
        f"INSERT INTO pages VALUES (?,?,?,?,?,?,?,?,?,?) ON CONFLICT (id) DO {action}", rows
    )


def set_languages(store: Store, languages: Mapping[str, str]) -> None:
    """Correct the language of pages, by id: a template may outweigh a short page's own text."""
    store.executemany("UPDATE pages SET language = ?2 WHERE id = ?1", languages.items())


def move_pages(store: Store, old_site: str, new_site: str) -> None:
    store.execute("UPDATE pages SET site = ? WHERE site = ?", [new_site, old_site])


def delete_pages_under(store: Store, site: str, prefix: str, keep: Container[str]) -> None:
    """Delete the site's pages whose address starts with `prefix` and is not in `keep`."""
    rows = store.execute("SELECT url FROM pages WHERE site = ?", [site]).fetchall()
    gone = [(site, url) for (url,) in rows if url.startswith(prefix) and url not in keep]
    store.executemany("DELETE FROM pages WHERE site = ? AND url = ?", gone)


def _unpack(content: bytes, language: str | None) -> Page:
    record = orjson.loads(isal_zlib.decompress(content))
    record["language"] = language or record["language"]
    record["blocks"] = tuple(map(Block._make, record["blocks"]))
    record["links"] = tuple(map(Link._make, record["links"]))
    record["images"] = tuple(record["images"])
    return Page(**record)


def read_page(store: Store, page_id: str) -> Page | None:
    row = store.execute("SELECT content, language FROM pages WHERE id = ?", [page_id]).fetchone()
    return _unpack(*row) if row and row[0] else None


def read_pages(
    store: Store,
    site: str | None = None,
    language: str | None = None,
    *,
    as_extracted: bool = False,
) -> Iterator[Page]:
    """The usable pages, in order of site and URL. `as_extracted` ignores `set_languages`."""
    where = "site = ?" if site else "? IS NULL"
    for found, content in store.execute(
        f"SELECT language, content FROM pages WHERE {where} AND skipped = '' "
        "ORDER BY site, url, variant",
        [site],
    ):
        if language is None or compatible(found, language):
            yield _unpack(content, None if as_extracted else found)


def rows_at(store: Store, url: str) -> list[PageRow]:
    rows = store.execute("SELECT * FROM pages WHERE url = ? ORDER BY variant", [url])
    return [PageRow(*row) for row in rows]


def count_pages(store: Store, site: str | None = None) -> dict[str, int]:
    """How many addresses were skipped for each reason. The usable pages count under `""`."""
    where = "site = ?" if site else "? IS NULL"
    query = f"SELECT skipped, count(*) FROM pages WHERE {where} GROUP BY 1 ORDER BY 2 DESC, 1"
    return dict(store.execute(query, [site]).fetchall())


def digest_of_site(store: Store, site: str) -> str:
    """A hash that changes whenever one of the site's usable pages does."""
    rows = store.execute(
        "SELECT digest FROM pages WHERE site = ? AND skipped = '' ORDER BY url, variant", [site]
    )
    return content_id(*(digest for (digest,) in rows))


def urls_ending_with(store: Store, ending: str, limit: int) -> list[str]:
    query = "SELECT url FROM pages WHERE substr(url, -length(?1)) = ?1 ORDER BY url LIMIT ?2"
    return [url for (url,) in store.execute(query, [f"/{ending}", limit])]
