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
from engine import Corpus, load
from engine.analysis.maps import document_map
from engine.core.arrays import unit
from engine.embedding.layers import EncoderConfig
from engine.embedding.space import document_space
from engine.ensemble.settings import Settings
from engine.project.pipeline.ensemble import run_ensemble
from engine.text.terms import count_terms
from pages.exploring.html import VIEW
from pages.shared import workspace

PAGE = Path(__file__).parents[1] / "pages" / "explore.py"
VIEWS = ("Map", "Read", "Search", "Your columns", "Export and save")
SIZES = (4000, 50_000)
SETTINGS = Settings(k=4, encoder=EncoderConfig(exact=True))


def enlarged(small: Corpus, size: int) -> workspace.Workspace:
    found, space = (
        run_ensemble(small.texts, SETTINGS),
        document_space(small.texts, SETTINGS.encoder),
    )
    of, large = np.arange(size) % len(small), small
    if size > len(small):
        frame = small.table.frame.iloc[small.rows[of]].reset_index(drop=True)
        large = load(frame.assign(text=frame.text + " " + frame.index.astype(str)), text="text")
        noise = np.random.default_rng(0).normal(0, 0.03, (size, space.vectors.shape[1]))
        space = replace(space, vectors=unit(space.vectors[of] + noise).astype(np.float32))
        labels, sure = found.clustering.labels[of], found.clustering.confidence[of]
        found = replace(
            found,
            clustering=replace(found.clustering, labels=labels, confidence=sure),
            members=tuple(replace(m, labels=m.labels[of]) for m in found.members),
        )
    count_terms(large.texts)
    pinned = {
        run_ensemble.key(large.texts, SETTINGS): found,
        document_space.key(large.texts, SETTINGS.encoder): space,
        document_map.key(space.vectors): document_map(space.vectors),
    }
    return workspace.Workspace("visitor", large, SETTINGS, None, pinned=pinned)


def seconds(page: AppTest) -> float:
    start = time.process_time()
    assert not page.run().exception and page.tabs
    return time.process_time() - start


def main(folder: Path) -> None:
    rows = [["Documents", *VIEWS]]
    for size in SIZES:
        space = workspace._registry()[0]["visitor"] = enlarged(corpus(folder, "agnews-4000"), size)
        page = AppTest.from_file(PAGE, default_timeout=300)
        page.session_state["visitor"], space.choices["query"] = "visitor", "oil price"
        rows.append([f"{size:,}"])
        for space.choices[VIEW] in VIEWS:
            first, *later = (seconds(page) for _ in range(4))
            rows[-1].append(f"{np.median(later):.2f} ({first:.1f})")
    print(table(rows) + f"\nSeconds a rerun (and at the first visit), on {hardware()}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
