"""Themes against people's codes: `python -m benchmarks.themes FOLDER`.

It goes through the library alone. The coder and its shares are measured in `benchmarks.coding`.
"""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Annotated, Any

import numpy as np
import pandas as pd
import typer

import engine
from engine.core.arrays import unit
from engine.core.units import Texts
from engine.embedding.layers import EncoderConfig, embed
from engine.text.segment import sentence_boundaries

from .common import hardware, kept, table

CORPORA = "nhs-fft", "anes-party", "semeval16-restaurants", "oats-hotels"
K, MIN_SHARE = 30, 0.01


class Coded:
    """A corpus with its people's codes. Those on under 1% of the rows are not scored."""

    def __init__(self, folder: Path, name: str, seed: int = 0) -> None:
        frame = pd.read_csv(folder / f"{name}.csv.gz", dtype=str, keep_default_na=False)
        frame = frame[frame["text"].str.strip() != ""]
        self.frame = frame.sample(frac=1, random_state=seed, ignore_index=True)
        codes = [set(cell.split("|")) - {""} for cell in self.frame["labels"]]
        self.names = sorted(set().union(*codes))
        self.true = marks(codes, self.names)
        self.scored = self.true.mean(axis=0) >= MIN_SHARE

    def corpus(self) -> engine.Corpus:
        return engine.load(self.frame[["text"]], text="text", label="")

    def recovery(self, themes: Sequence[Iterable[Any]]) -> float:
        """The mean, over the codes, of the F1 of the theme that matches each best."""
        true = self.true[:, self.scored].astype(float)
        result = marks(themes, list(set().union(*themes)))
        either = true.sum(axis=0)[:, None] + result.sum(axis=0)
        return float((2 * true.T @ result / either).max(axis=1).mean())


def marks(themes: Sequence[Iterable[Any]], names: Sequence[Any]) -> np.ndarray:
    return np.array([[name in items for name in names] for items in map(set, themes)])


def bertopic(texts: Sequence[str]) -> list[list[set[int]]]:
    """On sentences, reduced to K topics: with its outliers, and with them reassigned."""
    from bertopic import BERTopic

    from .peers import _umap

    owners, sentences = list[int](), list[str]()
    for i, text in enumerate(texts):
        starts = sorted({0, *sentence_boundaries(text, "en")})
        items = [text[a:b].strip() for a, b in zip(starts, [*starts[1:], None], strict=True)]
        sentences += filter(None, items)
        owners += [i] * (len(sentences) - len(owners))
    layers = embed(Texts(sentences), EncoderConfig())
    x, model = unit(layers.layer(layers.n_layers)), BERTopic(umap_model=_umap(0), nr_topics=K + 1)
    topics = model.fit_transform(sentences, x)[0]
    every = model.reduce_outliers(sentences, topics, strategy="embeddings", embeddings=x)
    grouped = (pd.Series(items).groupby(owners).agg(set) for items in (topics, every))
    return [[items - {-1} for items in each] for each in grouped]


def recoveries(data: Coded, name: str, seeds: int, peers: bool) -> dict[str, float]:
    def mean(way: Any) -> float:
        runs = (way(data.corpus(), k=K, seed=seed) for seed in range(seeds))
        return float(np.mean([data.recovery(run.themes) for run in runs]))

    result = {
        "One cluster for each text": kept(
            f"themes one {name} {seeds}", lambda: mean(engine.cluster)
        ),
        "Themes": kept(f"themes found {name} {seeds}", lambda: mean(engine.themes)),
    }
    if peers:
        texts = data.frame["text"].tolist()
        theirs = kept(f"themes peer {name}", lambda: list(map(data.recovery, bertopic(texts))))
        result["BERTopic on sentences"], result["BERTopic, outliers reassigned"] = theirs
    return result


def main(
    folder: Path,
    seeds: int = 3,
    peers: Annotated[bool, typer.Option(help="BERTopic too.")] = True,
) -> None:
    columns = {name: recoveries(Coded(folder, name), name, seeds, peers) for name in CORPORA}
    frame = pd.DataFrame(columns)
    frame["Mean"] = frame.mean(axis=1)
    print(table([["Code recovery", *frame.columns], *frame.reset_index().to_numpy().tolist()]))
    print(hardware())


if __name__ == "__main__":
    typer.run(main)
