"""The attentive model against its baselines, without each departure, and its faithfulness.

    python -m benchmarks.attentive CORPORA KEYWORDS [PART ...]

CORPORA holds the corpora and the GloVe file; KEYWORDS holds agnews.json, bbc.json and dbpedia.json.
"""

import argparse
import re
import resource
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any
from unittest.mock import patch

import numpy as np

from benchmarks.common import corpus, hardware, kept, table
from engine import Corpus
from engine.attentive.seeds import Seed, read_seeds
from engine.attentive.settings import PRESETS, GuideSettings, Recipe
from engine.core.arrays import Ints, sample_rows, unit
from engine.core.metrics import score
from engine.core.progress import silent
from engine.core.units import Texts
from engine.pipeline import attentive as training
from engine.pipeline.attentive import Guided, classify, read_texts, run_guided, source_of
from engine.pipeline.units import units_of
from engine.project.setup import Setup

GLOVE = "glove.6B.50d.top60k.txt.gz"
HEADLINE = ("agnews-4000", "bbc", "dbpedia-4000")
SEEDS = (0, 1, 2)
EXTRACT = 1000  # the first rows of agnews-4000, for the ablations
SQUAD_SAMPLE = 600
DELETED_FROM = 300  # documents
PLAIN = {"sci/tech": "science and technology"}
ABLATIONS = (
    *("update=words", "update=documents", "identity_start=false", "centre=false"),
    *("position_scale=1", "attention_sharpness=1", "cluster_sharpness=1", "balanced=false"),
    *("keyword_vote=false", "neighbours=0", "word_dropout=0", "stop_word_penalty=0"),
    *("ffn_ratio=4", "sorted_batches=false", "centre_by_seed=false"),
    *("momentum=0", "max_gradient=0"),
)
Rows = list[list[Any]]


def texts_of(data: Corpus) -> Texts:
    """The texts as a run reads them by default: cleaned."""
    return units_of(Setup(data).configs["ensemble"]).texts


def class_names(data: Corpus) -> GuideSettings:
    """One keyword for each class: its name in plain words."""
    plain = {c: re.sub(r"(?<=[a-z])(?=[A-Z])|_", " ", c).lower() for c in sorted(data.class_sizes)}
    return GuideSettings(tuple(Seed(c, (PLAIN.get(name, name),)) for c, name in plain.items()))


def accuracy(data: Corpus, settings: GuideSettings, labels: Ints) -> float:
    """By seed name, or with no seeds under the best match of clusters to classes."""
    if not settings.seeds:
        scores = score(data.labels, labels)
        return scores.accuracy if scores else float("nan")
    names = np.array([seed.name for seed in settings.seeds])
    return float(np.mean(names[labels] == np.array(data.labels)))


def trained(name: str, data: Corpus, settings: GuideSettings) -> dict[str, Any]:
    """One run. Its clock starts with the word vectors ready, and counts processor time."""

    def measure() -> dict[str, Any]:
        texts = texts_of(data)
        next(source_of(settings).vectors([*texts, *settings.keywords], silent))
        began = time.process_time()
        guided: Guided = run_guided.function(texts, settings, progress=silent)  # never kept
        return {
            "seconds": time.process_time() - began,
            "peak_gb": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6,
            "accuracy": accuracy(data, settings, guided.partition.labels),
            "marked": len(guided.misfits) / len(data),
            "largest": float(guided.partition.sizes.max() / len(data)),
        }

    return kept(f"attentive {name} {settings.seed}", measure)


