"""Table 2 of the ensemble paper on any corpus: its methods, `refined`, and their scores.

Each method is timed from the moment that the vectors are ready.
"""

import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import product
from typing import Any, TypeVar

import numpy as np
import pandas as pd

from ..core.arrays import Floats, Ints, cluster_means, sample_rows, unit
from ..core.catalog import PAPER_MODEL
from ..core.decomposition import truncated_svd
from ..core.metrics import ari, known, nmi, why_unscorable
from ..core.progress import Progress, steps, within
from ..core.units import Texts
from ..embedding.checkpoint import PAPER_TOKEN_LIMIT
from ..embedding.layers import EncoderConfig, embed
from ..ensemble.association import CoAssociation, null_mean
from ..ensemble.kmeans import N_INIT, kmeans
from ..ensemble.louvain import louvain
from ..ensemble.members import PAPER_DIMENSIONS, default_dimensions, whiten
from ..ensemble.settings import Settings
from ..pipeline.ensemble import run_ensemble
from ..pipeline.names import count_terms
from ..pipeline.paper import paper_members
from ..runtime.memo import Cached, afresh, recall
from ..text.terms import fit_idf, shared_words, tf_idf
from .curves import agreement

T = TypeVar("T")

SPANS = {"last four": slice(-4, None), "all layers": slice(None)}
EACH_LAYER = "Layer"
REFINED = "refined"
SEEDS = 3  # the fewest that show a spread
MAX_DOCUMENTS = 12_000  # the paper's largest corpus; Concat holds every layer in memory


@dataclass(frozen=True, eq=False)
class Entry:
    """One method's outcome for one seed: a partition, or one for each layer."""

    method: str
    partitions: tuple[Ints, ...]
    seconds: float


@dataclass(frozen=True, eq=False)
class Entries:
    entries: tuple[Entry, ...]


def _form(whitened: bool) -> str:
    return "whitened" if whitened else "raw"


def _timed(work: Callable[[Progress], T], progress: Progress) -> tuple[T, float]:
    """Return the work's result and its seconds, less those that it gave up to other jobs."""
    start = time.perf_counter()

    def report(stage: str, done: float, total: float) -> None:
        nonlocal start
        paused = time.perf_counter()
        progress(stage, done, total)
        start += time.perf_counter() - paused

    with afresh():
        result = work(report)
    return result, time.perf_counter() - start


@Cached
def by_layer(texts: Texts, settings: Settings, whitened: bool, progress: Progress) -> Entries:
    """Cluster each layer, and make every entry that follows from those partitions."""
    (members, _), seconds = _timed(
        lambda report: paper_members(texts, settings, whitened, report), progress
    )
    layers = tuple(member.labels for member in members)
    return layer_entries(layers, whitened, settings.seed, seconds, progress)


def layer_entries(
    layers: tuple[Ints, ...], whitened: bool, seed: int, seconds: float, progress: Progress
) -> Entries:
    """Return each layer alone, the second-to-last, and ENS over the last four and over all."""
    each, kind = seconds / len(layers), _form(whitened)
    entries = [
        Entry(f"{EACH_LAYER}, {kind}", layers, each),
        Entry(f"Second-to-last, {kind}", layers[-2:][:1], each),
    ]
    for name, span in SPANS.items():
        p = np.stack(layers[span])

        def consensus(report: Progress, p: Ints = p) -> Ints:
            return louvain(CoAssociation(p).thresholded(null_mean(p)), seed, report)

        labels, seconds = _timed(consensus, progress)
        entries.append(Entry(f"ENS, {name}, {kind}", (labels,), seconds + each * len(p)))
    return Entries(tuple(entries))


