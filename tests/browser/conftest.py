import os
import shutil

import pytest
from playwright.sync_api import sync_playwright

from tests.browser.driver import serve, settle

QUIET = (
    "--disable-gpu --disable-quic --no-first-run --disable-background-networking "
    "--disable-component-update --disable-sync"
)


@pytest.fixture(scope="module")
def browser():
    program = next(filter(None, map(shutil.which, ("chromium", "google-chrome"))), None)
    if program is None:
        assert not os.environ.get("CI"), "CI must have Chromium"
        pytest.skip("Chromium is not installed")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=QUIET.split())


@pytest.fixture(scope="session")
def address(tmp_path_factory):
    with serve({"TEXTSTRATA_CACHE": str(tmp_path_factory.mktemp("served"))}) as found:
        yield found


@pytest.fixture
def visit(browser, request):
    """Open a page in a fresh browser profile."""
    contexts = []

    def open_page(path="", address=None):
        contexts.append(browser.new_context(viewport={"width": 1440, "height": 1000}))
        page = contexts[-1].new_page()
        page.set_default_timeout(90_000)
        page.goto(f"{address or request.getfixturevalue('address')}/{path}")
        settle(page)
        return page

    yield open_page
    for context in contexts:
        context.close()