def baselines(name: str, data: Corpus, settings: GuideSettings) -> list[float]:
    """Nearest centred keyword mean, k-means started from those means, and the untrained model."""

    def measure() -> list[float]:
        from sklearn.cluster import KMeans

        def means(texts: Any) -> Any:
            return np.array([v.mean(axis=0) for v in source_of(settings).vectors(texts, silent)])

        x = means(texts_of(data))
        x = unit(x - x.mean(axis=0))
        cc = np.array([means(seed.keywords).mean(axis=0) for seed in settings.seeds])
        cc = unit(cc - cc.mean(axis=0))
        untrained = replace(settings, recipe=Recipe(epochs=0, keyword_vote=False))
        accuracies = (
            (x @ cc.T).argmax(axis=1),
            KMeans(len(cc), init=cc, n_init=1).fit_predict(x),
            run_guided(texts_of(data), untrained).partition.labels,
        )
        return [accuracy(data, settings, labels) for labels in accuracies]

    return kept(f"attentive {name} baselines", measure)


@dataclass(frozen=True)
class Benchmark:
    corpora: Path
    keywords: Path

    def case(self, name: str) -> tuple[Corpus, GuideSettings]:
        seeds = read_seeds(self.keywords / f"{name.split('-')[0]}.json")
        return corpus(self.corpora, name), GuideSettings(seeds)

    def headline(self) -> Rows:
        cases = {name: self.case(name) for name in HEADLINE}
        data, settings = cases["dbpedia-4000"]
        cases["dbpedia-4000, GloVe"] = data, replace(settings, vectors=str(self.corpora / GLOVE))
        rows: Rows = [["Corpus", "Nearest keyword mean", "Seeded k-means", "Before training"]]
        rows[0] += ["Trained", "Range", "Fit no seed", "Seconds", "Peak GB so far"]
        for name, (data, settings) in cases.items():
            runs = [trained(name, data, replace(settings, seed=seed)) for seed in SEEDS]
            scores = [run["accuracy"] for run in runs]
            rows.append([name, *baselines(name, data, settings), float(np.mean(scores))])
            rows[-1] += [f"{min(scores):.3f} to {max(scores):.3f}"]
            rows[-1] += [f"{runs[0]['marked']:.1%}"]
            rows[-1] += [round(np.median([run["seconds"] for run in runs]))]
            rows[-1] += [f"{max(run['peak_gb'] for run in runs):.1f}"]
        return rows

    def names(self) -> Rows:
        rows: Rows = [["Corpus", "Keywords", "Class name alone"]]
        for name in HEADLINE:
            data, settings = self.case(name)
            runs = trained(name, data, settings), trained(f"{name} names", data, class_names(data))
            rows.append([name, *(run["accuracy"] for run in runs)])
        return rows

    def others(self) -> Rows:
        data, settings = self.case("agnews-4000")
        rare = np.array(data.labels) == settings.seeds[-1].name
        data = data.at(np.flatnonzero(~rare | (np.cumsum(rare) <= (~rare).sum() / 19)))
        cases = {"agnews-4000, last class cut to 5%": (data, settings)}
        data = corpus(self.corpora, "agnews-4000").at(np.arange(EXTRACT))
        main = np.array(data.labels) == settings.seeds[1].name
        data = data.at(np.flatnonzero(main | (np.cumsum(~main) <= main.sum() * 15 / 85)))
        cases["agnews extract, one class at 85%"] = data, settings
        for name, size in (("fakenewsamt", None), ("squad", SQUAD_SAMPLE)):
            data = corpus(self.corpora, name, size)
            cases[name] = data, class_names(data)
        rows: Rows = [["Corpus", "Nearest keyword mean", "Seeded k-means", "Before training"]]
        rows[0] += ["Trained"]
        for name, case in cases.items():
            rows.append([name, *baselines(name, *case), trained(name, *case)["accuracy"]])
        return rows

    def ablations(self) -> Rows:
        data, settings = self.case("agnews-4000")
        data, literal = data.at(np.arange(EXTRACT)), replace(settings, recipe=PRESETS["literal"])
        cases = {"default": settings}
        cases |= {c: replace(settings, recipe=Recipe().changed([c])) for c in ABLATIONS}
        cases["literal"] = literal
        cases["literal, GloVe"] = replace(literal, vectors=str(self.corpora / GLOVE))
        cases["k-means++ start"] = GuideSettings(k=len(settings.seeds))
        rows: Rows = [["Change", "Accuracy", "Largest cluster"]]
        for name, changed in cases.items():
            run = trained(f"ablation {name}", data, changed)
            rows.append([name, run["accuracy"], f"{run['largest']:.0%}"])
        return rows

    def faithfulness(self) -> Rows:
        rows: Rows = [["Corpus", "Moved, most attended fifth deleted", "Moved, random fifth"]]
        for name in ("agnews-4000", "dbpedia-4000"):
            case = self.case(name)
            rows.append([name, *kept(f"attentive {name} deletion", lambda c=case: deletion(*c))])  # type: ignore[misc]
        return rows

    def sampling(self) -> Rows:
        data, settings = self.case("dbpedia-12000")
        settings = replace(settings, vectors=str(self.corpora / GLOVE))
        sampled = trained("dbpedia-12000 GloVe", data, settings)
        with patch.multiple(training, MAX_TRAINED=len(data), MAX_TRAINED_WORDS=10**9):
            whole = trained("dbpedia-12000 GloVe, no sample", data, settings)
        return [
            ["dbpedia-12000, GloVe 50d, trained on", "Accuracy", "Seconds"],
            ["A sample", sampled["accuracy"], round(sampled["seconds"])],
            ["All", whole["accuracy"], round(whole["seconds"])],
        ]

    def misfits(self) -> Rows:
        data, settings = self.case("agnews-4000")
        rows: Rows = [["Class left without a seed", "AUROC of low confidence"]]
        rows[0] += ["Of it, marked", "Of the others, marked"]
        for seed in settings.seeds:

            def measure(left_out: Seed = seed) -> list[float]:
                from sklearn.metrics import roc_auc_score

                seeds = tuple(other for other in settings.seeds if other != left_out)
                guided = run_guided(texts_of(data), GuideSettings(seeds))
                seeded, marked = np.array(data.labels) != left_out.name, ~guided.fits_seed
                auroc = roc_auc_score(seeded, guided.partition.confidence)
                return [float(v) for v in (auroc, marked[~seeded].mean(), marked[seeded].mean())]

            rows.append([seed.name, *kept(f"attentive without {seed.name}", measure)])
        return rows


