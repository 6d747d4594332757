"""Record the papers' experiments beside their figures: python -m benchmarks.papers FOLDER

A cell is one corpus read by one model, as in Tables 2 and 3 and Figures 2 and 3 of Ait-Saada, Role
and Nadif (2021), whose figures are in published.csv. Each is written as it finishes, to a file of
engine/teaching/records. A stopped run resumes from the cache and from benchmarks/work.
"""

import json
import time
from collections.abc import Callable
from dataclasses import asdict, dataclass, replace
from functools import cached_property, partial
from itertools import product
from pathlib import Path
from typing import Annotated, Any

import numpy as np
import pandas as pd
import typer

from engine import Corpus
from engine.core.arrays import ArrayLayers, Ints, Layers
from engine.core.catalog import MODELS
from engine.core.metrics import ari, confusion, nmi
from engine.core.progress import silent
from engine.embedding.checkpoint import PAPER_TOKEN_LIMIT
from engine.embedding.layers import EncoderConfig, LayerEmbeddings, embed, resolved
from engine.ensemble.association import association, cohesion
from engine.ensemble.members import PAPER_DIMENSIONS, whiten
from engine.ensemble.paper import algorithm_1, cluster_layer, member_specs
from engine.ensemble.settings import Settings
from engine.runtime.files import atomic
from engine.teaching import compare, recorded
from engine.teaching.recorded import CONSENSUS, ESTIMATED, Experiment

from . import common
from .common import corpus, hardware, kept, table

PUBLISHED = pd.read_csv(Path(__file__).with_name("published.csv"), index_col=[0, 1])
CELLS = [
    f"{model}/{name}"
    for models in (recorded.MODELS[:2], recorded.MODELS[2:])
    for name, model in product(recorded.CORPORA, models)
]
"""The large models come first, since the paper's claim rests on them."""
RAW_SEEDS = 1  # raw k-means is the costliest step, and its mean over layers moves by 0.01 at most
REFINED_SEEDS = 3
BINS, PER_BIN = 60, 10  # of the heatmap, which then takes 15 kB
ATTENTIVE_CORPORA = {"fakenewsamt": None, "squad": 600}  # and how many of their rows


