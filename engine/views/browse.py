"""What the Seeds and Attention pages ask of a result."""

from collections.abc import Sequence

import numpy as np

from ..attentive.seed_scores import disagreements
from ..attentive.seeds import Seed
from ..attentive.settings import MAX_CLUSTERS
from ..core.arrays import Ints
from ..core.clustering import Clustering
from ..naming.candidates import rank_phrases
from ..naming.keywords import keywords
from ..naming.phrases import Phrases

KEYWORDS_OFFERED = 5
MOST_SURE, LEAST_SURE, DISAGREEING, MISFITS, FILE_ORDER = ORDERS = (
    "Most sure first",
    "Least sure first",
    "Against their label",
    "Those that fit no seed",
    "In the file's order",
)


def ordered(
    clustering: Clustering,
    classes: Sequence[str] | None,
    order: str,
    cluster: int | None = None,
    misfits: Ints | None = None,
) -> Ints:
    """The documents in one of `ORDERS`, of one cluster or of all."""
    if order == DISAGREEING:
        documents = disagreements(classes, clustering)
    elif order == MISFITS:
        assert misfits is not None
        documents = misfits[np.argsort(clustering.confidence[misfits], kind="stable")]
    else:
        sign = {MOST_SURE: -1, LEAST_SURE: 1, FILE_ORDER: 0}[order]
        documents = np.argsort(sign * clustering.confidence, kind="stable")
    return documents if cluster is None else documents[clustering.labels[documents] == cluster]


def seeds_from(phrases: Phrases, clustering: Clustering) -> tuple[Seed, ...]:
    """A seed for each cluster that has distinctive words."""
    rankings = rank_phrases(phrases, clustering.labels, clustering.k)
    words = (keywords(ranking, KEYWORDS_OFFERED) for ranking in rankings)
    seeds = (Seed(name, own) for name, own in zip(clustering.names, words, strict=True) if own)
    return tuple(seeds)[:MAX_CLUSTERS]
