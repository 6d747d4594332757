"""Themes against people's codes: `python -m benchmarks.themes FOLDER`.

The benchmark plays the reviewer with each corpus's own codes, and goes through the library alone.
"""

from collections.abc import Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import Annotated, Any

import numpy as np
import pandas as pd
import typer

import engine
from engine.core.arrays import unit
from engine.core.palette import PALETTE
from engine.core.texts import Texts
from engine.embedding.layers import EncoderConfig, embed
from engine.text.segment import sentence_boundaries

from .common import hardware, kept, table

CORPORA = "nhs-fft", "anes-party", "semeval16-restaurants", "oats-hotels"
K, HEADLINE, MIN_SHARE = 30, 200, 0.01
ROUNDS = 25, 50, 100, 150, 200, 300, 400, 600, 800
MIN_OTHERS = 100


class Coded:
    """A corpus with its people's codes. Those on under 1% of the rows are not scored.

    The seed shuffles the rows, and so decides which are drawn for review.
    """

    def __init__(self, folder: Path, name: str, seed: int = 0) -> None:
        frame = pd.read_csv(folder / f"{name}.csv.gz", dtype=str, keep_default_na=False)
        frame = frame[frame["text"].str.strip() != ""]
        self.frame = frame.sample(frac=1, random_state=seed, ignore_index=True)
        codes = [set(cell.split("|")) - {""} for cell in self.frame["labels"]]
        self.names = sorted(set().union(*codes))
        self.true = marks(codes, self.names)
        self.scored = self.true.mean(axis=0) >= MIN_SHARE

    def corpus(self, reviewed: Sequence[int] = ()) -> engine.Corpus:
        """It has no codes but those of the reviewed rows."""
        cells = self.frame["labels"].replace("", "-").where(self.frame.index.isin(reviewed), "")
        return engine.load(self.frame[["text"]].assign(coded=cells), text="text", label="")

    def recovery(self, themes: Sequence[Iterable[Any]]) -> float:
        """The mean, over the codes, of the F1 of the theme that matches each best."""
        true = self.true[:, self.scored].astype(float)
        found = marks(themes, list(set().union(*themes)))
        either = true.sum(axis=0)[:, None] + found.sum(axis=0)
        return float((2 * true.T @ found / either).max(axis=1).mean())

    def scores(self, result: engine.Result, reviewed: Sequence[int]) -> dict[str, Any]:
        """On the other rows. The estimate speaks of all codes, and is set against all."""
        true = np.delete(self.true, reviewed, axis=0)
        said = np.delete(marks(result.themes, self.names), reviewed, axis=0)
        both, either = 2 * (true & said).sum(axis=0), true.sum(axis=0) + said.sum(axis=0)
        summary, f1 = (
            result.summary(),
            dict(zip(self.names, both / np.maximum(1, either), strict=True)),
        )
        return {
            "reviewed": len(reviewed),
            "micro": both[self.scored].sum() / either[self.scored].sum(),
            "macro": (both / np.maximum(1, either))[self.scored].mean(),
            "given": said.sum() / true.sum(),
            "themes inside": np.mean(
                [t["low"] <= f1[t["name"]] <= t["high"] for t in summary["agreement"]] or 0
            ),
            "all": both.sum() / either.sum(),
            "estimate": summary["estimated_f1"],
            "interval": summary["estimated_f1_interval"],
            "helps": summary["more_review_helps"],
        }


def marks(themes: Sequence[Iterable[Any]], names: Sequence[Any]) -> np.ndarray:
    return np.array([[name in own for name in names] for own in map(set, themes)])


def bertopic(texts: Sequence[str]) -> list[list[set[int]]]:
    """On sentences, reduced to K topics: with its outliers, and with them reassigned."""
    from bertopic import BERTopic

    from .peers import _umap

    owners, sentences = list[int](), list[str]()
    for i, text in enumerate(texts):
        starts = sorted({0, *sentence_boundaries(text, "en")})
        own = [text[a:b].strip() for a, b in zip(starts, [*starts[1:], None], strict=True)]
        sentences += filter(None, own)
        owners += [i] * (len(sentences) - len(owners))
    layers = embed(Texts(sentences), EncoderConfig())
    x, model = unit(layers.layer(layers.n_layers)), BERTopic(umap_model=_umap(0), nr_topics=K + 1)
    topics = model.fit_transform(sentences, x)[0]
    every = model.reduce_outliers(sentences, topics, strategy="embeddings", embeddings=x)
    grouped = (pd.Series(own).groupby(owners).agg(set) for own in (topics, every))
    return [[own - {-1} for own in each] for each in grouped]


def recoveries(data: Coded, name: str, seeds: int, peers: bool) -> dict[str, float]:
    def mean(way: Any) -> float:
        runs = (way(data.corpus(), k=K, seed=seed) for seed in range(seeds))
        return float(np.mean([data.recovery(run.themes) for run in runs]))

    found = {
        "One cluster for each text": kept(
            f"themes one {name} {seeds}", lambda: mean(engine.cluster)
        ),
        "Themes": kept(f"themes found {name} {seeds}", lambda: mean(engine.themes)),
    }
    if peers:
        texts = data.frame["text"].tolist()
        theirs = kept(f"themes peer {name}", lambda: list(map(data.recovery, bertopic(texts))))
        found["BERTopic on sentences"], found["BERTopic, outliers reassigned"] = theirs
    return found