@dataclass(frozen=True)
class Cell:
    """The steps of one experiment. Each returns plain data, with `scores` by method."""

    key: str
    data: Corpus
    encoder: EncoderConfig

    @property
    def k(self) -> int:
        return len(self.data.class_sizes)

    @cached_property
    def classes(self) -> list[str]:
        """In the order of the sorted texts, in which the methods see them."""
        places = self.data.texts.in_order[1]
        return [(self.data.labels or ())[row] for row in np.argsort(places)]

    @cached_property
    def raw(self) -> LayerEmbeddings:
        return embed(self.data.texts.in_order[0], self.encoder)

    @cached_property
    def whitened(self) -> Layers:
        """Whitening depends on no seed, so it is done once."""
        layers = (self.raw.layer(number) for number in self.raw.numbers)
        return ArrayLayers(np.stack([whiten(layer, PAPER_DIMENSIONS) for layer in layers]))

    def embedding_seconds(self) -> float:
        """Fill the cache, and return the processor time that this took over all attempts."""
        clock = common.WORK / f"{self.key} embedding.txt".replace(" ", "_")
        start = time.process_time() - (float(clock.read_text()) if clock.exists() else 0)

        def note_time(*_: Any) -> None:
            with atomic(clock) as file:
                file.write(str(time.process_time() - start).encode())

        common.WORK.mkdir(exist_ok=True)
        embed(self.data.texts, self.encoder, note_time)
        return time.process_time() - start

    def step(self, work: Callable[..., dict[str, Any]], *arguments: Any) -> dict[str, Any]:
        """Do a step once, and add its processor time."""

        def timed() -> dict[str, Any]:
            start = time.process_time()
            return work(*arguments) | {"seconds": time.process_time() - start}

        return kept(f"{self.key} {work.__name__} {arguments}", timed)

    def score(self, labels: Ints) -> list[float]:
        return [round(metric(self.classes, labels), 4) for metric in (nmi, ari)]

    def given_k(self, whitened: bool, seed: int) -> dict[str, Any]:
        """Cluster each layer with the true k, and let them vote."""
        x = self.whitened if whitened else self.raw
        specs = member_specs(x.n_layers, self.k, self.k, None, seed)
        layers = tuple(cluster_layer(x, spec).labels for spec in specs)
        entries = compare.layer_entries(layers, whitened, seed, 0, silent).entries
        scores, consensus = compare.score_entries(entries, self.classes), entries[-1].partitions[0]
        return {
            "scores": dict(zip(scores["method"], scores["NMI"], strict=True)),
            "layers": [self.score(labels) for labels in layers],
            "consensus": self.score(consensus),
            "heatmap": heatmap(np.stack(layers), consensus),
        }

    def estimated_k(self, seed: int) -> dict[str, Any]:
        """Give the layers a range of k that is centred on the true one, as Table 3 does."""
        k_range = max(2, self.k - 5), self.k + 5
        specs = member_specs(self.whitened.n_layers, *k_range, None, seed)
        partition = algorithm_1(self.whitened, specs, seed=seed)[0]
        counts, (NMI, ARI) = confusion(self.classes, partition.labels), self.score(partition.labels)
        figure = {"NMI": NMI, "ARI": ARI, "k_range": k_range, "classes": counts.classes}
        return {
            "scores": {ESTIMATED: NMI, "Estimated k: ARI": ARI, "Estimated k": partition.k},
            "figure": figure | {"counts": counts.counts.tolist()},
        }

    def other_method(self, name: str, arguments: tuple[Any, ...], seed: int) -> dict[str, Any]:
        """Run a method of `compare` on the same vectors."""
        settings = Settings("paper", self.k, None, PAPER_DIMENSIONS, None, seed, self.encoder)
        entries = getattr(compare, name)(self.data.texts.in_order[0], settings, *arguments).entries
        scores = compare.score_entries(entries, self.classes)
        return {"scores": dict(zip(scores["method"], scores["NMI"], strict=True))}


def heatmap(partitions: Ints, labels: Ints) -> dict[str, Any]:
    """Bin the co-association, with the documents by cluster and the surest first."""
    order = np.lexsort((*partitions, -cohesion(partitions, labels), labels))
    shown = order[np.linspace(0, len(order) - 1, BINS * PER_BIN).round().astype(int)]
    votes = association(partitions[:, shown]).reshape(BINS, PER_BIN, BINS, PER_BIN)
    means = votes.mean(axis=(1, 3)).round(1)
    return {"sizes": np.bincount(labels).tolist(), "votes": means.tolist()}


def measure(cell: Cell, name: str, model: str, seeds: int, all_methods: bool) -> Experiment:
    """Run the steps that are still to do, and gather them all."""
    embedding = kept(f"{cell.key} embedding", cell.embedding_seconds)
    whitened = [cell.step(cell.given_k, True, seed) for seed in range(seeds)]
    estimated = [cell.step(cell.estimated_k, seed) for seed in range(seeds)]
    raw = [cell.step(cell.given_k, False, seed) for seed in range(RAW_SEEDS)]
    others = [
        cell.step(cell.other_method, method.function.__name__, arguments, seed)
        for method, arguments in compare.table_2()
        if method is compare.refined or (all_methods and method is not compare.by_layer)
        for seed in range(min(seeds, REFINED_SEEDS))
    ]
    steps = [*whitened, *estimated, *raw, *others]
    runs = pd.DataFrame(step["scores"] for step in steps)
    return Experiment(
        corpus=name,
        model=model,
        documents=len(cell.data),
        backend=str(cell.encoder.backend),
        hardware=hardware(),
        published=PUBLISHED.loc[name, model].to_dict(),
        scores={
            method: {"mean": round(run.mean(), 4), "sd": round(run.std(ddof=0), 4)}
            | {"seeds": int(run.count())}
            for method, run in runs.items()
        },
        layers={
            "raw": [step["layers"] for step in raw],
            "whitened": [step["layers"] for step in whitened],
        },
        consensus=[step["consensus"] for step in whitened],
        estimated=[step["figure"] for step in estimated],
        heatmap=whitened[0]["heatmap"],
        cpu_seconds={
            "embedding": round(embedding),
            "clustering": round(sum(step["seconds"] for step in steps)),
        },
    )


