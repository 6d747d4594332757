"""How long the Explore page takes to answer a click.

    python -m benchmarks.explore FOLDER

This is the processor time of the page's script, without the browser's drawing. The large corpus is
agnews-4000 repeated, with a number added to each text and noise to each vector.
"""

import sys
import time
from dataclasses import replace
from pathlib import Path

import numpy as np
from streamlit.testing.v1 import AppTest

from benchmarks.common import corpus, hardware, table
from benchmarks.timing.script import opened_page
from engine import Corpus, load
from engine.core.arrays import unit
from engine.core.clustering import Tree
from engine.core.units import whole_documents
from engine.ensemble.settings import Settings
from engine.pipeline.names import count_phrases
from engine.pipeline.run import Run
from engine.pipeline.views import document_map
from engine.project.project import Project
from engine.project.setup import Setup
from pages.explore_parts.html import VIEW
from pages.shared import session

VIEWS = ("Map", "Read", "Search", "Export and save")
SIZES = (4000, 50_000)
SETTINGS = Settings(k=4)


def enlarged(small: Corpus, size: int) -> Project:
    run = Project.start(Setup(small, SETTINGS)).run().finished().run
    of, space, level = np.arange(size) % len(small), run.vectors(), run.tree.levels[0]
    frame = small.table.frame.iloc[small.rows[of]].reset_index(drop=True)
    large = load(frame.assign(text=frame.text + " " + frame.index.astype(str)), text="text")
    noise = np.random.default_rng(0).normal(0, 0.03, (size, space.vectors.shape[1]))
    vectors = unit(space.vectors[of] + noise).astype(np.float32)
    level = replace(level, labels=level.labels[of], confidence=level.confidence[of])
    members = tuple(replace(member, labels=member.labels[of]) for member in run.consensus.members)
    count_phrases(large.texts)
    project = Project.start(Setup(large, SETTINGS))
    return project.with_run(
        Run(
            config=project.setup.configs["ensemble"],
            units=whole_documents(large.texts),
            tree=Tree((level,)),
            space=replace(space, vectors=vectors),
            map=document_map(vectors),
            extras=replace(run.consensus, partition=level, members=members),
        )
    )


def seconds(page: AppTest) -> float:
    start = time.process_time()
    assert not page.run().exception
    assert page.tabs
    return time.process_time() - start


def main(folder: Path) -> None:
    rows = [["Documents", *VIEWS]]
    for size in SIZES:
        project = enlarged(corpus(folder, "agnews-4000"), size)
        rows.append([f"{size:,}"])
        with opened_page("explore", project) as page:
            for view in VIEWS:
                page.session_state[session.WIDGETS] |= {VIEW: view, "query": "oil price"}
                rows[-1].append(f"{np.median([seconds(page) for _ in range(4)][1:]):.2f}")
    print(table(rows) + f"\nSeconds a rerun, on {hardware()}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
