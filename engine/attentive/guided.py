"""A trained model and its result, as plain data. Using these imports no torch."""

from collections.abc import Sequence
from dataclasses import dataclass, field, fields
from functools import cached_property
from typing import Any

import numpy as np

from ..core.arrays import Floats, Ints
from ..core.clustering import Partition
from ..core.digests import fingerprint
from ..core.errors import TextstrataError
from ..core.notices import Notice
from .inputs import Document, Language, Projection, document_means
from .relevance import MIN_TYPICAL, TYPICAL_QUANTILE, Relevance, with_empty_seeds
from .settings import GuideSettings

Ranked = tuple[tuple[str, float], ...]
COLLAPSED_SHARE = 0.97  # short of 1, since a collapsed model leaves a few strays elsewhere


@dataclass(frozen=True)
class Epoch:
    """The state after an epoch. The first record, of the untrained model, has only sizes."""

    loss: float | None
    sizes: tuple[int, ...]
    moved: float | None
    """The share of documents that changed cluster."""


@dataclass(frozen=True, eq=False)
class Trained:
    """All that reading a new text needs, beside the settings."""

    weights: dict[str, Floats]
    projection: Projection
    language: Language
    anchors: Floats  # (N, d_model) the centroids before training
    typical: Floats  # (N,) the cosine to its anchor of a good member
    vectors_revision: str | None
    """Of the GloVe file, if one was used."""
    backend: str = "float32"
    """The arithmetic that made the word vectors."""
    relevance: Relevance | None = None
    """None without keywords, and in a project of format 1."""

    @cached_property
    def digest(self) -> str:
        return fingerprint([getattr(self, part.name) for part in fields(self)])

    def predict(self, documents: Sequence[Document], p: Floats) -> tuple[Floats, Floats, Any]:
        """Turn the network's p_kj into the final p_kj, a confidence, and whether a seed fits.

        p_kj only compares clusters, and self-training makes it high even for a text that suits
        none. So the confidence is the highest p_kj times the text's fit. Without `relevance`, that
        goes by the cluster's first centroid, and a text that is unrelated to it keeps half.
        """
        x = document_means(documents)
        if self.relevance:
            means = np.array([document.mean for document in documents])
            z, known = self.relevance.scores(means), means.any(axis=1)
            p = with_empty_seeds(p, z, self.relevance.bars, self.weights["in_use"])
            fit, fits_seed = self.relevance.judge(z, x, p.argmax(axis=1))
            return p, p.max(axis=1) * fit * known, fits_seed & known
        j = p.argmax(axis=1)
        fit = (1 + (x * self.anchors[j]).sum(axis=1) / self.typical[j]) / 2
        return p, p.max(axis=1) * fit.clip(0, 1) * x.any(axis=1), np.ones(len(p), dtype=bool)


@dataclass(frozen=True, eq=False)
class Guided:
    """A training's outcome. Cluster j is seed j, and the last ones may be empty."""

    partition: Partition
    model: Trained
    history: tuple[Epoch, ...]
    drifted: tuple[tuple[str, ...], ...]
    """For each cluster, the words nearest to its trained centroid."""
    attended: tuple[Ranked, ...]
    """For each cluster, the words that drew most attention beyond an even share, per document."""
    collapsed: bool
    """Whether nearly every text is in one cluster."""
    n_trained: int
    n_cut: int
    limit: str
    """How much of a document is read, such as "256 tokens"."""
    notices: tuple[Notice, ...] = ()
    misfits: Ints = field(default_factory=lambda: np.empty(0, np.int64))
    """The documents that fit no seed. Each still has its nearest cluster."""

    @cached_property
    def fits_seed(self) -> np.ndarray:
        """Return, for each document, whether it fits a seed."""
        return np.isin(np.arange(len(self.partition.labels)), self.misfits, invert=True)

    def count_misfits(self, j: int) -> int:
        """Count the documents of cluster j that fit no seed."""
        return int((self.partition.labels[self.misfits] == j).sum())

    def new_words(self, j: int, keywords: Sequence[str]) -> list[str]:
        """Return the words nearest to cluster j's centroid that are not among its keywords."""
        return [word for word in self.drifted[j] if word not in map(str.lower, keywords)]


