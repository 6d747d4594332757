"""The tree and its stability, beside EVoC: python -m benchmarks.tree FOLDER"""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import typer

from engine import Corpus, load
from engine.core.arrays import Ints, sample_rows, unit
from engine.core.clustering import Partition
from engine.core.metrics import ari, nmi
from engine.embedding.layers import EncoderConfig, embed
from engine.ensemble.levels import Levels
from engine.ensemble.settings import Settings
from engine.pipeline.ensemble import find_levels

from .common import corpus, hardware, kept, table, texts_read
from .peers import run_evoc

COMMENTS = Path(__file__).parents[1] / "sample_data" / "comments.csv"
KEPT_SHARE = 0.95
SHORT = 160  # characters
FIRMNESS = {"firm": (0.8, 2), "fairly firm": (0.5, 0.8), "loose": (0, 0.5)}
MIN_JACCARD = 0.6

Method = Callable[[Corpus, int], Levels]


def ours(data: Corpus, seed: int) -> Levels:
    return find_levels(texts_read(data), Settings(seed=seed))


def evoc(data: Corpus, seed: int) -> Levels:
    layers = embed(texts_read(data), EncoderConfig())
    levels, default = run_evoc(unit(layers.layer(layers.n_layers)), seed)
    return Levels(tuple(Partition(labels, np.ones(len(labels))) for labels in levels), default)


def against_classes(method: Method, data: Corpus, seed: int) -> dict[str, Any]:
    """The corpus has the columns `label` and `coarse`."""
    tree, fine, coarse = method(data, seed), data.column("label"), data.column("coarse")
    return {
        "best level against coarse": max(nmi(coarse, one.labels) for one in tree.partitions),
        "top level against coarse": nmi(coarse, tree.partitions[0].labels),
        "best level against fine": max(nmi(fine, one.labels) for one in tree.partitions),
        "default level against fine": nmi(fine, tree.partitions[tree.default].labels),
        "clusters": " ".join(str(one.k) for one in tree.partitions),
    }


def after_dropping(method: Method, data: Corpus, seed: int) -> dict[str, Any]:
    """A run on all rows against one, with the same seed, that lacks a random twentieth."""
    rows = sample_rows(len(data), round(KEPT_SHARE * len(data)), seed + 1)
    whole, part = method(data, seed), method(data.at(rows), seed)
    full, fewer = whole.partitions[whole.default], part.partitions[part.default]
    again = [
        (firmness, max(_jaccard(level.labels[rows] == c, one.labels) for one in part.partitions))
        for level in whole.partitions
        for c, firmness in level.firmness.items()
    ]
    return {
        "ARI": ari(full.labels[rows], fewer.labels),
        "clusters": f"{full.k} → {fewer.k}",
        "again": again,
    }


def _jaccard(inside: np.ndarray, labels: Ints) -> float:
    """Of a set of rows with the cluster that is most like it."""
    sizes = np.bincount(labels)
    shared = np.bincount(labels[inside], minlength=len(sizes))
    return float((shared / np.maximum(1, sizes + inside.sum() - shared)).max())


def _load(folder: Path, name: str) -> Corpus:
    """Load a corpus. "praise" is nhs-fft's short rows that people marked as positive."""
    if name == "comments":
        return load(COMMENTS)
    if name != "praise":
        return corpus(folder, name, label="")
    rows = pd.read_csv(folder / "nhs-fft.csv.gz", keep_default_na=False)
    is_positive = pd.to_numeric(rows["sentiment"], errors="coerce") <= 2
    return load(rows.loc[is_positive & (rows["text"].str.len() < SHORT), ["text"]], text="text")


def _means(runs: list[dict[str, Any]]) -> dict[str, Any]:
    frame = pd.DataFrame(runs).drop(columns="again", errors="ignore")
    return frame.drop(columns="clusters").mean().to_dict() | {"clusters": "; ".join(frame.clusters)}


def main(
    folder: Path,
    levels: str = "clinc150,massive",
    stability: str = "comments,praise,nhs-fft,anes-party",
    methods: str = "refined,EVoC",
    seeds: int = 3,
) -> None:
    """Print NMI against two levels of classes, ARI after dropping rows, and what firmness means."""
    print(f"Means of {seeds} seeds, {hardware()}\n")
    again: list[tuple[float, float]] = []
    for measure, names in ((against_classes, levels), (after_dropping, stability)):
        scores = {}
        for name in filter(None, names.split(",")):
            data = _load(folder, name)
            for title in methods.split(","):
                method = {"refined": ours, "EVoC": evoc}[title]
                runs = [
                    kept(f"tree {title} {name} {seed}", partial(measure, method, data, seed))
                    for seed in range(seeds)
                ]
                again += [pair for run in runs for pair in run.get("again", ())]
                scores[f"{name}, {title}"] = _means(runs)
        frame = pd.DataFrame(scores).T
        print(table([["", *frame.columns], *frame.itertuples()]))
    firmness, jaccard = np.reshape(again, (-1, 2)).T
    rows: list[list[Any]] = [["Firmness", "Clusters", "Found again"]]
    for word, (low, high) in FIRMNESS.items():
        if len(overlaps := jaccard[(firmness >= low) & (firmness < high)]):
            rows.append([word, len(overlaps), float((overlaps >= MIN_JACCARD).mean())])
    print(table(rows))


if __name__ == "__main__":
    typer.run(main)
