"""What textstrata is measured against, on the last layer as sentence-transformers returns it."""

import warnings
from typing import Any

import numpy as np

from engine.core.arrays import Floats, Ints, cluster_means, unit


def _umap(seed: int, **settings: Any) -> Any:
    from umap import UMAP

    warnings.filterwarnings("ignore", module="umap")
    return UMAP(
        n_neighbors=15, n_components=5, min_dist=0.0, metric="cosine", random_state=seed, **settings
    )


def _kmeans(x: Floats, k: int, seed: int) -> Ints:
    from sklearn.cluster import KMeans

    return KMeans(k, n_init=10, random_state=seed).fit_predict(x)


def run_evoc(x: Floats, seed: int) -> tuple[list[Ints], int]:
    """EVoC's layers with its defaults, the coarsest first, and the one that it prefers.

    What it calls noise joins the nearest centre, since our levels place every text too.
    """
    from evoc import EVoC

    model = EVoC(random_state=seed).fit(x.astype(np.float32))
    layers, levels = model.cluster_layers_[::-1], []
    for labels in layers:
        centres = unit(cluster_means(x, labels, max(1, labels.max() + 1)))
        levels.append(np.where(labels < 0, (x @ centres.T).argmax(axis=1), labels))
    return levels, next(i for i, one in enumerate(layers) if np.array_equal(one, model.labels_))


def run_peers(texts: list[str], x: Floats, k: int, seed: int) -> dict[str, Ints]:
    """Each peer's labels. BERTopic has its defaults, but for a seed in its UMAP."""
    from bertopic import BERTopic

    reducer = _umap(seed, low_memory=False)
    topics = BERTopic(umap_model=reducer)
    assigned = topics.fit_transform(texts, x)[0]
    reassigned = assigned
    if -1 in assigned and max(assigned) >= 0:
        reassigned = topics.reduce_outliers(texts, assigned, strategy="embeddings", embeddings=x)
    return {
        "k-means": _kmeans(x, k, seed),
        "UMAP, k-means": _kmeans(reducer.embedding_, k, seed),
        "BERTopic": np.array(assigned),
        "BERTopic, outliers reassigned": np.array(reassigned),
    }
