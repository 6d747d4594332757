import os
import shutil
from contextlib import ExitStack

import pytest
from playwright.sync_api import sync_playwright

from tests.browser.driver import Server, open_tab

QUIET = (
    "--disable-gpu --disable-quic --no-first-run --disable-background-networking "
    "--disable-component-update --disable-sync"
)
WINDOW = {"width": 1440, "height": 1000}


@pytest.fixture(scope="module")
def chromium():
    """Playwright's launcher, and the arguments for it."""
    program = next(filter(None, map(shutil.which, ("chromium", "google-chrome"))), None)
    if program is None:
        assert not os.environ.get("CI"), "CI must have Chromium"
        pytest.skip("Chromium is not installed")
    with sync_playwright() as playwright:
        yield playwright.chromium, {"executable_path": program, "args": QUIET.split()}


@pytest.fixture(scope="module")
def browser(chromium):
    launcher, arguments = chromium
    return launcher.launch(**arguments)


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    """Tests share it. Each has a browser profile, and so projects, of its own."""
    with Server(tmp_path_factory.mktemp("served")) as running:
        yield running


@pytest.fixture
def visit(browser, request):
    """Open a page in a fresh browser profile."""
    with ExitStack() as contexts:

        def open_page(path="", address=None):
            context = contexts.enter_context(browser.new_context(viewport=WINDOW))
            address = address or request.getfixturevalue("server").address
            return open_tab(context, f"{address}/{path}")

        yield open_page


@pytest.fixture
def start_browser(chromium, tmp_path):
    """Start Chromium on one profile, whose cookies and cache stay on disk when it closes."""
    launcher, arguments = chromium
    return lambda: launcher.launch_persistent_context(
        tmp_path / "profile", viewport=WINDOW, **arguments
    )
