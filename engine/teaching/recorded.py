"""The papers' experiments as `benchmarks/papers.py` recorded them: scores and counts, no texts."""

import json
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from ..core.metrics import Confusion
from .curves import over_seeds

FOLDER = Path(__file__).with_name("records")
TOLERANCE = 0.03  # about the standard deviation of the consensus between seeds
CORPORA = ("agnews-8000", "classic3", "bbc", "classic4", "dbpedia-12000")
MODELS = ("BERT-large", "RoBERTa-large", "BERT-base", "RoBERTa-base")
NAMES = tuple(f"{corpus}.{model}".lower() for corpus in CORPORA for model in MODELS)
CONSENSUS, ESTIMATED = "ENS, all layers, whitened", "Estimated k: NMI"
HEADLINES = {
    CONSENSUS: "Consensus",
    ESTIMATED: "k estimated",
    "refined": "refined",
    "Layer mean, whitened": "Whitened layers",
    "Layer mean, raw": "Raw layers",
}
"""The rows of the paper's tables that carry its claim, and our default method, with headings."""


@dataclass(frozen=True, eq=False)
class Experiment:
    """One cell of the ensemble paper's Tables 2 and 3: a corpus, read by a model.

    The oldest cells have only scores, and some others have no heatmap.
    """

    corpus: str
    model: str
    documents: int
    backend: str
    hardware: str
    published: dict[str, float]
    scores: dict[str, dict[str, Any]]
    """By method: `mean`, `sd`, `seeds`, and `older` if an earlier k-means made the figure."""
    layers: dict[str, list[list[list[float]]]] = field(default_factory=dict)
    """For "raw" and "whitened": (seeds, layers, NMI and ARI)."""
    consensus: list[list[float]] = field(default_factory=list)
    """With the true k: (seeds, NMI and ARI)."""
    estimated: list[dict[str, Any]] = field(default_factory=list)
    """For each seed with k unknown: `NMI`, `ARI`, `k_range`, `classes` and their `counts`."""
    heatmap: dict[str, Any] | None = None
    """Of the first seed: the clusters' `sizes`, and the mean `votes` of each two bins."""
    cpu_seconds: dict[str, int] = field(default_factory=dict)
    """For "embedding" and "clustering"."""

    @property
    def name(self) -> str:
        return f"{self.corpus}.{self.model}".lower()

    @property
    def arithmetic(self) -> str:
        """Such as "int8"."""
        return self.backend.split("-")[0]

    @property
    def matches_the_paper(self) -> bool:
        """Whether the consensus is within `TOLERANCE`, at the two decimals that were published."""
        ours = round(self.scores[CONSENSUS]["mean"], 2)
        return round(abs(ours - self.published[CONSENSUS]), 2) <= TOLERANCE

    def curves(self) -> pd.DataFrame:
        """Return Figure 2."""
        return over_seeds(
            (form, layer, nmi, ari)
            for form, seeds in self.layers.items()
            for scores in seeds
            for layer, (nmi, ari) in enumerate(scores, 1)
        )

    def consensus_score(self, metric: str) -> float:
        """Return the mean NMI or ARI with the true k."""
        return float(np.mean(self.consensus, axis=0)[("NMI", "ARI").index(metric)])

    def confusion(self, seed: int) -> Confusion:
        """Return Figure 3."""
        run = self.estimated[seed]
        counts = np.array(run["counts"])
        return Confusion(tuple(run["classes"]), np.arange(counts.shape[1]), counts)

    def beside_the_paper(self, method: str) -> str:
        """Return our figure with the paper's in brackets, such as "0.81 (0.80)"."""
        score, published = self.scores.get(method), self.published.get(method)
        ours = f"{score['mean']:.2f}{'†' if score.get('older') else ''}" if score else "–"
        return ours if published is None else f"{ours} ({published:.2f})"

    def methods(self) -> pd.DataFrame:
        """Return a row for each method that was run: ours, its spread, the seeds, the paper's."""
        order = [method for method in {**self.published, **self.scores} if method in self.scores]
        rows = {
            f"{method}{' †' if score.get('older') else ''}": (
                *(score[key] for key in ("mean", "sd", "seeds")),
                self.published.get(method),
            )
            for method, score in ((method, self.scores[method]) for method in order)
        }
        columns = ["Ours", "Standard deviation", "Seeds", "Published"]
        return pd.DataFrame.from_dict(rows, orient="index", columns=columns).rename_axis("Method")


def read_experiments(folder: Path) -> dict[str, Experiment]:
    """Read the cells of a folder, by name, in the order of `CORPORA` and `MODELS`."""
    files = {name: folder / f"{name}.json" for name in NAMES}
    return {
        name: Experiment(**json.loads(file.read_bytes()))
        for name, file in files.items()
        if file.exists()
    }


@cache
def experiments() -> dict[str, Experiment]:
    """Return the recorded cells, by name."""
    return read_experiments(FOLDER)


def headline_table(cells: dict[str, Experiment]) -> pd.DataFrame:
    """Return a row for each cell, with our NMI beside the paper's."""
    return pd.DataFrame(
        {"Corpus": cell.corpus, "Model": cell.model}
        | {heading: cell.beside_the_paper(method) for method, heading in HEADLINES.items()}
        | {"Seeds": cell.scores[CONSENSUS]["seeds"]}
        for cell in cells.values()
    )


def attentive_table() -> pd.DataFrame:
    """Return the attentive model's accuracy on the corpora that its paper proposes."""
    return pd.DataFrame(json.loads((FOLDER / "attentive.json").read_bytes()))
