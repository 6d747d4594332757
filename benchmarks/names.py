"""Sheets on which a judge marks names, and the time that naming takes.

python -m benchmarks.names default FOLDER SHEET    random clusters of default runs, as JSON
python -m benchmarks.names local FOLDER SHEET      fewer of the same, named by the local model
python -m benchmarks.names time FOLDER             CPU seconds to name a tree

A name passes if it is fit for a slide and true of most of the ten members beside it.
"""

import json
import random
import sys
import time
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain
from pathlib import Path
from typing import Any

import pandas as pd

from benchmarks.common import WORK, hardware, kept
from engine import TextstrataError, cluster, load, open_project, themes
from engine.core.progress import silent
from engine.core.wording import shorten_quote
from engine.naming.local import LocalModel
from engine.pipeline.names import tree_names
from engine.project import model_names
from engine.project.result import Result
from engine.runtime.memo import afresh

# Corpora that played no part in setting the namer's weights, with the rows taken of each.
ROWS = {
    "oats-hotels": 200,
    "wos-1000": 500,
    "stackoverflow": 1500,
    "clinc150": 1500,
    "massive": 1500,
    "dstc11-finance": 1000,
    "dbpedia-4000": 1000,
    "squad": 600,
}
WITH_THEMES = "oats-hotels"
CLUSTERS, LOCAL_CLUSTERS = 13, 5  # of each corpus
MEMBERS, LENGTH = 10, 300


def default_run(folder: str, name: str, rows: int) -> Result:
    """Return the default run on an extract of a corpus. It is kept under work/."""
    if not (path := WORK / f"names-{name}.strata").exists():
        table = pd.read_csv(Path(folder, f"{name}.csv.gz"), keep_default_na=False)
        extract = load(table[["text"]].sample(rows, random_state=0, ignore_index=True), text="text")
        WORK.mkdir(exist_ok=True)
        (themes if name == WITH_THEMES else cluster)(extract).save(path)
    return open_project(path)._result


def draw(result: Result, count: int) -> list[int]:
    """Draw clusters at random, of those whose name is not a fixed one such as "Other"."""
    named = [c for c in result.clustering.in_use if not result.clustering.is_residual(c)]
    return random.Random(0).sample(named, len(named))[:count]


def entries(corpus: str, result: Result, count: int) -> Iterator[dict[str, Any]]:
    for c in draw(result, count):
        members = result.clustering.members(c).tolist()
        shown = random.Random(c).sample(members, min(MEMBERS, len(members)))
        texts = [shorten_quote(result.units.texts[i], LENGTH) for i in shown]
        yield {"id": f"{corpus} {c}", "name": result.names[c], "members": texts}


def default_sheet(folder: str, sheet: str) -> None:
    runs = {name: default_run(folder, name, rows) for name, rows in ROWS.items()}
    listed = [entry for name, run in runs.items() for entry in entries(name, run, CLUSTERS)]
    Path(sheet).write_text(json.dumps(listed, indent=1, ensure_ascii=False), "utf-8")
    print(f"{len(listed)} clusters")


def local_sheet(folder: str, sheet: str) -> None:
    """Only the drawn clusters are put to the model. A name that fails the check stays as it was."""
    model, listed, written = LocalModel(), list[Any](), 0
    runs = {name: default_run(folder, name, ROWS[name]) for name in sorted(ROWS)}
    prompts = {name: model_names.prompts(run, model) for name, run in runs.items()}
    asked = {n: [prompts[n][c] for c in draw(run, LOCAL_CLUSTERS)] for n, run in runs.items()}

    def write() -> tuple[list[str], float]:
        start = time.process_time()
        return list(model.replies([*chain(*asked.values())], silent)), time.process_time() - start

    texts, spent = kept("names local", write)
    replies = iter(texts)
    for name, run in runs.items():
        received = dict.fromkeys(prompts[name].values(), "")
        received |= {prompt: next(replies) for prompt in asked[name]}
        with suppress(TextstrataError):  # no name passed
            edit, _ = model_names.adopt(run, model_names.ask(model, run, received=received))
            run, written = run.edited(edit), written + len(edit.changes[0].names)
        listed += entries(name, run, LOCAL_CLUSTERS)
    Path(sheet).write_text(json.dumps(listed, indent=1, ensure_ascii=False), "utf-8")
    print(f"{written} of {len(listed)} names are the model's. {spent:.0f} CPU s on {hardware()}.")


def seconds(folder: str) -> None:
    run = default_run(folder, "agnews-4000", 4000)
    levels, start = [level.labels for level in run.tree.levels], time.process_time()
    with afresh():
        tree_names(run.units.texts, levels, default=run.level, encoder=run.run.encoder)
    print(f"Naming the tree: {time.process_time() - start:.1f} CPU seconds on {hardware()}.")


if __name__ == "__main__":
    commands: dict[str, Any] = {"default": default_sheet, "local": local_sheet, "time": seconds}
    commands[sys.argv[1]](*sys.argv[2:])
