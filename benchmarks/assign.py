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

from benchmarks.common import corpus, hardware, kept, table
from engine import assign, cluster, guide
from engine.core.metrics import nmi

NAMES = ("agnews-4000", "dbpedia-4000", "bbc")
SEEDS = (0, 1)
GLOVE = "glove.6B.50d.top60k.txt.gz"


def trial(folder: Path, name: str, seed: int, guided: bool) -> dict[str, Any]:
    whole = corpus(folder, name)
    held = np.random.default_rng(seed).permutation(len(whole)) < len(whole) // 5
    fitted, new = whole.at(np.flatnonzero(~held)), whole.at(np.flatnonzero(held))
    k = len(whole.class_sizes)
    if guided:
        result = guide(fitted, k=k, vectors=folder / GLOVE, seed=seed)
    else:
        result = cluster(fitted, k=k, seed=seed)
    with tempfile.TemporaryDirectory() as place:
        result.save(path := Path(place, "project.strata"))
        placed, size = assign(path, whole).labels, path.stat().st_size
    assert fitted.labels
    assert new.labels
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
        title = f"{name}, attentive" if guided else name
        runs = [kept(f"assign {title} {s}", partial(trial, folder, name, s, guided)) for s in SEEDS]
        fitted, new, returned, size = np.array([list(run.values()) for run in runs]).T
        ratios = [f"{new.mean() / fitted.mean():.0%}", f"{(new / fitted).min():.0%}"]
        rows.append(
            [
                title,
                fitted.mean(),
                new.mean(),
                *ratios,
                f"{returned.min():.0%}",
                f"{size.mean():.1f} MB",
            ]
        )
    print(table(rows) + f"\n{len(SEEDS)} cuts each, on {hardware()}")


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2:] or list(NAMES))
