"""The methods of Table 2, and `refined`. Each is timed from the moment the vectors are ready."""

import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, TypeVar

import numpy as np

from ...core.arrays import Ints, cluster_means, unit
from ...core.decomposition import truncated_svd
from ...core.progress import Progress, steps
from ...core.texts import Texts
from ...embedding.layers import embed
from ...ensemble.association import CoAssociation, null_mean
from ...ensemble.kmeans import N_INIT, kmeans
from ...ensemble.louvain import louvain
from ...ensemble.members import default_dimensions, whiten
from ...ensemble.settings import Settings
from ...pipeline.ensemble import run_ensemble
from ...pipeline.paper import paper_members
from ...pipeline.text import count_terms
from ...runtime.memo import Cached, afresh
from ...text.lexicon import fit_idf, shared_words, tf_idf

T = TypeVar("T")

SPANS = {"last four": slice(-4, None), "all layers": slice(None)}
EACH_LAYER = "Layer"
REFINED = "refined"


@dataclass(frozen=True, eq=False)
class Entry:
    """One method's outcome for one seed: a partition, or one for each layer."""

    method: str
    partitions: tuple[Ints, ...]
    seconds: float


@dataclass(frozen=True, eq=False)
class Entries:
    entries: tuple[Entry, ...]


def form(whitened: bool) -> str:
    return "whitened" if whitened else "raw"


def _timed(work: Callable[[Progress], T], progress: Progress) -> tuple[T, float]:
    """The work's result and its seconds, less those that it gave up to other jobs."""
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
    """Each layer alone, the second-to-last, and ENS over the last four and over all."""
    (members, _), seconds = _timed(
        lambda report: paper_members(texts, settings, whitened, report), progress
    )
    layers = tuple(member.labels for member in members)
    each, kind = seconds / len(layers), form(whitened)
    entries = [
        Entry(f"{EACH_LAYER}, {kind}", layers, each),
        Entry(f"Second-to-last, {kind}", layers[-2:][:1], each),
    ]
    for name, span in SPANS.items():
        p = np.stack(layers[span])

        def consensus(report: Progress, p: Ints = p) -> Ints:
            return louvain(CoAssociation(p).thresholded(null_mean(p)), settings.seed, report)

        labels, seconds = _timed(consensus, progress)
        entries.append(Entry(f"ENS, {name}, {kind}", (labels,), seconds + each * len(p)))
    return Entries(tuple(entries))


@Cached
def joined(
    texts: Texts, settings: Settings, how: str, span: str, whitened: bool, progress: Progress
) -> Entries:
    """AVG or Concat of the layers (section 2.2), then k-means."""
    x, k = embed(texts, settings.encoder.plain(), progress), settings.k or 1

    def work(report: Progress) -> Ints:
        layers = [x.layer(number) for number in x.numbers[SPANS[span]]]
        y = np.mean(layers, axis=0) if how == "AVG" else np.hstack(layers)
        del layers
        if whitened:
            y = whiten(y, settings.dimensions or default_dimensions(len(y), k))
        return kmeans(y, k, settings.seed, report).labels_

    labels, seconds = _timed(work, progress)
    return Entries((Entry(f"{how}, {span}, {form(whitened)}", (labels,), seconds),))


@Cached
def bag_of_words(texts: Texts, settings: Settings, progress: Progress) -> Entries:
    """Spherical k-means on TF-IDF."""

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
    """k-means by cosine, with centres of length 1, on sparse unit rows: the best of ten starts.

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
    """The default method."""
    ours = replace(settings, method="refined", dimensions=None)
    found, seconds = _timed(lambda report: run_ensemble(texts, ours, progress=report), progress)
    return Entries((Entry(REFINED, (found.partition.labels,), seconds),))