def write(path: Path, record: Any) -> None:
    with atomic(path) as file:
        file.write(json.dumps(record, separators=(",", ":")).encode() + b"\n")


def record_cell(folder: Path, spec: str, out: Path, seeds: int, exact: bool, full: bool) -> None:
    """Measure a cell and write it. Scores of methods that were not run again stay."""
    model, name = spec.split("/")
    full_name = next(offer.name for offer in MODELS if offer.title == model)
    encoder = resolved(EncoderConfig(full_name, PAPER_TOKEN_LIMIT, exact=exact))
    cell = Cell(f"papers {name} {model} {encoder.backend}", corpus(folder, name), encoder)
    new = measure(cell, name, model, seeds, full)
    if (old := recorded.read_experiments(out).get(new.name)) and old.arithmetic == new.arithmetic:
        new = replace(new, scores=old.scores | new.scores)
    write(out / f"{new.name}.json", asdict(new))
    print(f"{spec}: {new.beside_the_paper(CONSENSUS)}", flush=True)


def record_attentive(folder: Path, out: Path) -> None:
    """Seed the attentive model with class names, on the corpora that its paper proposes."""
    from .attentive import baselines, class_names, trained

    rows = []
    for name, size in ATTENTIVE_CORPORA.items():
        data = corpus(folder, name, size)
        settings = class_names(data)
        scores = *baselines(name, data, settings), trained(name, data, settings)["accuracy"]
        headings = "Nearest keyword", "Seeded k-means", "Before training", "Attentive model"
        about = {"Corpus": name, "Documents": len(data), "Classes": len(data.class_sizes)}
        rows.append(
            about | dict(zip(headings, map(partial(round, ndigits=3), scores), strict=True))
        )
    write(out / "attentive.json", rows)


def markdown(folder: Path) -> str:
    """Return the table of docs/benchmarks.md."""
    cells = recorded.read_experiments(folder)
    frame = recorded.headline_table(cells)
    frame["CPU minutes: embedding, clustering"] = [
        ", ".join(f"{seconds / 60:.0f}" for seconds in cell.cpu_seconds.values()) or "–"
        for cell in cells.values()
    ]
    return table([list(frame), *frame.to_numpy().tolist()])


def main(
    folder: Annotated[
        Path | None, typer.Argument(help="The corpora. Without it, only the table is printed.")
    ] = None,
    cells: Annotated[
        str,
        typer.Option(
            help="Such as BERT-large/bbc,RoBERTa-base/classic3, or `attentive` for the second "
            "paper. By default, all cells that lack any of their figures."
        ),
    ] = "",
    seeds: Annotated[int, typer.Option(min=1, help="For whitened layers and their votes.")] = 5,
    exact: Annotated[bool, typer.Option("--exact", help="float32, not the fastest.")] = False,
    all_methods: Annotated[
        bool, typer.Option("--all-methods", help="Also AVG, Concat and the bag of words.")
    ] = False,
    out: Annotated[Path, typer.Option(help="The folder of records.")] = recorded.FOLDER,
) -> None:
    """Make cells, and print the table of all that are recorded."""
    done = {f"{c.model}/{c.corpus}" for c in recorded.read_experiments(out).values() if c.heatmap}
    specs = cells.split(",") if cells else [spec for spec in CELLS if spec not in done]
    if unknown := [spec for spec in specs if spec not in (*CELLS, "attentive")]:
        raise typer.BadParameter(f"There is no cell {unknown[0]}. Choose from {', '.join(CELLS)}.")
    for spec in specs if folder else ():
        assert folder
        if spec == "attentive":
            record_attentive(folder, out)
        else:
            record_cell(folder, spec, out, seeds, exact, all_methods)
    print(markdown(out))


if __name__ == "__main__":
    typer.run(main)
