"""Record the ensemble paper's Figures 2 and 3: python -m benchmarks.paper_figures FOLDER

It rewrites engine/teaching/recorded.json, which holds scores and counts and no texts.
"""

import json
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Annotated, Any

import typer

from engine import Corpus
from engine.core.arrays import Ints
from engine.core.catalog import MODELS
from engine.core.metrics import ari, confusion, nmi
from engine.ensemble.settings import Settings
from engine.pipeline.ensemble import run_ensemble
from engine.pipeline.paper import paper_members
from engine.teaching.compare.comparison import as_in_the_paper
from engine.teaching.recorded import FILE

from .common import corpus, hardware, kept
from .paper_tables import PUBLISHED

CELLS = "BERT-base/bbc,RoBERTa-base/classic3,BERT-base/agnews-8000,RoBERTa-base/agnews-8000"
QUOTED = {
    "raw": "Layer mean, raw",
    "whitened": "Layer mean, whitened",
    "consensus": "ENS, all layers, whitened",
    "estimated": "Estimated k: NMI",
}


def one_seed(data: Corpus, settings: Settings) -> dict[str, Any]:
    """Figure 2 with the true k, and Figure 3 with the range of k centred on it."""
    classes, k = data.labels or (), len(data.class_sizes)

    def scores(labels: Ints) -> dict[str, float]:
        return {"NMI": round(nmi(classes, labels), 4), "ARI": round(ari(classes, labels), 4)}

    raw, _ = paper_members(data.texts, settings, whitened=False)
    given = run_ensemble(data.texts, settings)
    k_range = max(2, k - 5), k + 5
    estimated = run_ensemble(data.texts, replace(settings, k=None, k_range=k_range)).partition
    table = confusion(classes, estimated.labels)
    return {
        "seed": settings.seed,
        "backend": given.backend,
        "raw": [scores(member.labels) for member in raw],
        "whitened": [scores(member.labels) for member in given.members],
        "consensus": scores(given.partition.labels),
        "estimated": scores(estimated.labels),
        "k_range": k_range,
        "classes": table.classes,
        "counts": table.counts.tolist(),
    }


def cell(folder: Path, spec: str, seeds: int, exact: bool) -> dict[str, Any]:
    model, name = spec.split("/")
    data = corpus(folder, name)
    full_name = next(offer.name for offer in MODELS if offer.title == model)
    base = as_in_the_paper(Settings("paper", len(data.class_sizes)), full_name)
    base = replace(base, encoder=replace(base.encoder, exact=exact))
    runs = [
        kept(f"figures {spec} {exact} {seed}", partial(one_seed, data, replace(base, seed=seed)))
        for seed in range(seeds)
    ]
    published = {ours: PUBLISHED.loc[name, model][theirs] for ours, theirs in QUOTED.items()}
    return {
        "corpus": name,
        "model": model,
        "documents": len(data),
        "dimensions": base.dimensions,
        "tokens": base.encoder.max_tokens,
        "published": published,
        "runs": runs,
    }


def main(
    folder: Path,
    cells: Annotated[str, typer.Option(help="MODEL/CORPUS, any of published.csv.")] = CELLS,
    seeds: int = 3,
    exact: Annotated[bool, typer.Option(help="float32, or else the fastest path.")] = False,
) -> None:
    """Cluster each layer of each corpus, and write the scores."""
    options = [f"--seeds {seeds}", "--exact" if exact else "--no-exact"]
    if cells != CELLS:
        options.append(f"--cells {cells}")
    record = {
        "command": f"python -m benchmarks.paper_figures FOLDER {' '.join(options)}",
        "hardware": hardware(),
        "experiments": [cell(folder, spec, seeds, exact) for spec in cells.split(",")],
    }
    FILE.write_text(json.dumps(record) + "\n")


if __name__ == "__main__":
    typer.run(main)