def learning_curve(data: Coded, most: int) -> list[dict[str, Any]]:
    """The first point has the codes' names alone. After it a code is known only once it is met."""
    named = engine.themes(data.corpus(), k=K, codebook=dict.fromkeys(data.names, ()))
    points, reviewed = [data.scores(named, [])], list[int]()
    result = engine.themes(data.corpus(), k=K)
    for count in (count for count in ROUNDS if count <= min(most, len(data.frame) - MIN_OTHERS)):
        reviewed += result.rows_to_review(count - len(reviewed)).tolist()
        result = engine.themes(data.corpus(reviewed), k=K, coded="coded")
        points.append(data.scores(result, reviewed))
    return points


def at_random(data: Coded) -> dict[str, Any]:
    rows = list(range(HEADLINE))
    return data.scores(engine.themes(data.corpus(rows), k=K, coded="coded"), rows)


def chart(curves: dict[str, list[dict[str, Any]]]) -> str:
    """An SVG: micro F1 as lines, and the estimates of it as dots."""

    def x(count: float) -> float:
        return round(60 + count * 0.62, 1)

    def y(f1: float) -> float:
        return round(300 - f1 * 300, 1)

    def text(left: float, top: float, words: object, more: str = 'text-anchor="middle"') -> str:
        return f'<text x="{left}" y="{top}" {more}>{words}</text>'

    parts = ['<rect width="600" height="350" fill="white"/>', text(x(400), 340, "Rows reviewed")]
    parts += [
        text(-160, 18, "Micro F1 on the other rows", 'text-anchor="middle" transform="rotate(-90)"')
    ]
    parts += [text(x(count), 318, count) for count in range(0, 801, 100)]
    for f1 in (0, 0.2, 0.4, 0.6, 0.8):
        parts += [f'<path d="M60 {y(f1)}H556" stroke="#ddd"/>', text(42, y(f1) + 4, f1)]
    for i, ((name, points), colour) in enumerate(zip(curves.items(), PALETTE, strict=False)):
        line = " ".join(f"{x(p['reviewed'])},{y(p['micro'])}" for p in points)
        parts += [f'<polyline points="{line}" fill="none" stroke="{colour}" stroke-width="2"/>']
        parts += [text(390, 200 + 18 * i, name, f'fill="{colour}"')]
        for p in points[1:]:
            parts += [
                f'<circle cx="{x(p["reviewed"])}" cy="{y(p["estimate"])}" r="3" fill="{colour}"/>'
            ]
    parts += [text(390, 280, "● our own estimate", "")]
    head = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 600 350" width="600"'
    return "\n".join([f'{head} font-family="sans-serif" font-size="13">', *parts, "</svg>\n"])


def main(
    folder: Path,
    seeds: int = 3,
    peers: Annotated[bool, typer.Option(help="BERTopic too.")] = True,
    svg: Annotated[Path | None, typer.Option(help="Draw the learning curve here.")] = None,
) -> None:
    columns, curves, estimated = [], {}, []
    for name in CORPORA:
        ours, random = [], []
        for seed in reversed(range(seeds)):  # only the first has the whole curve
            data, most = Coded(folder, name, seed), HEADLINE if seed else ROUNDS[-1]
            curves[name] = kept(f"themes curve {name} {seed}", partial(learning_curve, data, most))
            ours += [point for point in curves[name] if point["reviewed"] == HEADLINE]
            estimated += curves[name][1:]
            random.append(kept(f"themes random {name} {seed}", partial(at_random, data)))
        found = recoveries(data, name, seeds, peers)
        column = {f"Code recovery: {way}": f1 for way, f1 in found.items()}
        for rows, points in (("chosen", ours), ("random", random)):
            for title, values in (
                ("micro F1", [p["micro"] for p in points]),
                ("macro F1", [p["macro"] for p in points]),
                ("codes given for each true one", [p["given"] for p in points]),
                ("error of the estimate", [abs(p["estimate"] - p["all"]) for p in points]),
            ):
                column[f"{HEADLINE} {rows} rows: {title}"] = float(np.mean(values))
        columns.append(column)
    frame = pd.DataFrame(columns, CORPORA).T
    frame["Mean"] = frame.mean(axis=1)
    print(table([["", *frame.columns], *frame.reset_index().to_numpy().tolist()]))
    cells = {
        n: {p["reviewed"]: f"{p['micro']:.2f} / {p['macro']:.2f}" for p in c}
        for n, c in curves.items()
    }
    rows_ = [[count, *(cells[name].get(count, "") for name in CORPORA)] for count in (0, *ROUNDS)]
    print(table([["Reviewed: micro / macro F1", *CORPORA], *rows_]))
    inside = sum(p["interval"][0] <= p["all"] <= p["interval"][1] for p in estimated)
    error = np.mean([abs(p["estimate"] - p["all"]) for p in estimated])
    print(
        f"Of {len(estimated)} intervals, {inside} hold the true F1. The mean error is {error:.3f}."
    )
    print(f"So do {np.mean([p['themes inside'] for p in estimated]):.0%} of the themes' own.")
    print(hardware())
    if svg:
        svg.write_text(chart(curves), "utf-8")


if __name__ == "__main__":
    typer.run(main)
