"""`refined` beside its peers: python -m benchmarks.quality FOLDER"""

from itertools import combinations
from pathlib import Path
from typing import Annotated, Any

import numpy as np
import pandas as pd
import typer
from sklearn.metrics import roc_auc_score

from engine import Corpus
from engine.core.arrays import Ints, unit
from engine.core.catalog import DEFAULT_MODEL, title
from engine.core.metrics import ari, confusion, nmi
from engine.embedding.layers import EncoderConfig, embed
from engine.ensemble.settings import Settings
from engine.pipeline.ensemble import run_ensemble

from .common import corpus, hardware, kept, table, texts_read
from .peers import run_evoc, run_peers

SEVEN = "bbc,agnews-4000,dbpedia-4000,newsgroups,stackoverflow,banking77,classic4"
PARTS = "refined:3,paper:3,peers:3,evoc:3"
GIVEN, UNKNOWN = "refined, k given", "refined, k unknown"
K_GIVEN_PEERS = ("k-means", "UMAP, k-means")


def is_right(classes: tuple[str, ...], labels: Ints) -> Any:
    """Whether each document is in the cluster that is matched to its class."""
    matched = confusion(classes, labels)
    wanted = dict(zip(matched.classes, matched.clusters, strict=False))
    return np.array([wanted.get(name, -1) for name in classes]) == labels


def measure(data: Corpus, encoder: EncoderConfig, part: str, seed: int) -> dict[str, Any]:
    """The figures of one part (refined, paper, peers or evoc) for one corpus and seed."""
    classes, k = data.labels or (), len(data.class_sizes)
    texts = texts_read(data)
    if part == "evoc":
        x = embed(texts, encoder)
        levels, default = run_evoc(unit(x.layer(x.n_layers)), seed)
        return {
            "EVoC": nmi(classes, levels[default]),
            "EVoC, best level": max(nmi(classes, labels) for labels in levels),
        }
    if part == "peers":
        x = embed(texts, encoder)
        scores = run_peers(list(texts), unit(x.layer(x.n_layers)), k, seed)
        return {name: nmi(classes, labels) for name, labels in scores.items()}
    if part == "paper":
        theirs = run_ensemble(texts, Settings("paper", k, seed=seed, encoder=encoder))
        return {"paper, k given": nmi(classes, theirs.partition.labels)}
    given, unknown = (
        run_ensemble(texts, Settings("refined", k, seed=seed, encoder=encoder)).partition
        for k in (k, None)
    )
    right = is_right(classes, given.labels)
    return {
        GIVEN: nmi(classes, given.labels),
        UNKNOWN: nmi(classes, unknown.labels),
        "estimated k": unknown.k,
        "confidence AUROC": np.nan if right.all() else roc_auc_score(right, given.confidence),
        "labels": given.labels.tolist(),
    }


def column(folder: Path, spec: str, encoder: EncoderConfig, parts: dict[str, int]) -> dict:
    """The figures for NAME, or for NAME:ROWS, a random extract. NAME:ROWS+ redraws it each seed."""
    name, _, rows = spec.partition(":")
    runs: list[dict[str, Any]] = []
    for seed in range(max(parts.values())):
        data = corpus(folder, name, int(rows.rstrip("+") or 0) or None, seed * rows.endswith("+"))
        runs.append({})
        for part in (part for part, count in parts.items() if seed < count):
            key = f"quality {title(encoder.model)} {encoder.exact} {encoder.whole} {spec} {part}"
            runs[-1] |= kept(f"{key} {seed}", lambda: measure(data, encoder, part, seed))  # noqa: B023
    labels = [np.array(run.pop("labels")) for run in runs if "labels" in run]
    scores: dict[str, Any] = pd.DataFrame(runs).mean().to_dict()
    if GIVEN in scores:
        ks = ", ".join(str(run["estimated k"]) for run in runs[: len(labels)])
        scores["estimated k"] = f"{ks} (true {len(data.class_sizes)})"
        if len(labels) > 1 and not rows.endswith("+"):
            scores["ARI between seeds"] = float(np.mean([ari(*p) for p in combinations(labels, 2)]))
        if "peers" in parts:
            scores["lead over the best peer"] = scores[GIVEN] - max(
                scores[p] for p in K_GIVEN_PEERS
            )
    return scores


def main(
    folder: Path,
    corpora: Annotated[str, typer.Option(help="NAME, NAME:ROWS or NAME:ROWS+.")] = SEVEN,
    parts: Annotated[str, typer.Option(help="Each with its number of seeds.")] = PARTS,
    model: str = DEFAULT_MODEL,
    exact: bool = False,
    whole: bool = False,
) -> None:
    """Print NMI and the other figures, as means over seeds, with a column for each corpus."""
    encoder = EncoderConfig(model, whole=whole, exact=exact)
    seeds = {part.split(":")[0]: int(part.split(":")[1]) for part in parts.split(",")}
    scores = {spec: column(folder, spec, encoder, seeds) for spec in corpora.split(",")}
    rows = [["", *scores, "Mean"]]
    for row in dict.fromkeys(row for figures in scores.values() for row in figures):
        cells = [figures.get(row, "") for figures in scores.values()]
        numbers = [cell for cell in cells if isinstance(cell, float)]
        rows.append([row, *cells, float(np.nanmean(numbers)) if numbers else ""])  # type: ignore[list-item]
    print(f"{title(model)}, seeds {parts}, {hardware()}\n\n{table(rows)}")


if __name__ == "__main__":
    typer.run(main)
