"""A trained model and what it found, as plain data. Using these imports no torch."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..core.arrays import Floats
from ..core.clustering import Clustering
from ..core.digests import fingerprint
from ..core.errors import TextstrataError
from .history import Epoch
from .inputs import Document, Language, WordSpace
from .settings import GuideSettings
from .start import document_means

Ranked = tuple[tuple[str, float], ...]


@dataclass(frozen=True, eq=False)
class Trained:
    """All that reading a new text needs, beside the settings."""

    weights: dict[str, Floats]
    space: WordSpace
    language: Language
    anchors: Floats  # (N, d_model) the centroids before training
    typical: Floats  # (N,) the cosine to its anchor of a good member
    vectors_revision: str | None
    """Of the GloVe file, if one was used."""

    @cached_property
    def digest(self) -> str:
        return fingerprint((self.weights, self.space, self.language, self.anchors, self.typical))

    def confidence(self, documents: Sequence[Document], p: Floats) -> Floats:
        """The highest p_kj, lowered for a document that lies far from that cluster's keywords.

        p_kj only compares clusters, and self-training makes it high even for a text that suits
        none. One that is unrelated to the keywords keeps half, and one with no known word nothing.
        """
        j, x = p.argmax(axis=1), document_means(documents)
        fit = (1 + (x * self.anchors[j]).sum(axis=1) / self.typical[j]) / 2
        return p.max(axis=1) * fit.clip(0, 1) * x.any(axis=1)


@dataclass(frozen=True, eq=False)
class Guided:
    clustering: Clustering
    model: Trained
    history: tuple[Epoch, ...]
    drifted: tuple[tuple[str, ...], ...]
    """For each cluster, the words nearest to its trained centroid."""
    attended: tuple[Ranked, ...]
    """For each cluster, the words that drew most attention beyond an even share, per document."""
    collapsed: bool
    n_trained: int
    n_cut: int
    limit: str
    """How much of a document is read, such as "256 tokens"."""


def check_guided(guided: Guided, settings: GuideSettings) -> None:
    """Raise ValueError unless the parts of a run from an untrusted file fit together."""
    model, N = guided.model, settings.n_clusters
    try:
        settings.check(len(guided.clustering.labels))
    except TextstrataError as error:
        raise ValueError(str(error)) from error
    width, d = model.space.basis.shape
    arrays = [
        (model.space.basis, (width, d)),
        (model.space.mean, (width,)),
        (model.anchors, (N, d)),
        (model.typical, (N,)),
        *((model.weights.get(name), shape) for name, shape in _shapes(N, d).items()),
    ]
    sound = (
        0 < d <= settings.recipe.d_model
        and model.weights.keys() == _shapes(N, d).keys()
        and all(a is not None and a.dtype == np.float32 and a.shape == s for a, s in arrays)
        and all(a is not None and (abs(a) < 1e6).all() for a, _ in arrays)
        and model.weights["in_use"].any()
        and (model.typical > 0).all()
        and model.language.code.isalpha()
        and guided.clustering.k == len(guided.drifted) == len(guided.attended) == N
        and guided.history
        and all(len(epoch.sizes) == N for epoch in guided.history)
    )
    if not sound:
        raise ValueError("the attentive model's arrays do not fit together")


def _shapes(N: int, d: int) -> dict[str, tuple[int, ...]]:
    """Of each weight of `AttentiveModel`."""
    heads = d + d % 2
    shapes: dict[str, tuple[int, ...]] = {"cc": (N, d), "in_use": (N,)}
    for name in ("W_w", "W_s"):
        shapes |= {f"{name}.weight": (d, d), f"{name}.bias": (d,)}
    for encoder in ("encoder_word", "encoder_sent"):
        shapes |= {f"{encoder}.W_{name}.weight": (heads, d) for name in "QKV"}
        shapes[f"{encoder}.W_O.weight"] = (d, heads)
        for i in (1, 2):
            shapes |= {f"{encoder}.conv_{i}.weight": (d, d), f"{encoder}.conv_{i}.bias": (d,)}
            shapes |= {f"{encoder}.norm_{i}.weight": (d,), f"{encoder}.norm_{i}.bias": (d,)}
    return shapes
