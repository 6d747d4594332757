"""The time and memory of themes: `python -m benchmarks.themes_speed COMMAND`."""

import json
import resource
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from itertools import chain
from pathlib import Path

import numpy as np
import pandas as pd
import typer

import engine
from engine.coding.agreement import agreement
from engine.coding.shares import review_order
from engine.core.catalog import DEFAULT_MODEL
from engine.project.coding.choices import decide
from engine.project.coding.queue import Card, Queue
from engine.storage.autosave import OpenProject
from engine.storage.stores import FolderStore

from .common import hardware, table
from .synthetic_themes import make_world
from .timing.measure import Plan, timed

SIZES, REVIEWED = (12_500, 25_000, 50_000, 100_000), 800
HEADER = "Documents", "Passages", "CPU time", "Peak memory"
app = typer.Typer(add_completion=False)


def _used() -> list[str]:
    usage = resource.getrusage(resource.RUSAGE_SELF)
    return [f"{usage.ru_utime + usage.ru_stime:.0f} s", f"{usage.ru_maxrss / 2**20:.2f} GB"]


def _code_all(n: int) -> list[str]:
    world, every = make_world(n), np.arange(n)
    rows = review_order(every)[:REVIEWED]
    coder = world.learn(rows)
    p = coder.predict_proba(world.features, world.hints)
    others = np.delete(every, rows)
    agreement(coder, world.features, world.hints, p, p > coder.thresholds, others, every < 0)
    return [f"{n:,}", f"{len(world.vectors):,}", *_used()]


@app.command()
def scale() -> None:
    """Learn from 800, code and estimate, on made-up vectors. A process for each."""
    with ProcessPoolExecutor(1, max_tasks_per_child=1) as pool:
        rows = list(pool.map(_code_all, SIZES))
    print(table([HEADER, *rows]), hardware())


def _answers(folder: Path) -> pd.DataFrame:
    files = (folder / f"{name}.csv.gz" for name in ("nhs-fft", "anes-party"))
    frames = (pd.read_csv(file, dtype=str, keep_default_na=False) for file in files)
    return pd.concat(frames, ignore_index=True)[["text", "labels"]]


@app.command()
def review(folder: Path, before: int = 200, steps: int = 20) -> None:
    """At 5,000 documents: save a decision, learn, recode, estimate, and make the next texts."""
    frame = _answers(folder).sample(5000, random_state=0, ignore_index=True)
    coded = frame.assign(labels=frame["labels"].where(frame.index < before, ""))
    project = engine.themes(
        engine.load(coded, text="text", label=""), k=30, coded="labels"
    )._project
    assert project
    with tempfile.TemporaryDirectory() as store:
        opened, queue, times = (
            OpenProject(FolderStore(Path(store)), "visitor", project),
            Queue(),
            [],
        )
        opened.save()
        cards = list[Card]()
        for _ in range(steps + 1):
            start = time.perf_counter(), time.process_time()
            if cards:
                row = cards[0].row
                opened.update(decide(opened.project, {row: frame["labels"][row].split("|")}))
            result = opened.project.finished()
            coded = result.coded
            assert coded
            cards = queue.cards(coded)
            _shown = queue.moved(coded), coded.agreement, result.colour
            times.append([time.perf_counter() - start[0], time.process_time() - start[1]])
    rows = [["Median", *np.median(times[1:], axis=0)], ["Slowest", *np.max(times[1:], axis=0)]]
    print(table([["One review, in seconds", "Clock", "CPU"], *rows]), hardware())


@app.command()
def whole(folder: Path, documents: int = 100_000, model: str = DEFAULT_MODEL) -> None:
    """`textstrata themes` from an empty cache, on the shortest paragraphs of all the corpora."""
    columns = (pd.read_csv(file, na_filter=False)["text"] for file in folder.glob("*.csv*"))
    paragraphs = {part.strip() for text in chain(*columns) for part in text.split("\n\n")} - {""}
    texts = sorted(paragraphs, key=lambda text: (len(text), text))[:documents]
    with tempfile.TemporaryDirectory() as place:
        plan = Plan(folder, work := Path(place))
        files = "--out", work / "out.csv", "--save", work / "project.strata"
        command = "themes", plan.write(texts), *files, "--json", "--model", model
        run = timed(plan, "-m", "engine", *command, cache_folder=work / "cache")
    sizes = len(texts), sum(map(len, texts)), json.loads(run.output)["passages"]
    row = [*(f"{size:,}" for size in sizes), f"{run.seconds:.0f} s", f"{run.megabytes:,.0f} MB"]
    header = "Documents", "Characters", "Passages", "Time", "Peak memory", "Seconds by stage"
    print(table([header, [*row, run.long_stages]]), hardware())


if __name__ == "__main__":
    app()
