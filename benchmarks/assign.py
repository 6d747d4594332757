"""How well new rows find their clusters, against the rows that the clusters were made from.

    python -m benchmarks.assign FOLDER [NAME ...]

Each corpus is cut at random: four fifths are clustered with k known and saved as a project, and
the project then assigns the other fifth. Both parts are scored against the corpus's labels.
The attentive model starts from k-means++, on the GloVe file in the folder.
"""

import sys
import tempfile
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from engine.attentive.library import guided_result
from engine.ensemble.library import ensemble_result

from benchmarks.common import corpus, hardware, kept, table
from engine.analysis.scores import nmi
from engine.attentive.settings import GuideSettings
from engine.embedding.layers import EncoderConfig
from engine.ensemble.settings import Settings
from engine.project.assign import assign
from engine.project.pipeline.attentive import run_guided
from engine.project.pipeline.ensemble import run_ensemble

NAMES = ("agnews-4000", "dbpedia-4000", "bbc")
SEEDS = (0, 1)
GLOVE = "glove.6B.50d.top60k.txt.gz"


def trial(folder: Path, name: str, seed: int, guided: bool) -> dict[str, Any]:
    whole = corpus(folder, name)
    held = np.random.default_rng(seed).permutation(len(whole)) < len(whole) // 5
    fitted, new = whole.at(np.flatnonzero(~held)), whole.at(np.flatnonzero(held))
    k, encoder = len(whole.class_sizes), EncoderConfig(exact=True)
    if guided:
        guide = GuideSettings(k=k, vectors=str(folder / GLOVE), seed=seed, encoder=encoder)
        result = guided_result(fitted, guide, run_guided(fitted.texts, guide))
    else:
        settings = Settings(k=k, seed=seed, encoder=encoder)
        result = ensemble_result(fitted, settings, run_ensemble(fitted.texts, settings))
    with tempfile.TemporaryDirectory() as place:
        result.save(path := Path(place, "project.strata"))
        placed, size = assign(path, whole).labels, path.stat().st_size
    assert fitted.labels and new.labels
    return {
        "fitted": nmi(fitted.labels, result.labels),
        "new": nmi(new.labels, placed[held]),
        "own": float((placed[~held] == result.labels).mean()),
        "megabytes": size / 1e6,
    }


def main(folder: Path, names: list[str]) -> None:
    rows: list[list[Any]] = [
        ["Corpus", "Fitted NMI", "New rows' NMI", "Ratio", "Lowest ratio", "Own rows", "Project"]
    ]
    for name, guided in [*((name, False) for name in names), (names[0], True)]:
        title = name + ", attentive" * guided
        runs = [kept(f"assign {title} {s}", partial(trial, folder, name, s, guided)) for s in SEEDS]
        fitted, new, own, size = np.array([list(run.values()) for run in runs]).T
        ratios = [f"{new.mean() / fitted.mean():.0%}", f"{(new / fitted).min():.0%}"]
        rows.append(
            [title, fitted.mean(), new.mean(), *ratios, f"{own.min():.0%}", f"{size.mean():.1f} MB"]
        )
    print(table(rows) + f"\n{len(SEEDS)} cuts each, on {hardware()}")


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2:] or list(NAMES))
