"""The waits of a person in the app. Chromium shares the machine with the server, as on a laptop."""

import shutil
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median

import pandas as pd

from benchmarks.common import corpus
from engine.runtime import cache

from .browser import Sitting, sitting
from .measure import Plan, Row, time_cluster, timed

CHOOSING_SECONDS = 3  # beside the usual pause, a person takes this long to find a file
CHECKING_SECONDS = 8  # and one in no hurry this long to look over its columns
CARD = ".ts-card"
VIEWS = {
    "Layers": "[class*=st-key-figure-][class*=curves] .scatterlayer .trace",
    "Consensus": ".st-key-figure-heatmap .heatmaplayer image",
}


def rows(plan: Plan) -> list[Row]:
    file = plan.write(corpus(plan.folder, "agnews-4000", plan.app).texts)
    time_cluster(plan, file, kept := plan.new_folder())
    timed(plan, "-m", "engine", "prepare", cache_folder=(prepared := plan.new_folder()))
    measured = []
    for title, folder, script, repeats in (
        ("Embeddings kept", kept, partial(_own_file, file), plan.repeats),
        ("Embeddings kept, unhurried", kept, partial(_unhurried, file), plan.long_repeats),
        ("New corpus", prepared, partial(_new_corpus, file), plan.long_repeats),
        ("A sample, after `prepare`", prepared, _sample, plan.repeats),
        ("Review", kept, partial(_review, file), plan.long_repeats),
    ):
        runs = [_run(plan, folder, script, folder is prepared) for _ in range(repeats)]
        measured += [
            Row(f"{title}: {name}", f"{median(run[name] for run in runs):.2f} s")
            for name in runs[0]
        ]
    return measured


def _run(
    plan: Plan, folder: Path, script: Callable[[Sitting], None], with_results: bool
) -> dict[str, float]:
    """Follow a script on a new server, which has a copy of the cache."""
    without = None if with_results else shutil.ignore_patterns(cache.RESULTS)
    shutil.copytree(folder, copy := plan.new_folder() / "cache", ignore=without)
    with sitting(plan, copy) as tab:
        tab.page.wait_for_timeout(1000 * CHOOSING_SECONDS)
        script(tab)
    return tab.seconds


def _upload(file: Path, tab: Sitting) -> None:
    drop = partial(tab.page.locator("input[type=file]").first.set_input_files, file)
    tab.time("Upload to preview", drop, ".ts-small", f"{len(pd.read_csv(file)):,} rows")


def _own_file(file: Path, tab: Sitting) -> None:
    _upload(file, tab)
    tab.time("Run to named clusters", tab.button("Find the groups").click, CARD)
    tab.note("Run to the map", ".st-key-figure-map canvas")
    for name in ("Consensus", "Layers"):
        tab.time(f"First {name} page", tab.link(name).click, VIEWS[name])
    tab.note("Layers, one seed of every curve", "p", "Nobody can pick the best layer")
    tab.note("Layers, all three seeds", "p", "Bands span")
    tab.link("Explore").click()
    _correct(tab)


def _unhurried(file: Path, tab: Sitting) -> None:
    _upload(file, tab)
    tab.page.wait_for_timeout(1000 * CHECKING_SECONDS)
    tab.time("Run to named clusters", tab.button("Find the groups").click, CARD)


def _correct(tab: Sitting) -> None:
    page = tab.page
    page.get_by_role("tab", name="Read").click()
    forms = page.get_by_test_id("stPopoverButton")
    forms.filter(has_text="Rename").click()
    page.get_by_label("New name").fill("Another name")
    tab.time("Rename", tab.button("Save the name").click, CARD, "Another name")
    tab.settle()
    forms.filter(has_text="Merge").click()
    fewer = page.locator(CARD).count() - 1
    tab.time("Merge", tab.button("Merge them").click, ".st-key-side [role=radio]", str(fewer))
    levels = page.locator(".st-key-side [role=radio]")
    tab.time("Change of level", levels.nth(-2).click, ".ts-parent")


def _new_corpus(file: Path, tab: Sitting) -> None:
    _upload(file, tab)
    run = tab.button("Find the groups").click
    tab.time("Run to first clusters", run, f"{CARD}, h3#preview")
    tab.note("Run to final clusters", ".st-key-figure-map, .st-key-view [role=tab]")


def _sample(tab: Sitting) -> None:
    tab.time("Layers", tab.link("Layers").click, VIEWS["Layers"])
    tab.time("Heatmap", tab.link("Consensus").click, VIEWS["Consensus"])
    tab.note("Confusion matrix", ".st-key-figure-confusion .heatmaplayer image")
    tab.time("Attention", tab.link("Attention").click, ".st-key-panels", "Read as")


def _review(file: Path, tab: Sitting) -> None:
    page = tab.page
    _upload(file, tab)
    tab.link("Review").click()
    tab.button("Find the themes first").click()
    tab.button("Start from the themes found").click()
    row = page.locator(".desk[data-row]").get_attribute("data-row")
    tab.settle()
    accept = partial(page.keyboard.press, "Enter")
    tab.time("Next text", accept, f".desk[data-row]:not([data-row='{row}'])")
