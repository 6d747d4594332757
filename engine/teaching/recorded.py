"""The ensemble paper's Figures 2 and 3 on its own corpora, as a benchmark recorded them."""

import json
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from ..core.metrics import Confusion
from .curves import over_seeds

FILE = Path(__file__).with_name("recorded.json")


@dataclass(frozen=True, eq=False)
class Experiment:
    """One corpus read by one model."""

    corpus: str
    model: str
    documents: int
    dimensions: int
    tokens: int
    published: dict[str, float]
    """The paper's NMI for "raw" and "whitened" layers, "consensus" and "estimated"."""
    runs: list[dict[str, Any]]
    """One for each seed."""

    @property
    def name(self) -> str:
        return f"{self.corpus}.{self.model}".lower()

    @property
    def k(self) -> int:
        return len(self.runs[0]["classes"])

    @property
    def k_range(self) -> tuple[int, int]:
        low, high = self.runs[0]["k_range"]
        return low, high

    @property
    def backend(self) -> str:
        return self.runs[0]["backend"]

    def curves(self) -> pd.DataFrame:
        """Figure 2."""
        return over_seeds(
            (form, layer, scores["NMI"], scores["ARI"])
            for run in self.runs
            for form in ("raw", "whitened")
            for layer, scores in enumerate(run[form], 1)
        )

    def mean(self, what: str, metric: str = "NMI") -> float:
        """Over the seeds, for any key of `published`."""
        if what in ("raw", "whitened"):
            return float(self.curves().loc[what, (metric, "mean")].mean())
        return float(np.mean([run[what][metric] for run in self.runs]))

    def confusion(self, seed: int) -> Confusion:
        """Figure 3."""
        counts = np.array(self.runs[seed]["counts"])
        return Confusion(tuple(self.runs[seed]["classes"]), np.arange(counts.shape[1]), counts)


@dataclass(frozen=True, eq=False)
class Record:
    command: str
    hardware: str
    experiments: dict[str, Experiment]

    @property
    def arithmetic(self) -> str:
        """Such as "int8"."""
        kinds = {one.backend.split("-")[0] for one in self.experiments.values()}
        return " and ".join(sorted(kinds))

    def highest(self, corpus: str, metric: str) -> float:
        """Of any line in a corpus's Figure 2, so that its models can share an axis."""
        return max(
            max(one.curves()[metric, "max"].max(), one.mean("consensus", metric))
            for one in self.experiments.values()
            if one.corpus == corpus
        )

    def beside_the_paper(self) -> pd.DataFrame:
        """NMI, ours and published, with a row for each experiment."""
        rows = {
            (one.corpus, one.model): {
                (what, whose): value
                for what, theirs in one.published.items()
                for whose, value in (("ours", one.mean(what)), ("paper", theirs))
            }
            for one in self.experiments.values()
        }
        return pd.DataFrame.from_dict(rows, orient="index")


@cache
def recorded() -> Record:
    read = json.loads(FILE.read_text())
    experiments = [Experiment(**one) for one in read["experiments"]]
    return Record(read["command"], read["hardware"], {one.name: one for one in experiments})
