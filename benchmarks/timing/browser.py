"""Start the app, and time in Chromium how long a page takes to show something."""

import os
import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import psutil

from .measure import Plan, peak_megabytes

QUIET = "--disable-gpu --no-first-run --disable-background-networking --disable-component-update"
PAUSE_SECONDS = 2  # a person reads a page for this long before acting on it
BUSY = "[data-testid=stProgress], [data-testid=stSkeleton], [data-test-script-state=running]"
# `acted` is when the person last clicked or typed.
WATCH = """
for (const kind of ['pointerup', 'keydown', 'change'])
    addEventListener(kind, () => window.acted = performance.now(), true);
"""
SHOWN = """([selector, text]) => {
    const hosts = [...document.querySelectorAll('[data-testid^=stBidiComponent]')];
    const roots = [document, ...hosts.flatMap(host => host.shadowRoot ?? [])];
    const shows = one => one.textContent.includes(text) && !one.closest('[data-stale=true]');
    return roots.some(root => [...root.querySelectorAll(selector)].some(shows))
        && performance.now() - (window.acted ?? 0);
}"""


@dataclass(frozen=True)
class Sitting:
    """One tab, on a server of its own."""

    page: Any
    peak: list[float]
    """The most megabytes that the server has held."""
    seconds: dict[str, float]

    def time(self, name: str, act: Callable[[], Any], selector: str, text: str = "") -> None:
        """Pause, act, and note how long it takes until such an element holds the text."""
        self.page.wait_for_timeout(1000 * PAUSE_SECONDS)
        act()
        self.note(name, selector, text)

    def note(self, name: str, selector: str, text: str = "") -> None:
        """Note the time from the last act until such an element holds the text."""
        shown = self.page.wait_for_function(SHOWN, arg=[selector, text], polling=50)
        self.seconds[name] = shown.json_value() / 1000
        assert not self.page.get_by_test_id("stException").all_inner_texts(), "a page crashed"

    def settle(self) -> None:
        self.page.wait_for_selector(BUSY, state="detached", strict=False)

    def button(self, name: str) -> Any:
        return self.page.get_by_role("button", name=name, exact=True).first

    def link(self, name: str) -> Any:
        return self.page.get_by_test_id("stSidebarNav").get_by_role("link", name=name)


@contextmanager
def sitting(plan: Plan, cache_folder: Path) -> Iterator[Sitting]:
    """Open the first page of a new server, which has this cache and no projects."""
    from playwright.sync_api import sync_playwright

    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    command = [sys.executable, "-m", "engine", f"--server.port={port}", "--server.headless=true"]
    folders = {"TEXTSTRATA_CACHE": str(cache_folder), "TEXTSTRATA_DATA": str(plan.new_folder())}
    program = next(filter(None, map(shutil.which, ("chromium", "google-chrome"))), None)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=QUIET.split())
        page = browser.new_page(viewport={"width": 1440, "height": 1000})
        page.set_default_timeout(180_000)
        page.add_init_script(WATCH)
        began = time.perf_counter()
        server = subprocess.Popen(
            command, cwd=plan.checkout, env=os.environ | folders, stdout=subprocess.DEVNULL
        )
        try:
            with peak_megabytes(server.pid) as peak:
                while not _is_listening(port):
                    assert server.poll() is None, "the app did not start"
                    time.sleep(0.02)
                page.goto(f"http://localhost:{port}", wait_until="commit")
                page.wait_for_function(SHOWN, arg=["button", "Find the groups"], polling=50)
                yield Sitting(page, peak, {"Start to first page": time.perf_counter() - began})
        finally:
            for member in [*psutil.Process(server.pid).children(recursive=True), server]:
                with suppress(psutil.Error):
                    member.kill()  # so that none takes time from the next run
            server.wait()


def _is_listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0
