"""The figures behind the Findings page.

python -m benchmarks.findings sentiment FOLDER    balanced accuracy on review sentences
python -m benchmarks.findings novel FOLDER        strangers flagged, and false alarms
python -m benchmarks.findings shuffled FOLDER     runs with any mark, when the columns are shuffled
python -m benchmarks.findings redraw FOLDER       seconds to draw each view at 5,000 documents
"""

import sys
import time
from dataclasses import replace
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from benchmarks.common import hardware, table
from engine import assign, cluster, load
from engine.core.units import Texts
from engine.findings.settings import FindingsSettings
from engine.findings.summary import summarise
from engine.findings.tone import UNSURE
from engine.pipeline.sentiment import estimate_polarity
from engine.project.findings import findings_of
from engine.project.findings_choices import set_findings

SENTENCES = ("semeval16-restaurants-sentences", "oats-hotels-sentences")
EACH_SIDE = 300
SEEDS = (0, 1, 2)
SHUFFLES = 400
DOCUMENTS = 5000
COLUMNS = {"score": "rating", "by": "service", "date": "date"}

Rows = list[list[Any]]


def read(folder: Path, name: str) -> pd.DataFrame:
    return pd.read_csv(folder / f"{name}.csv.gz", dtype=str, keep_default_na=False)


def sentiment(folder: Path) -> Rows:
    """On sentences whose aspects are all positive or all negative, equally many of each."""
    rows: Rows = [["Sentences", "Balanced accuracy", "Unsure", "Of the rest", "Unsure as wrong"]]
    for name in SENTENCES:
        frame = read(folder, name)
        sides = frame.polarity.str.findall(r":(\w+)").map(lambda found: "|".join(set(found)))
        frame = frame.assign(side=sides)[sides.isin(["positive", "negative"])]
        drawn = frame.groupby("side").sample(EACH_SIDE, random_state=0)
        praise = estimate_polarity(Texts(drawn.text)).praise
        right = (praise > 0.5) == (drawn.side == "positive").to_numpy()
        sure = (praise < UNSURE[0]) | (praise > UNSURE[1])
        rows.append(
            [name, right.mean(), 1 - sure.mean(), right[sure].mean(), (right & sure).mean()]
        )
    return rows


def novel(folder: Path) -> Rows:
    """Part of the known texts make a project. The rest of them, and the strangers, are assigned."""

    def flagged(known: pd.Series, strangers: pd.Series, part: float, seed: int) -> list[float]:
        first = known.sample(frac=part, random_state=seed)
        project = cluster(first.tolist(), k=1)  # the flags do not depend on the clusters
        flags = assign(project, [*strangers, *known.drop(first.index)], novel=True).novel
        assert flags is not None
        return [flags[: len(strangers)].mean(), flags[len(strangers) :].mean()]

    rows: Rows = [["Strangers", "In the project", "Seed", "Strangers flagged", "Others flagged"]]
    clinc = read(folder, "clinc150").text, read(folder, "clinc150-outside").text
    for part, seed in product((0.75, 0.5), SEEDS):
        rows.append(["clinc150-outside", part, seed, *flagged(*clinc, part, seed)])
    for name in ("banking77", "agnews-4000"):
        frame = read(folder, name)
        is_new = frame.label.isin(sorted(set(frame.label))[::5])
        figures = flagged(frame.text[~is_new], frame.text[is_new], 0.75, 0)
        rows.append([f"every fifth class of {name}", 0.75, 0, *figures])
    return rows


def shuffled(folder: Path) -> Rows:
    """nhs-fft's own clusters, with its rating, service and date each shuffled."""
    frame = read(folder, "nhs-fft")[["text", *COLUMNS.values()]]
    frame["date"] = pd.to_datetime(frame.date, dayfirst=True, format="mixed").astype(str)
    result: Any = cluster(load(frame, text="text", label=""))._result
    chosen, rng, marks = (
        FindingsSettings().changed(**COLUMNS),
        np.random.default_rng(0),
        list[Any](),
    )
    for _ in range(SHUFFLES):
        mixed = frame.assign(**{name: rng.permutation(frame[name]) for name in COLUMNS.values()})
        corpus = load(mixed, text="text", label="")
        sections = summarise(findings_of(replace(result, corpus=corpus, findings=chosen))).sections[
            1:
        ]
        each = [any(np.any(chart.is_marked) for chart in s.charts) for s in sections]
        marks.append([*each, any(each)])
    header = ["Shuffles", *(section.title for section in sections), "Any of them"]
    return [header, [SHUFFLES, *np.mean(marks, axis=0)]]


def redraw(folder: Path) -> Rows:
    """The server's time for each view, after a step that makes it compute everything again."""
    from benchmarks.timing.script import opened_page
    from pages.shared import session

    answers = read(folder, "nhs-fft")
    texts = [*answers.text, *read(folder, "clinc150").text][:DOCUMENTS]
    frame = answers.sample(DOCUMENTS, replace=True, random_state=0).assign(text=texts)
    project = cluster(load(frame, text="text", label=""))._project
    assert project
    rows: Rows = [["View", "Seconds", "Processor seconds"]]
    with opened_page("findings", project) as app:
        opened = app.session_state[session.OPEN]
        for view in [tab.label for tab in app.tabs]:
            app.session_state[session.WIDGETS]["findings view"], times = view, []
            for by in ("trust", "service") * 2:
                opened.update(set_findings(opened.project, by=by))
                start = np.array([time.perf_counter(), time.process_time()])
                assert not app.run().exception
                times.append([time.perf_counter(), time.process_time()] - start)
            rows.append([view, *np.median(times, axis=0)])
    return rows


if __name__ == "__main__":
    measure = {one.__name__: one for one in (sentiment, novel, shuffled, redraw)}[sys.argv[1]]
    print(table(measure(Path(sys.argv[2]))) + f"\nOn {hardware()}")
