"""What a person reads of a result's clusters, and other names to give them."""

from ..analysis.profiles import Profile
from .grouping import Grouping
from .pipeline.names import cluster_profiles


def profiles(result: Grouping) -> list[Profile]:
    """The keywords and the description of each cluster in view, the largest first."""
    return cluster_profiles(result.units.texts, result.clustering, question=result.corpus.question)