def deletion(data: Corpus, settings: GuideSettings) -> list[float]:
    """The share of documents that change cluster when words are cut from the text itself."""
    guided, rng = run_guided(texts_of(data), settings), np.random.default_rng(0)
    texts = texts_of(data).at(sample_rows(len(data), DELETED_FROM, 0))
    reads = list(read_texts(guided.model, settings, texts))

    def moved(rank: Callable[[Any], Any]) -> float:
        shorter = []
        for text, read in zip(texts, reads, strict=True):
            spans = read.document.spans
            for start, end in spans[np.sort(rank(read)[: round(len(spans) / 5)])[::-1]]:
                text = text[:start] + text[end:]
            shorter.append(text)
        after = classify(guided, shorter, settings).labels
        return float(np.mean(after != [read.cluster for read in reads]))

    return [
        moved(lambda read: np.argsort(-read.attention[:, read.cluster])),
        moved(lambda read: rng.permutation(len(read.attention))),
    ]


def main() -> None:
    parts = ("headline", "faithfulness", "names", "ablations", "others", "misfits", "sampling")
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("keywords", type=Path)
    parser.add_argument("parts", nargs="*", help=f"Any of {', '.join(parts)}. By default, all.")
    arguments = parser.parse_args()
    if unknown := set(arguments.parts) - set(parts):
        parser.error(f"there is no part {', '.join(unknown)}")
    benchmark = Benchmark(arguments.corpora, arguments.keywords)
    print(f"{hardware()}\n")
    for part in arguments.parts or parts:
        print(f"## {part}\n\n{table(getattr(benchmark, part)())}", flush=True)


if __name__ == "__main__":
    main()
