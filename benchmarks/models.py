"""Other models, and LayerEnsemble inside BERTopic: python -m benchmarks.models FOLDER [PART ...]

The part `bertopic` needs `pip install -e ".[benchmarks]"`.
"""

from pathlib import Path
from typing import Annotated, Any

import numpy as np
import typer

from engine import Corpus, LayerEnsemble
from engine.core.arrays import unit
from engine.core.catalog import MODELS
from engine.core.decomposition import principal_axes
from engine.core.metrics import nmi
from engine.embedding import backends
from engine.embedding.checkpoint import local
from engine.embedding.layers import EncoderConfig, embed
from engine.ensemble.settings import Settings
from engine.project.project import Project
from engine.project.setup import Setup

from .common import corpus, hardware, kept, table
from .peers import run_peers

E5, CAUSAL = "intfloat/e5-small-v2", "distilbert/distilgpt2"
PROMPTED = {"agnews-4000": 600, "stackoverflow": 1000, "banking77": 1000, "massive": 1000}
IN_BERTOPIC = ("agnews-4000", "stackoverflow", "banking77")
EXTRACT, LENGTHS_OF = 2000, 100  # rows
SEEDS = (0, 1, 2)
Rows = list[list[Any]]


def prompt(folder: Path) -> Rows:
    """NMI of the default method with k given, with and without the prompt that e5 declares."""

    def measure(data: Corpus, declared: bool, seed: int) -> float:
        encoder, classes = EncoderConfig(E5, declared=declared), data.labels or ()
        settings = Settings(k=len(set(classes)), seed=seed, encoder=encoder)
        return nmi(classes, Project.start(Setup(data, settings)).run().finished().labels)

    rows: Rows = [["Extract", "Rows", "With “query: ”", "Without"]]
    for name, size in PROMPTED.items():
        data = corpus(folder, name, size)
        rows.append([name, f"{size:,}"])
        for declared in (True, False):
            key = f"models e5 {name} {declared}"
            scores = [kept(f"{key} {s}", lambda: measure(data, declared, s)) for s in SEEDS]  # noqa: B023
            rows[-1].append(float(np.mean(scores)))
    return rows


def causal(folder: Path) -> Rows:
    """How closely the first principal axis of a middle layer follows the length of a text."""
    from scipy.stats import spearmanr

    texts = corpus(folder, "agnews-4000", LENGTHS_OF).texts
    rows: Rows = [["Model", "Rank correlation with the number of words"]]
    for model in (CAUSAL, MODELS[0].name):
        x = embed(texts, EncoderConfig(model))
        layer = x.layer(x.n_layers // 2)
        layer -= layer.mean(axis=0)
        first = layer @ principal_axes(layer, 1)[:, 0]
        rows.append([model, abs(float(spearmanr(first, [len(t.split()) for t in texts])[0]))])
    return rows


def bertopic(folder: Path) -> Rows:
    """NMI of BERTopic with its own clustering and with ours. Neither is told k."""

    def measure(name: str) -> list[Any]:
        from bertopic import BERTopic
        from bertopic.dimensionality import BaseDimensionalityReduction

        data = corpus(folder, name, EXTRACT)
        layers, classes = embed(data.texts, EncoderConfig()), data.labels or ()
        texts, x, k = list(data.texts), unit(layers.layer(layers.n_layers)), len(set(classes))
        topics = BERTopic(umap_model=BaseDimensionalityReduction(), hdbscan_model=LayerEnsemble())
        ours = np.array(topics.fit_transform(texts, x)[0])
        again = np.array(topics.transform(texts, x)[0])
        theirs = run_peers(texts, x, k, 0)["BERTopic, outliers reassigned"]
        figures = [f"{nmi(classes, labels):.3f} ({len(set(labels))})" for labels in (theirs, ours)]
        return [f"{name} ({k})", *figures, f"{np.mean(again == ours):.0%}"]

    head = ["Corpus (classes)", "UMAP and HDBSCAN", "LayerEnsemble", "Same topic by transform"]
    return [head, *(kept(f"models bertopic {n}", lambda: measure(n)) for n in IN_BERTOPIC)]  # noqa: B023


def agreement(folder: Path) -> Rows:
    """The fast backend's check, for each offered model that is on this machine."""
    rows: Rows = [["Model", "Backend", "Least cosine"]]
    for model in MODELS:
        if checkpoint := local(model.name):
            verdict = backends.verdict(checkpoint, backend := backends.choose(checkpoint))
            rows.append([model.title, backend, verdict["agreement"] if verdict else ""])
    return rows


PARTS = {part.__name__: part for part in (agreement, prompt, causal, bertopic)}


def main(folder: Path, parts: Annotated[list[str] | None, typer.Argument()] = None) -> None:
    """Print a table for each of the parts agreement, prompt, causal and bertopic, or for all."""
    if unknown := set(parts or ()) - set(PARTS):
        raise typer.BadParameter(f"There is no part {', '.join(unknown)}.")
    print(f"{hardware()}\n")
    for part in parts or PARTS:
        print(f"## {part}\n\n{table(PARTS[part](folder))}", flush=True)


if __name__ == "__main__":
    typer.run(main)
