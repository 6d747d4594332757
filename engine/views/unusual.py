"""What clusters of the usual size hide: small, tight groups, and texts like no other."""

from dataclasses import dataclass

import numpy as np

from ..core.arrays import Floats, Ints, distinct, sample_rows
from ..core.progress import Progress, silent
from ..ensemble.graph import NEIGHBOURS, neighbour_graph, rare_groups

MIN_TEXTS = 30
MAX_SEARCHED = 30_000  # distinct texts; the time grows with their square
COMPANY = 2  # nearest texts
MAX_LONELY = 0.02
MIN_SPREADS = 1.5  # standard deviations below the usual likeness


@dataclass(frozen=True, eq=False)
class Unusual:
    groups: Ints  # (n,) each unit's small group, the most distinct first, or -1
    loners: Ints  # units, the loneliest first
    likeness: Floats  # of each loner, its mean cosine to its nearest texts
    usual: float
    """The median of that figure."""
    searched: int | None = None
    """How many distinct texts were searched, if not all."""


def find_unusual(vectors: Floats, progress: Progress = silent) -> Unusual:
    """Search unit vectors. Equal ones count once, and a text that has a copy is no loner."""
    first, inverse = distinct(row.tobytes() for row in vectors)
    groups = np.full(len(first), -1)
    if len(first) < MIN_TEXTS:
        return Unusual(groups[inverse], first[:0], np.empty(0), 0.0)
    rows = sample_rows(len(first), MAX_SEARCHED, 0)
    x = vectors[first[rows]]
    near = neighbour_graph(x, progress, NEIGHBOURS)
    for number, group in enumerate(rare_groups(x, near)):
        groups[rows[group]] = number
    likeness = np.mean([(x * x[column]).sum(axis=1) for column in near.T[:COMPANY]], axis=0)
    usual = float(np.median(likeness))
    is_far = likeness < usual - MIN_SPREADS * likeness.std()
    is_lonely = is_far & (np.bincount(inverse)[rows] == 1) & (groups[rows] < 0)
    order = np.argsort(likeness, kind="stable")
    loners = order[is_lonely[order]][: max(5, int(MAX_LONELY * len(x)))]
    searched = len(rows) if len(rows) < len(first) else None
    return Unusual(groups[inverse], first[rows[loners]], likeness[loners], usual, searched)