@Cached
def joined(
    texts: Texts, settings: Settings, how: str, span: str, whitened: bool, progress: Progress
) -> Entries:
    """Average or concatenate the layers (section 2.2), then run k-means."""
    x, k = embed(texts, settings.encoder.plain(), progress), settings.k or 1

    def work(report: Progress) -> Ints:
        layers = [x.layer(number) for number in x.numbers[SPANS[span]]]
        y = np.mean(layers, axis=0) if how == "AVG" else np.hstack(layers)
        del layers
        if whitened:
            y = whiten(y, settings.dimensions or default_dimensions(len(y), k))
        return kmeans(y, k, settings.seed, report).labels_

    labels, seconds = _timed(work, progress)
    return Entries((Entry(f"{how}, {span}, {_form(whitened)}", (labels,), seconds),))


@Cached
def bag_of_words(texts: Texts, settings: Settings, progress: Progress) -> Entries:
    """Run spherical k-means on TF-IDF."""

    def work(report: Progress) -> Ints:
        terms = count_terms(texts, progress=report)
        counts = terms.counts[:, shared_words(terms, np.arange(texts.n_distinct))]
        if not counts.shape[1]:  # no two texts share a word
            return np.zeros(len(texts), dtype=np.int64)
        x = tf_idf(counts, fit_idf(counts))[terms.text_of]
        return spherical_kmeans(x, settings.k or 1, settings.seed, report)

    labels, seconds = _timed(work, progress)
    return Entries((Entry("Bag of words", (labels,), seconds),))


def spherical_kmeans(x: Any, k: int, seed: int, progress: Progress) -> Ints:
    """Cluster sparse unit rows by cosine, with centres of length 1: the best of ten starts.

    scikit-learn has no such k-means, and Table 2 names it.
    One start comes from the leading singular vectors: with few texts, random ones barely move.
    """
    rng, runs = np.random.default_rng(seed), []
    starts: list[Ints] = [rng.permutation(x.shape[0]) % k for _ in range(N_INIT)]
    starts[0] = kmeans(unit(truncated_svd(x, k)[0]), k, seed, progress).labels_
    for labels in steps(starts, "Clustering the words", progress):
        for _ in range(100):
            cosines = x @ unit(cluster_means(x, labels, k)).T
            labels, before = cosines.argmax(axis=1), labels
            if (labels == before).all():
                break
        runs.append((cosines.max(axis=1).sum(), labels))
    return max(runs, key=lambda run: run[0])[1]


@Cached
def refined(texts: Texts, settings: Settings, progress: Progress) -> Entries:
    """Run the default method."""
    ours = replace(settings, method="refined", dimensions=None)
    result, seconds = _timed(lambda report: run_ensemble(texts, ours, progress=report), progress)
    return Entries((Entry(REFINED, (result.partition.labels,), seconds),))


@dataclass(frozen=True, eq=False)
class Comparison:
    """An entry for each method and seed, on all documents or a sample of a large corpus."""

    documents: Ints
    k: int
    entries: tuple[Entry, ...]


def as_in_the_paper(settings: Settings, model: str = PAPER_MODEL) -> Settings:
    """Return the settings with the paper's model, 512 tokens, float32 and d′ = 100."""
    encoder = EncoderConfig(model, PAPER_TOKEN_LIMIT, exact=True)
    return replace(settings, encoder=encoder, dimensions=PAPER_DIMENSIONS)


def table_2() -> list[tuple[Cached[Entries], tuple[Any, ...]]]:
    """Return the calls that fill the table, with their arguments after texts and settings."""
    return [
        (bag_of_words, ()),
        *((by_layer, (whitened,)) for whitened in (False, True)),
        *((joined, c) for c in product(("AVG", "Concat"), SPANS, (False, True))),
        (refined, ()),
    ]


