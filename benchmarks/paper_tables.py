"""The ensemble paper's Tables 2 and 3 beside ours: python -m benchmarks.paper_tables FOLDER

published.csv holds the figures of Ait-Saada, Role and Nadif (2021).
"""

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Annotated, Any

import pandas as pd
import typer

from engine import Corpus
from engine.core.catalog import MODELS
from engine.core.metrics import ari, nmi
from engine.ensemble.settings import Settings
from engine.pipeline.ensemble import run_ensemble
from engine.teaching.compare import methods
from engine.teaching.compare.comparison import as_in_the_paper, table_2
from engine.teaching.compare.tables import score_entries

from .common import corpus, hardware, kept, table

PUBLISHED = pd.read_csv(Path(__file__).with_name("published.csv"), index_col=[0, 1])
CELLS = (
    "BERT-base/agnews-8000,RoBERTa-base/agnews-8000,BERT-base/bbc,BERT-base/classic3,"
    "RoBERTa-base/classic3,BERT-base/classic4,BERT-base/dbpedia-12000"
)


def given_k(data: Corpus, settings: Settings, method: Any, arguments: tuple) -> dict[str, float]:
    entries = method(data.texts, settings, *arguments).entries
    return dict(score_entries(entries, data.labels or ())[["method", "NMI"]].to_numpy())


def estimated_k(data: Corpus, settings: Settings) -> dict[str, float]:
    """Table 3: the range is centred on the true k."""
    k, classes = len(data.class_sizes), data.labels or ()
    found = run_ensemble(data.texts, replace(settings, k=None, k_range=(k - 5, k + 5))).partition
    return {
        "Estimated k: NMI": nmi(classes, found.labels),
        "Estimated k: ARI": ari(classes, found.labels),
        "Estimated k": float(found.k),
    }


def cell(
    folder: Path, spec: str, rows: int | None, seeds: int, ensemble_seeds: int, exact: bool
) -> dict:
    """By method: our mean ± standard deviation, then the paper's figure."""
    model, name = spec.split("/")
    data = corpus(folder, name, rows)
    full_name = next(offer.name for offer in MODELS if offer.title == model)
    base = as_in_the_paper(Settings("paper", len(data.class_sizes)), full_name)
    base, runs = replace(base, encoder=replace(base.encoder, exact=exact)), []
    for seed in range(max(seeds, ensemble_seeds)):
        settings, key = replace(base, seed=seed), f"tables {spec} {rows} {exact} {seed}"
        run = kept(f"{key} range", partial(estimated_k, data, settings)) if seed < seeds else {}
        for method, arguments in table_2():
            if seed < seeds or (method, arguments) == (methods.by_layer, (True,)):
                work = partial(given_k, data, settings, method, arguments)
                run |= kept(f"{key} {method.function.__name__} {arguments}", work)
        runs.append(run)
    ours, theirs = pd.DataFrame(runs), PUBLISHED.loc[name, model]
    return {
        row: f"{ours[row].mean():.2f} ± {ours[row].std(ddof=0):.2f}"
        + (f" ({theirs[row]:.2f})" if row in theirs else "")
        for row in ours
    }


def main(
    folder: Path,
    cells: Annotated[str, typer.Option(help="MODEL/CORPUS, any of published.csv.")] = CELLS,
    rows: Annotated[int | None, typer.Option(help="Use a random extract.")] = None,
    seeds: int = 3,
    ensemble_seeds: Annotated[int, typer.Option(help="For whitened layers and ENS.")] = 10,
    exact: Annotated[bool, typer.Option(help="float32, or else the fastest path.")] = True,
) -> None:
    """Print NMI as our mean ± spread, with the paper's figure in brackets."""
    found = {
        spec: cell(folder, spec, rows, seeds, ensemble_seeds, exact) for spec in cells.split(",")
    }
    order = [*PUBLISHED.columns, "Estimated k", methods.REFINED]
    lines = [["", *found], *([row, *(figures[row] for figures in found.values())] for row in order)]
    print(f"{rows or 'All'} rows, {hardware()}\n\n{table(lines)}")


if __name__ == "__main__":
    typer.run(main)
