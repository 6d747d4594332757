"""Names for clusters. Naming is apart from clustering, so that it can follow each edit."""

from collections.abc import Collection, Mapping, Sequence

from ...analysis.keywords import name_clusters
from ...analysis.profiles import Profile, profiles
from ...core.arrays import Ints
from ...core.clustering import Clustering
from ...core.progress import Progress, silent
from ...core.texts import Texts
from .text import count_terms


def cluster_names(
    texts: Texts,
    labels: Ints,
    k: int,
    progress: Progress = silent,
    *,
    keep: Mapping[int, str] | None = None,
    taken: Collection[str] = (),
    finer: Ints | None = None,
    question: str = "",
) -> tuple[str, ...]:
    """A different name for each of k clusters."""
    keep = keep or {}
    used = {*taken, *keep.values()}
    names = name_clusters(count_terms(texts, progress=progress), texts, labels, k)
    return tuple(keep.get(c, f"{n} ({c})" if n in used else n) for c, n in enumerate(names))


def tree_names(
    texts: Texts, levels: Sequence[Ints], progress: Progress = silent, *, question: str = ""
) -> list[tuple[str, ...]]:
    """The names of nested levels of labels, the coarsest first."""
    return [cluster_names(texts, labels, int(labels.max()) + 1, progress) for labels in levels]


def cluster_profiles(
    texts: Texts, clustering: Clustering, progress: Progress = silent, *, question: str = ""
) -> list[Profile]:
    """The keywords and the description of each cluster in use, the largest first."""
    return profiles(count_terms(texts, progress=progress), clustering)
