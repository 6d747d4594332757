"""Names for clusters. Naming is apart from clustering, so that it can follow each edit."""

from ...analysis.keywords import name_clusters
from ...core.arrays import Ints
from ...core.progress import Progress, silent
from ...core.texts import Texts
from .text import count_terms


def cluster_names(
    texts: Texts, labels: Ints, k: int, progress: Progress = silent
) -> tuple[str, ...]:
    """A different name for each of k clusters."""
    return name_clusters(count_terms(texts, progress=progress), texts, labels, k)
