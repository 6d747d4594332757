"""Start the app, and use it as a person does."""

import os
import socket
import subprocess
import sys
import time
from contextlib import contextmanager

from playwright.sync_api import expect

from tests.support import ROOT

expect.set_options(timeout=180_000)
BUSY = "[data-testid=stProgress], [data-testid=stSkeleton], [data-test-script-state=running]"


@contextmanager
def serve(environment, command=(sys.executable, "-m", "engine"), cwd=ROOT):
    """The address of a running app."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    options = ["--server.port", str(port), "--server.headless", "true"]
    server = subprocess.Popen([*command, *options], cwd=cwd, env=os.environ | environment)
    try:
        while True:
            assert server.poll() is None, "the app did not start"
            with socket.socket() as probe:
                if probe.connect_ex(("127.0.0.1", port)) == 0:
                    break
            time.sleep(0.1)
        yield f"http://localhost:{port}"
    finally:
        server.terminate()
        server.wait()


def settle(page):
    """Wait until the page has been still for a moment, and check that it did not crash."""
    expect(page.locator("h1")).to_be_visible()
    still, deadline = 0, time.monotonic() + 300
    while still < 4:
        assert time.monotonic() < deadline, "the page never settled"
        still = 0 if page.locator(BUSY).count() else still + 1
        page.wait_for_timeout(200)
    assert page.get_by_test_id("stException").all_inner_texts() == []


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
    page.locator("input[type=file]").nth(nth).set_input_files(path)
    page.wait_for_timeout(500)
    settle(page)


def download(page, name, folder):
    with page.expect_download() as started:
        page.get_by_role("button", name=name).click()
    path = folder / started.value.suggested_filename
    started.value.save_as(path)
    return path
