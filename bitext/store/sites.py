"""Sites, the unit of mining, and the count of what each stage kept and dropped on each."""

from collections.abc import Mapping
from typing import NamedTuple

from bitext.languages import LanguagePair
from bitext.store.database import Store, transaction

# Every table that holds something of a site refers to it with ON DELETE CASCADE.
SCHEMA = """
CREATE TABLE sites (
    name TEXT PRIMARY KEY,
    note TEXT NOT NULL DEFAULT '',       -- why collecting ended, if that is worth knowing
    mined_from TEXT NOT NULL DEFAULT ''  -- a hash of the pages and settings behind its pairs
);
CREATE TABLE funnel (
    site TEXT NOT NULL REFERENCES sites ON DELETE CASCADE,
    stage TEXT NOT NULL,
    languages TEXT NOT NULL,             -- such as 'en,fr'; empty for stages that precede pairing
    outcome TEXT NOT NULL,               -- 'kept', or the reason for a loss
    count INTEGER NOT NULL,
    PRIMARY KEY (site, stage, languages, outcome)
);
"""

KEPT = "kept"


class Site(NamedTuple):
    name: str
    note: str
    mined_from: str


def add_site(store: Store, name: str) -> None:
    store.execute("INSERT OR IGNORE INTO sites (name) VALUES (?)", [name])


def read_sites(store: Store) -> list[Site]:
    rows = store.execute("SELECT name, note, mined_from FROM sites ORDER BY name")
    return [Site(*row) for row in rows]


def set_note(store: Store, site: str, note: str) -> None:
    store.execute("UPDATE sites SET note = ? WHERE name = ?", [note, site])


def mined_from(store: Store, site: str) -> str:
    row = store.execute("SELECT mined_from FROM sites WHERE name = ?", [site]).fetchone()
    return row[0] if row else ""


def set_mined_from(store: Store, site: str, fingerprint: str) -> None:
    store.execute("UPDATE sites SET mined_from = ? WHERE name = ?", [fingerprint, site])


def remove_site(store: Store, site: str) -> bool:
    """Delete a site with all its text, from the free pages of the file too."""
    store.execute("PRAGMA secure_delete = ON")
    removed = store.execute("DELETE FROM sites WHERE name = ?", [site]).rowcount > 0
    if removed:
        store.execute("VACUUM")
        store.execute("PRAGMA wal_checkpoint(TRUNCATE)")
    return removed


def mined_pairs(store: Store, site: str | None = None) -> list[LanguagePair]:
    """The pairs of languages that one site, or any, has been mined for."""
    where = "site = ?" if site else "? IS NULL"
    query = f"SELECT DISTINCT languages FROM funnel WHERE {where} AND languages != '' ORDER BY 1"
    return [
        (first, second)
        for (joined,) in store.execute(query, [site])
        for first, second in [joined.split(",")]
    ]


def forget_results(store: Store, site: str) -> None:
    """Delete all that mining made of a site's pages."""
    for table in ("funnel", "page_pairs", "unpaired", "naming_rules", "sentence_pairs"):
        store.execute(f"DELETE FROM {table} WHERE site = ?", [site])


def set_funnel(
    store: Store, site: str, stage: str, outcomes: Mapping[str, int], languages: str = ""
) -> None:
    """Replace the counts of one stage on one site."""
    key = site, stage, languages
    with transaction(store):
        store.execute("DELETE FROM funnel WHERE site = ? AND stage = ? AND languages = ?", key)
        store.executemany(
            "INSERT INTO funnel VALUES (?, ?, ?, ?, ?)", [(*key, *row) for row in outcomes.items()]
        )


def read_funnel(store: Store, site: str | None = None) -> dict[tuple[str, str], dict[str, int]]:
    """The counts by stage and languages, largest first, for one site or summed over all."""
    where = "site = ?" if site else "? IS NULL"
    funnel: dict[tuple[str, str], dict[str, int]] = {}
    for stage, languages, outcome, count in store.execute(
        f"SELECT stage, languages, outcome, sum(count) FROM funnel WHERE {where} "
        "GROUP BY 1, 2, 3 ORDER BY 4 DESC, 3",
        [site],
    ):
        funnel.setdefault((stage, languages), {})[outcome] = count
    return funnel