@Cached
def run_comparison(texts: Texts, settings: Settings, seeds: int, progress: Progress) -> Comparison:
    """Run every method with the same k: that of the settings, or else the estimate of `refined`."""
    documents = sample_rows(len(texts), MAX_DOCUMENTS, 0)
    texts = texts.at(documents)
    settings.check(texts.n_distinct)
    embed(texts, settings.encoder.plain(), progress)
    estimating = replace(settings, method="refined", dimensions=None, tau=None)
    k = settings.k or run_ensemble(texts, estimating, progress=progress).partition.k
    plan, entries = list(product(settings.seeds(seeds), table_2())), list[Entry]()
    for i, (seed, (method, arguments)) in enumerate(plan):
        seeded = Settings("paper", k, None, settings.dimensions, None, seed, settings.encoder)
        part = within(progress, "Comparing the methods", i, len(plan))
        entries += method(texts, seeded, *arguments, progress=part).entries
    return Comparison(documents, k, tuple(entries))


def _is_single(entry: Entry) -> bool:
    return not entry.method.startswith(EACH_LAYER)


def _agreement_of(comparison: Comparison, entries: list[Entry]) -> Floats:
    # A thousand pairs take seconds, and a page asks for two such matrices at every click.
    partitions = [entry.partitions[0] for entry in entries]
    return recall(comparison, "agreement", entries, lambda: agreement(partitions), keep=2)


def score_entries(entries: Iterable[Entry], classes: Sequence[str]) -> pd.DataFrame:
    """Score each entry: method, NMI, ARI, clusters, seconds. Layers give a mean and a best."""
    rows = known(classes)
    truth = np.unique(np.array(classes, dtype=object)[rows], return_inverse=True)[1]
    table: list[tuple] = []
    for entry in entries:
        scores = [(nmi(truth, p[rows]), ari(truth, p[rows]), len(set(p))) for p in entry.partitions]
        if _is_single(entry):
            table.append((entry.method, *scores[0], entry.seconds))
        else:
            for kind, row in (("mean", np.mean(scores, axis=0)), ("best", max(scores))):
                name = entry.method.replace(EACH_LAYER, f"{EACH_LAYER} {kind}")
                table.append((name, *row, entry.seconds))
    return pd.DataFrame(table, columns=["method", "NMI", "ARI", "clusters", "seconds"])


def summary(comparison: Comparison, labels: Sequence[str] | None) -> pd.DataFrame:
    """Return each method's mean and standard deviation over seeds, best first.

    Without usable labels the score is `agreement`, the mean NMI with the other methods.
    """
    classes = [labels[i] for i in comparison.documents] if labels else []
    if why_unscorable(classes):
        entries = [entry for entry in comparison.entries if _is_single(entry)]
        names = np.array([entry.method for entry in entries])
        matrix, others = _agreement_of(comparison, entries), names[:, None] != names
        runs = pd.DataFrame(
            {
                "method": names,
                "agreement": (matrix * others).sum(axis=1) / others.sum(axis=1),
                "clusters": [len(set(entry.partitions[0])) for entry in entries],
                "seconds": [entry.seconds for entry in entries],
            }
        )
    else:
        runs = score_entries(comparison.entries, classes)
    groups = runs.groupby("method", sort=False)
    table = groups.mean()
    for name in runs.columns[1:-2]:
        table.insert(table.columns.get_loc(name) + 1, f"{name} spread", groups[name].std(ddof=0))
    return table.sort_values(table.columns[0], ascending=False, kind="stable")


def mean_rank(runs: Sequence[pd.Series]) -> pd.Series:
    """Rank the methods by NMI in each run, and average. As in the paper, layers are not ranked."""
    table = pd.concat(runs, axis=1)
    return table[~table.index.str.startswith(EACH_LAYER)].rank(ascending=False).mean(axis=1)


def labelled(table: pd.DataFrame, about: Mapping[str, object]) -> pd.DataFrame:
    """Add to each row what it was measured on, for a file that is read on its own."""
    return table.round(4).reset_index().assign(**about)


def method_agreement(comparison: Comparison) -> pd.DataFrame:
    """Return the NMI between each two methods, for the first seed."""
    first: dict[str, Entry] = {}
    for entry in filter(_is_single, comparison.entries):
        first.setdefault(entry.method, entry)
    matrix = _agreement_of(comparison, list(first.values()))
    return pd.DataFrame(matrix, index=list(first), columns=list(first))
