"""Coarser and finer levels, nested around the default one."""

from dataclasses import dataclass

from ..core.arrays import by_size
from ..core.clustering import Partition
from ..core.nesting import majority, nest_under
from ..core.progress import Progress, silent
from .consensus import Evidence
from .firmness import firmness
from .refined import cluster_viewpoints, combine
from .viewpoints import Viewpoints

MIN_RATIO = 2.5


@dataclass(frozen=True, eq=False)
class Levels:
    """Nested partitions, the coarsest first."""

    partitions: tuple[Partition, ...]
    default: int = 0


def grow_levels(
    viewpoints: Viewpoints, default: Partition, evidence: Evidence, progress: Progress = silent
) -> Levels:
    """The best supported level on each side of the default."""
    ranked = [k for _, k in sorted(zip(evidence.support, evidence.ks, strict=True), reverse=True)]
    coarser = [k for k in ranked if 3 <= k <= default.k / MIN_RATIO][:1]
    finer = [k for k in ranked if k >= default.k * MIN_RATIO and not len(viewpoints.others)][:1]
    found = []
    for k in (*coarser, *finer):
        members = cluster_viewpoints(viewpoints, k, progress)
        free = combine(viewpoints, members, k, progress)
        if k < default.k:
            labels = by_size(majority(default.labels, free.labels)[default.labels])
        else:
            labels = by_size(nest_under(default.labels, free.labels, viewpoints.vectors))
        firm = firmness(labels, [member.labels for member in members])
        found.append(Partition(labels, free.confidence, firmness=firm))
    found.insert(len(coarser), default)
    return Levels(tuple(found), len(coarser))
