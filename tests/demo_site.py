"""The demo site as material for tests: its true pairs, and its pages under other guises."""

import csv
import hashlib
import html
from pathlib import Path

from bitext.store.database import open_store
from bitext.store.page_pairs import read_page_pairs
from miner.extract.page import extract

DATA = Path(__file__).resolve().parent.parent / "data"
SITE = DATA / "site"


def true_pairs(languages):
    """The files of each true pair of pages."""
    with (DATA / "page-pairs.tsv").open(encoding="utf-8") as file:
        rows = list(csv.reader(file, delimiter="\t"))
    return [
        tuple(SITE / (f"{path}index.html" if path.endswith("/") else path)[1:] for path in row[2:4])
        for row in rows
        if tuple(row[:2]) == languages
    ]


def paragraphs(path):
    blocks = extract(path.as_uri(), path.read_bytes()).blocks
    return [block.text for block in blocks[1:] if not block.navigation]


def flat_page(texts, head=""):
    body = "".join(f"<p>{html.escape(text)}</p>\n" for text in texts)
    return f"<html><head><meta charset=utf-8>{head}</head><body>{body}</body></html>"


def write_pages(folder, pages):
    for name, markup in pages.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(markup, encoding="utf-8")
    return folder


def hidden_name(path):
    return f"{hashlib.sha256(str(path.relative_to(SITE)).encode()).hexdigest()[:10]}.html"


def kept_pairs(store_path, languages, **options):
    with open_store(store_path) as store:
        return list(read_page_pairs(store, languages, **options))


def kept_names(store_path, languages):
    pairs = kept_pairs(store_path, languages)
    return {tuple(url.rpartition("/")[2] for url in pair.urls) for pair in pairs}
