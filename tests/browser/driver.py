"""Start the app, and use it as a person does."""

import os
import re
import signal
import socket
import subprocess
import sys
import time

from playwright.sync_api import expect

from tests.support import ROOT

PATIENCE_SECONDS = 120
BUSY = (
    "[data-testid=stProgress], [data-testid=stSkeleton], [data-test-script-state=running], "
    "[data-test-script-state=rerunRequested], [data-testid=stFileChip]"
)
CSV = re.compile("^CSV$")

expect.set_options(timeout=PATIENCE_SECONDS * 1000)


def wait_until(condition, failure):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not condition():
        assert time.monotonic() < deadline, failure
        time.sleep(0.05)


class Server:
    """The app in a process of its own. It keeps its port when it is started again."""

    def __init__(
        self, folder, environment=None, command=(sys.executable, "-m", "engine"), cwd=ROOT
    ):
        with socket.socket() as probe:
            probe.bind(("127.0.0.1", 0))
            self.port = probe.getsockname()[1]
        self.address, self.data = f"http://localhost:{self.port}", folder / "data"
        self.command = [*command, "--server.port", str(self.port), "--server.headless", "true"]
        self.cwd = cwd
        self.environment = {
            "TEXTSTRATA_CACHE": str(folder / "cache"),
            "TEXTSTRATA_DATA": str(self.data),
            "TEXTSTRATA_SHARED": "0",
            "TEXTSTRATA_KEEP": "0",
            "TEXTSTRATA_WARM_UP": "0",
        } | (environment or {})

    def __enter__(self):
        self.process = subprocess.Popen(
            self.command, cwd=self.cwd, env=os.environ | self.environment, start_new_session=True
        )
        try:
            wait_until(lambda: self._listens() or self.process.poll() is not None, "no app in time")
            assert self.process.returncode is None, "the app did not start"
        except BaseException:
            self.kill()
            raise
        return self

    def __exit__(self, *_):
        self.kill()

    def kill(self):
        """With SIGKILL, so that nothing is saved on the way out. The launcher's child goes too."""
        if self.process.returncode is None:
            os.killpg(self.process.pid, signal.SIGKILL)
            self.process.wait(PATIENCE_SECONDS)

    def restart(self):
        self.kill()
        wait_until(lambda: not self._listens(), "the app outlived the kill")
        self.__enter__()

    def kill_and_restart(self, page):
        """The page stays open, and reconnects by itself."""
        connection = page.get_by_test_id("stApp")
        self.kill()
        expect(connection).not_to_have_attribute("data-test-connection-state", "CONNECTED")
        self.restart()
        expect(connection).to_have_attribute("data-test-connection-state", "CONNECTED")
        settle(page)

    def _listens(self):
        with socket.socket() as probe:
            probe.settimeout(1)
            return probe.connect_ex(("127.0.0.1", self.port)) == 0


def open_tab(context, url):
    page = context.new_page()
    page.set_default_timeout(PATIENCE_SECONDS * 1000)
    page.goto(url)
    settle(page)
    return page


def settle(page):
    """Wait until the page has been still for a moment, and check that it did not crash."""
    crashes = page.get_by_test_id("stException")
    expect(page.locator("h1").or_(crashes).first).to_be_visible()
    still, deadline = 0, time.monotonic() + 2 * PATIENCE_SECONDS
    while still < 4:
        assert time.monotonic() < deadline, "the page never settled"
        still = 0 if page.locator(BUSY).count() else still + 1
        page.wait_for_timeout(100)
    assert crashes.all_inner_texts() == []


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()
    settle(page)


def go(page, name):
    page.get_by_test_id("stSidebarNav").get_by_role("link", name=name).click()
    settle(page)


def choose(page, label, option):
    page.get_by_role("combobox", name=label).click()
    page.get_by_role("option", name=option).first.click()
    settle(page)


def enter(page, label, value):
    box = page.get_by_label(label, exact=True)
    box.fill(str(value))
    box.press("Enter")
    settle(page)


def upload(page, path, nth=0):
    """The app renews the box once it has the file."""
    box = page.locator("input[type=file]").nth(nth).element_handle()
    box.set_input_files(path)
    page.wait_for_function("box => !box.isConnected", arg=box)
    settle(page)


def download(page, name, folder):
    with page.expect_download() as started:
        page.get_by_role("button", name=name).click()
    path = folder / started.value.suggested_filename
    started.value.save_as(path)
    return path


def tab(page, name):
    page.get_by_role("tab", name=name).click()
    settle(page)


def cards(page):
    """The size of each cluster, by name."""
    heads = page.locator(".ts-card > .ts-row:first-child").all()
    return {h.locator("b").inner_text(): int(h.locator("span").inner_text()) for h in heads}


def open_form(page, name):
    page.get_by_test_id("stPopoverButton").filter(has_text=name).click()


def rename(page, name):
    open_form(page, "Rename")
    page.get_by_label("New name").fill(name)
    press(page, "Save the name")


def run(page, path, k):
    upload(page, path)
    enter(page, "Number of clusters", k)
    press(page, "Find the groups")
    expect(page.locator(".ts-card")).to_have_count(k)