def has_collapsed(sizes: Ints) -> bool:
    """Return whether one cluster holds nearly all of the distinct texts."""
    return bool(sizes.sum() > 1 and sizes.max() >= COLLAPSED_SHARE * sizes.sum())


def typical_cosines(x: Floats, labels: Ints, anchors: Floats) -> Floats:
    """Return each cluster's cosine between its anchor and a good member, a row of x."""
    cosines = (x * anchors[labels]).sum(axis=1)
    typical = np.ones(len(anchors), dtype=np.float32)
    for j in np.unique(labels):
        typical[j] = max(MIN_TYPICAL, np.quantile(cosines[labels == j], TYPICAL_QUANTILE))
    return typical


def check_guided(guided: Guided, settings: GuideSettings) -> None:
    """Raise ValueError unless the parts of a run from an untrusted file fit together."""
    model, N = guided.model, settings.n_clusters
    try:
        settings.check(len(guided.partition.labels))
    except TextstrataError as error:
        raise ValueError(str(error)) from error
    width, d = model.projection.basis.shape
    shapes = _shapes(N, d, settings.recipe.ffn_ratio * d)
    arrays = [
        (model.projection.basis, (width, d)),
        (model.projection.mean, (width,)),
        (model.anchors, (N, d)),
        (model.typical, (N,)),
        *((model.weights.get(name), shape) for name, shape in shapes.items()),
    ]
    if relevance := model.relevance:
        m, owner = len(relevance.x), [j for j, s in enumerate(settings.seeds) for _ in s.keywords]
        arrays += [
            (relevance.centre, (width,)),
            (relevance.keywords, (len(owner), width)),
            (relevance.common, (max(1, len(relevance.common)), width)),
            (relevance.x, (max(1, m), d)),
            (relevance.z, (m, N)),
            (relevance.likeness, (m,)),
            (relevance.bars, (N,)),
        ]
        if not owner or relevance.owner.tolist() != owner:
            raise ValueError("the attentive model's keywords are not its seeds'")
    is_consistent = (
        0 < d <= settings.recipe.d_model
        and model.weights.keys() == shapes.keys()
        and all(a is not None and a.dtype == np.float32 and a.shape == s for a, s in arrays)
        and all(a is not None and (abs(a) < 1e6).all() for a, _ in arrays)
        and model.weights["in_use"].any()
        and (model.typical > 0).all()
        and model.language.code.isalpha()
        and guided.partition.k <= len(guided.drifted) == len(guided.attended) == N
        and guided.misfits.ndim == 1
        and guided.misfits.dtype.kind == "i"
        and np.isin(guided.misfits, np.arange(len(guided.partition.labels))).all()
        and guided.history
        and all(len(epoch.sizes) == N for epoch in guided.history)
    )
    if not is_consistent:
        raise ValueError("the attentive model's arrays do not fit together")


def _shapes(N: int, d: int, inner: int) -> dict[str, tuple[int, ...]]:
    """Return the shape of each weight of `AttentiveModel`."""
    heads = d + d % 2
    shapes: dict[str, tuple[int, ...]] = {"cc": (N, d), "in_use": (N,)}
    for name in ("W_w", "W_s"):
        shapes |= {f"{name}.weight": (d, d), f"{name}.bias": (d,)}
    for encoder in ("encoder_word", "encoder_sent"):
        shapes |= {f"{encoder}.W_{name}.weight": (heads, d) for name in "QKV"}
        shapes[f"{encoder}.W_O.weight"] = (d, heads)
        for i, shape in ((1, (inner, d)), (2, (d, inner))):
            shapes |= {f"{encoder}.conv_{i}.weight": shape, f"{encoder}.conv_{i}.bias": shape[:1]}
            shapes |= {f"{encoder}.norm_{i}.weight": (d,), f"{encoder}.norm_{i}.bias": (d,)}
    return shapes
