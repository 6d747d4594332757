"""The app in Chromium, which shares the machine with the server, as on a laptop."""

import os
import shutil
import socket
import subprocess
import sys
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from statistics import median
from typing import Any

import psutil

from benchmarks.common import corpus, texts_read

from .measure import ROOT, Plan, Row, Run, keep_vectors, middle, own_vectors, peak_megabytes

PAGES = ("Layers", "Consensus", "Corpus", "Explore")
RUN = "Find the groups"
FIRST_CLUSTERS = "h3:has-text('Preview'), .ts-card"
QUIET = "--disable-gpu --no-first-run --disable-background-networking --disable-component-update"
# In the page: when the user last acted, and when it last stopped working or drawing.
WATCH = """
const busy = '[data-testid=stProgress], [data-testid=stSkeleton], [data-test-script-state=running]';
window.acted = window.worked = 0;
for (const kind of ['pointerup', 'keydown'])
    addEventListener(kind, () => window.acted = window.worked = performance.now(), true);
let last = performance.now(), was = false;
setInterval(() => {
    const now = performance.now(), is = !!document.querySelector(busy);
    if (is || was || now - last > 100) window.worked = now;
    [last, was] = [now, is];
}, 15);
"""


def rows(plan: Plan) -> list[Row]:
    from playwright.sync_api import sync_playwright

    program = next(filter(None, map(shutil.which, ("chromium", "google-chrome"))), None)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=QUIET.split())
        session, count = _session(plan, browser)
        bare = median(_bare(plan, browser) for _ in range(plan.repeats))
        cold = {
            name: middle([_cold(plan, browser, name) for _ in range(plan.long_repeats)])
            for name in ("dbpedia-12000", "bbc")
        }
    times, at = session.stages, f"at {count:,} documents"
    pages = ", ".join(f"{name} {times[f'Back to {name}']:.2f} s" for name in PAGES)
    first = median(run.stages["First page"] for run in (session, *cold.values()))
    clusters = ", ".join(f"{name} {r.stages['First clusters']:.1f} s" for name, r in cold.items())
    runs = {f"App, {count:,} documents, embeddings kept": session}
    runs |= {f"App, {name}, empty cache": run for name, run in cold.items()}
    return [
        Row("First page drawn after start", f"{first:.1f} s"),
        Row("The same for a Streamlit app with one button", f"{bare:.1f} s"),
        Row(f"Page switch, {at}", pages),
        Row(f"Return to an earlier k, {at}", f"{times['An earlier k']:.2f} s"),
        Row(f"A new k in the app, {at}", f"{times['A new k']:.2f} s"),
        Row("First clusters on screen, empty cache", clusters, runs),
    ]


def _session(plan: Plan, browser: Any) -> tuple[Run, int]:
    """Run a corpus whose vectors are kept, go round the pages, and change k on Explore."""
    data, folder = corpus(plan.folder, "agnews-4000", plan.app), plan.new_folder()
    texts, read = data.texts, texts_read(data)
    keep_vectors(plan, folder, read, own_vectors(plan, read))
    times: dict[str, list[float]] = defaultdict(list)
    with _opened(browser, folder) as (page, first_page, peak):
        times["First page"].append(first_page)
        _upload(page, plan.write(texts))
        _time(page, partial(_enter, page, "Number of clusters", 4))
        times["First run, with its map"].append(_time(page, _button(page, RUN).click))
        for visit in ("First visit to", *["Back to"] * plan.repeats):
            for name in PAGES:
                link = page.get_by_test_id("stSidebarNav").get_by_role("link", name=name)
                times[f"{visit} {name}"].append(_time(page, link.click))
        for what in ("A new k", "An earlier k"):
            for k in (
                range(5, 5 + plan.repeats) if what == "A new k" else range(4, 4 + plan.repeats)
            ):
                if not page.get_by_label("k", exact=True).is_visible():
                    _button(page, "Change the run").click()
                times[what].append(_time(page, partial(_enter, page, "k", k)))
    stages = {name: median(seconds) for name, seconds in times.items()}
    return Run(sum(stages.values()), peak[0], stages), len(texts)


def _cold(plan: Plan, browser: Any, name: str) -> Run:
    """From the press of the button to named clusters, with nothing kept but the download."""
    file = plan.write(corpus(plan.folder, name).texts)
    with _opened(browser, plan.new_folder()) as (page, first_page, peak):
        stages = {"First page": first_page, "Upload": _upload(page, file)}
        _button(page, RUN).click()
        page.wait_for_selector(FIRST_CLUSTERS)
        stages["First clusters"] = page.evaluate("performance.now() - acted") / 1000
    return Run(sum(stages.values()), peak[0], stages)


def _bare(plan: Plan, browser: Any) -> float:
    """The part of the first page's time that is Streamlit's and the browser's own."""
    script = plan.new_folder() / "bare.py"
    script.write_text(f"import streamlit\nstreamlit.button({RUN!r})\n")
    with _opened(browser, script.parent, ("streamlit", "run", str(script))) as (_, seconds, _):
        return seconds


@contextmanager
def _opened(
    browser: Any, cache_folder: Path, module: tuple[str, ...] = ("engine",)
) -> Iterator[tuple[Any, float, list[float]]]:
    """A new server's first page, the seconds until its controls showed, and the server's memory."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    page = browser.new_page(viewport={"width": 1440, "height": 1000})
    page.set_default_timeout(120_000)
    page.add_init_script(WATCH)
    command = [sys.executable, "-m", *module, f"--server.port={port}", "--server.headless=true"]
    environment = os.environ | dict.fromkeys(
        ("TEXTSTRATA_CACHE", "TEXTSTRATA_DATA"), str(cache_folder)
    )
    began = time.perf_counter()
    server = subprocess.Popen(command, cwd=ROOT, env=environment, stdout=subprocess.DEVNULL)
    try:
        with peak_megabytes(server.pid) as peak:
            while not _listening(port):
                assert server.poll() is None, "the app did not start"
                time.sleep(0.02)
            page.goto(f"http://localhost:{port}", wait_until="commit")
            page.wait_for_function(f"document.body?.textContent.includes({RUN!r})", polling=30)
            first_page = time.perf_counter() - began
            _settle(page)
            yield page, first_page, peak
    finally:
        page.close()
        for member in [*psutil.Process(server.pid).children(recursive=True), server]:
            with suppress(psutil.Error):
                member.kill()  # so that none takes time from the next run
        server.wait()


def _listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def _settle(page: Any) -> None:
    page.wait_for_function("performance.now() - worked > 700", polling=100)
    assert not page.get_by_test_id("stException").all_inner_texts(), "a page crashed"


def _time(page: Any, act: Callable[[], Any]) -> float:
    """From the user's click or key until the page has done all its work."""
    act()
    _settle(page)
    return page.evaluate("worked - acted") / 1000


def _upload(page: Any, file: Path) -> float:
    def drop() -> None:
        page.evaluate("acted = worked = performance.now()")
        page.locator("input[type=file]").first.set_input_files(file)
        page.wait_for_function("!document.body.textContent.includes('for demonstration only')")

    return _time(page, drop)


def _button(page: Any, name: str) -> Any:
    return page.get_by_role("button", name=name).first


def _enter(page: Any, label: str, value: int) -> None:
    box = page.get_by_label(label, exact=True)
    box.fill(str(value))
    box.press("Enter")
