"""The coder against people's codes: `python -m benchmarks.coding COMMAND FOLDER`.

The benchmark plays the reviewer with each corpus's own codes, and goes through the library alone.
"""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import typer
from scipy.stats import binomtest

import engine

from .common import hardware, table

CORPORA = "nhs-fft", "anes-party", "semeval16-restaurants", "oats-hotels"
NAMED = "nhs-fft", "semeval16-restaurants", "oats-hotels", "dstc11-finance", "massive"
K, MIN_SHARE = 30, 0.01  # F1 on rarer codes is mostly noise
NO_COLUMNS: Any = {"score": "", "by": "", "date": ""}
app = typer.Typer(add_completion=False)


class CodedCorpus:
    """A corpus with its people's codes."""

    def __init__(self, folder: Path, name: str) -> None:
        frame = pd.read_csv(folder / f"{name}.csv.gz", dtype=str, keep_default_na=False)
        frame = frame[frame["text"].str.strip() != ""].reset_index(drop=True)
        self.texts, self.cells = frame["text"], frame["labels" if "labels" in frame else "label"]
        self.true = self.cells.str.get_dummies("|").astype(bool)  # (rows, codes)

    def code(self, reviewed: Sequence[int] = (), **options: Any) -> engine.Result:
        """Run `themes` with the codes of the reviewed rows alone."""
        cells = self.cells.replace("", "-").where(self.cells.index.isin(reviewed), "")
        frame = pd.DataFrame({"text": self.texts, "coded": cells})
        corpus = engine.load(frame, text="text", label="")
        return engine.themes(corpus, k=K, coded="coded" if len(reviewed) else None, **options)

    def predicted(self, result: engine.Result) -> pd.DataFrame:
        names = self.true.columns
        return pd.DataFrame([names.isin(themes) for themes in result.themes], columns=names)

    def f1(self, result: engine.Result, reviewed: Sequence[int] = ()) -> dict[str, float]:
        """Score the rows that were not reviewed."""
        others = ~self.true.index.isin(reviewed)
        true, predicted = self.true[others], self.predicted(result)[others]
        both, either = 2 * (true & predicted).sum(), true.sum() + predicted.sum()
        return {
            "Micro F1": both.sum() / either.sum(),
            "Macro F1": (both / either)[self.true.mean() >= MIN_SHARE].mean(),
            "Codes given for each true one": predicted.sum().sum() / true.sum().sum(),
        }

    def shares(self, result: engine.Result, reviewed: Sequence[int]) -> dict[str, float]:
        """Score the share of every code that the findings list, against all rows of the file."""
        findings = result.findings(**NO_COLUMNS).set_index("name")
        findings = findings[findings.index.isin(self.true.columns)]
        true, counts = self.true.mean()[findings.index], self.true.loc[reviewed].sum()
        low, high = findings["share_low"], findings["share_high"]
        alone = [
            binomtest(count, len(reviewed)).proportion_ci(method="wilson")
            for count in counts[findings.index]
        ]
        widths = np.diff(alone).ravel()
        return {
            "Intervals that hold the true share": ((low <= true) & (true <= high)).mean(),
            "Their width over that of the reviews alone": (high - low).sum() / widths.sum(),
            "Intervals that are the narrower": (high - low < widths).mean(),
            "Error of the share, in points": 100 * abs(findings["share"] - true).mean(),
            "The same, of the reviews alone": 100 * abs(counts / len(reviewed) - true).mean(),
        }


def _print(columns: dict[str, Any]) -> None:
    frame = pd.DataFrame(columns)
    frame["Mean"] = frame.mean(axis=1)
    print(table([["", *frame.columns], *frame.reset_index().to_numpy().tolist()]), hardware())


@app.command()
def first(folder: Path, corpora: list[str] = list(NAMED)) -> None:  # noqa: B006
    """Code each corpus from the names of its codes alone."""
    columns = {}
    for name in corpora:
        data = CodedCorpus(folder, name)
        columns[name] = data.f1(data.code(codebook=dict.fromkeys(data.true.columns, ())))
    _print(columns)


@app.command()
def reviewed(
    folder: Path,
    rows: int = 200,
    draws: int = 10,
    corpora: list[str] = list(CORPORA),  # noqa: B006
) -> None:
    """Review some rows: first those that Review offers, then other random draws."""
    columns = {}
    for name in corpora:
        data, random = CodedCorpus(folder, name), np.random.default_rng(0)
        samples = [data.code().rows_to_review(rows)]
        samples += [random.choice(len(data.true), rows, replace=False) for _ in range(draws - 1)]
        scores = []
        for sample in (sample.tolist() for sample in samples):
            result = data.code(sample)
            f1, (low, high) = data.f1(result, sample), result.summary()["estimated_f1_interval"]
            f1["Error of the estimated F1"] = abs(f1["Micro F1"] - (result.estimated_f1 or 0))
            f1["Intervals that hold the true F1"] = low <= f1["Micro F1"] <= high
            scores.append(f1 | data.shares(result, sample))
        columns[name] = pd.DataFrame(scores).astype(float).mean()
    _print(columns)


if __name__ == "__main__":
    app()
