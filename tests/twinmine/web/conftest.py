import os
import shutil
from contextlib import ExitStack

import httpx
import pytest
from playwright.sync_api import sync_playwright

from tests.twinmine.web.stores import FRENCH, add
from twinmine.api.serve import serving


@pytest.fixture
def store(tmp_path):
    add(tmp_path / "corpus.db", "island.test", ("en", "fr"), FRENCH)
    return tmp_path / "corpus.db"


@pytest.fixture
def start():
    """Serve a store for the length of the test, and give a client of it."""
    with ExitStack() as stack:

        def start(store, **options):
            address = stack.enter_context(serving(store, port=0, **options))
            return stack.enter_context(httpx.Client(base_url=address, trust_env=False, timeout=60))

        yield start


@pytest.fixture(scope="package")
def island(demo_run):
    """A client of the workbench on what the demo mined. Tests leave it as it is."""
    folder = demo_run.folder
    models, indexes = sorted(folder.glob("*.tm")), sorted(folder.glob("*.idx"))
    with (
        serving(folder / "corpus.db", tm=models, index=indexes, port=0) as address,
        httpx.Client(base_url=address, trust_env=False, timeout=60) as client,
    ):
        yield client


@pytest.fixture(scope="module")
def browser():
    names = "chromium", "chromium-browser", "google-chrome"
    if not (program := next(filter(None, map(shutil.which, names)), None)):
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)("Chromium is not on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def visit(browser):
    """Open a page of a client's workbench. It may raise no error, and ask no other server."""
    faults, contexts = [], []

    def visit(client, path, **options):
        base = str(client.base_url)
        contexts.append(browser.new_context(base_url=base, **options))
        page = contexts[-1].new_page()
        page.on("pageerror", faults.append)
        page.on("console", lambda said: "Security Policy" in said.text and faults.append(said.text))
        page.on("request", lambda sent: sent.url.startswith(base) or faults.append(sent.url))
        page.goto(path)
        return page

    yield visit
    for context in contexts:
        context.close()
    assert not faults
