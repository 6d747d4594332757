"""First clusters from a random sample, to look at while a long run goes on."""

from dataclasses import dataclass, replace

import numpy as np

from ..core.arrays import Ints, distinct
from ..core.clustering import Clustering, make_topics
from ..core.progress import Progress
from ..core.units import Texts
from ..embedding.estimate import estimate_seconds
from ..ensemble.settings import Settings
from ..runtime.memo import Cached
from .ensemble import run_ensemble
from .names import cluster_names

LONG_SECONDS = 15  # a run that embeds for less than this needs no preview
LARGE = 10_000  # nor one of fewer documents, if they are embedded already
SECONDS = 5  # of embedding for the preview; the full run reuses those vectors
MIN_SIZE, MAX_SIZE = 60, 1000
PER_CLUSTER = 8


@dataclass(frozen=True, eq=False)
class Preview:
    documents: Ints
    clustering: Clustering


def preview_size(texts: Texts, settings: Settings) -> int | None:
    """Say how many documents this machine clusters at once, or None if it needs no preview."""
    seconds = estimate_seconds(texts, settings.encoder)
    if seconds is not None and seconds < LONG_SECONDS and texts.n_distinct <= LARGE:
        return None
    size = MIN_SIZE if seconds is None else texts.n_distinct * SECONDS / max(seconds, 1)
    size = int(np.clip(size, MIN_SIZE, MAX_SIZE))
    return size if 3 * size <= texts.n_distinct else None


@Cached
def preview(texts: Texts, settings: Settings, size: int, progress: Progress) -> Preview:
    """Cluster `size` random distinct texts, into no more clusters than they can show."""
    first = sorted(distinct(texts)[0].tolist(), key=texts.__getitem__)
    documents = np.sort(np.random.default_rng(settings.seed).permutation(first)[:size])
    k = settings.k and min(settings.k, len(documents) // PER_CLUSTER)
    small = replace(settings, method="refined", k=k, k_range=None, tau=None)
    sample = texts.at(documents)
    partition = run_ensemble(sample, small, progress=progress).partition
    names = cluster_names(sample, partition.labels, partition.k, progress)
    return Preview(
        documents, Clustering(partition.labels, partition.confidence, make_topics(names))
    )
