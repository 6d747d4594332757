"""A result's small, tight groups, with their names, and its texts like no other."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..core.arrays import Floats, Ints, distinct
from ..core.clustering import ASIDE
from ..core.progress import Progress
from ..naming.namer import Level
from ..pipeline.names import level_names
from ..runtime.memo import Cached
from ..views.unusual import Unusual, find_unusual
from .result import Result


@dataclass(frozen=True, eq=False)
class SmallGroup:
    name: str
    units: Ints
    examples: Ints
    """A unit for each distinct text."""
    cluster: int
    """That which holds most of it, at the level in view."""
    is_cluster: bool


@Cached
def unusual_units(vectors: Floats, progress: Progress) -> Unusual:
    return find_unusual(vectors, progress)


def small_groups(result: Result, unusual: Unusual) -> list[SmallGroup]:
    """Name the groups, the most distinct first, without what is set aside."""
    labels, count = (
        np.where(result.labels == ASIDE, ASIDE, unusual.groups),
        unusual.groups.max() + 1,
    )
    if not (labels >= 0).any():
        return []
    k, texts = result.clustering.k, result.units.texts
    apart = np.where(labels < 0, result.labels, k + labels)  # as if each were a cluster
    level = Level(apart, k + int(count), dict(enumerate(result.names)))
    names = level_names(texts, [level], 0, question=result.corpus.question)[k:]
    groups = []
    for number in np.unique(labels[labels >= 0]):
        units = np.flatnonzero(labels == number)
        cluster = int(np.bincount(result.labels[units]).argmax())
        is_cluster = np.array_equal(units, result.clustering.members(cluster))
        name = result.names[cluster] if is_cluster else names[number]
        examples = units[distinct(texts.at(units))[0]]
        groups.append(SmallGroup(name, units, examples, cluster, is_cluster))
    return groups


def loners(result: Result, unusual: Unusual) -> Ints:
    return unusual.loners[result.labels[unusual.loners] != ASIDE]


def unusual_frame(result: Result, progress: Progress) -> pd.DataFrame:
    """List the unusual rows, counted from 0. A text like no other has no `group`."""
    unusual = unusual_units(result.run.vectors(progress).vectors, progress=progress)
    listed = [(i, group.name) for group in small_groups(result, unusual) for i in group.units]
    rows = [
        (result.rows[i], result.unit_corpus.texts[i], group, result.names[result.labels[i]])
        for i, group in [*listed, *((i, None) for i in loners(result, unusual))]
    ]
    return pd.DataFrame(rows, columns=["row", "text", "group", "cluster_name"])
