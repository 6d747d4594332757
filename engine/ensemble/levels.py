"""Coarser and finer levels that hold across resamples, nested around the default one."""

from dataclasses import dataclass
from itertools import zip_longest

import numpy as np

from ..core.arrays import Floats, Ints, by_size
from ..core.clustering import Partition
from ..core.nesting import majority, nest_under
from ..core.progress import Progress, silent, steps
from .evidence import Sweep
from .graph import set_apart
from .refined import consensus_at, describe
from .residual import SUBJECT, Wording, finer_kinds, keep_apart, topic_names
from .viewpoints import Viewpoints

MAX_LEVELS, MAX_FINER = 4, 2  # a deeper tree is hard to browse
MIN_RATIO, MAX_RATIO = 2, 4  # between the numbers of clusters of two levels
TOP_RANGE = 3, 10  # clusters at the top, few enough to take in at a glance
MIN_MEAN_SIZE = 8  # texts in a cluster of the finest level; fewer are hard to name
MIN_AGREEMENT = 1 / 3  # the ARI below which the members cut more by chance than by the texts
MIN_FIRMNESS = 1 / 3  # the mean that a second finer level needs to be worth showing


@dataclass(frozen=True, eq=False)
class Levels:
    """Nested partitions, the coarsest first."""

    partitions: tuple[Partition, ...]
    default: int = 0
    kinds: tuple[Ints, ...] = ()
    """Each text's kind at each level (see `residual`), if some have no subject."""

    @property
    def residual_names(self) -> list[dict[int, str]]:
        """For each level, the name of each cluster that has no subject."""
        pairs = zip_longest(self.partitions, self.kinds)
        return [{} if kinds is None else topic_names(p.labels, kinds) for p, kinds in pairs]


def grow_levels(
    viewpoints: Viewpoints,
    sweep: Sweep,
    default: Partition,
    progress: Progress = silent,
    residual: tuple[Ints, Wording] | None = None,
) -> Levels:
    """Nest each cluster under the coarser one that holds most of it, and split it further.

    `residual` has the default level's kinds. A topic with no subject joins no other topic.
    """
    coarser, finer = choose_levels(sweep, default.k, len(viewpoints.fitted))
    levels, kinds = [default], [residual[0] if residual else np.full(len(default.labels), SUBJECT)]
    for k in steps([*coarser, *finer], "Finding broader and finer clusters", progress):
        at = int(np.searchsorted(sweep.ks, k))
        band = sweep.partitions[np.clip([at - 1, at, at + 1], 0, len(sweep.ks) - 1)]
        unnested = consensus_at(viewpoints, band, k, starts=1 if k in finer else 4)
        if k in coarser:
            below = levels[0].labels
            labels = by_size(majority(below[viewpoints.fitted], unnested))[below]
            levels.insert(0, describe(viewpoints, keep_apart(labels, kinds[0]), band))
            kinds.insert(0, kinds[0])
        else:
            above = levels[-1].labels
            parents = above[viewpoints.fitted]
            labels = nest_under(parents, viewpoints.sharpen(unnested, rounds=1), viewpoints.vectors)
            labels = viewpoints.extend(set_apart(labels, viewpoints.rare, parents), above)
            freed = finer_kinds(labels, kinds[-1], residual[1]) if residual else kinds[-1]
            level = describe(viewpoints, keep_apart(labels, freed), band, sweep)
            if k == finer[0] or np.mean(list(level.firmness.values())) >= MIN_FIRMNESS:
                levels.append(level)
                kinds.append(freed)
    # Nesting can leave a level with one cluster, or with no more than the level above.
    ks, at = [level.k for level in levels], len(coarser)
    kept = [
        i
        for i in range(len(levels))
        if i == at or (1 < ks[i] < ks[i + 1] if i < at else ks[i] > ks[i - 1])
    ]
    kept_kinds = tuple(kinds[i] for i in kept) if residual else ()
    return Levels(tuple(levels[i] for i in kept), kept.index(at), kept_kinds)


def choose_levels(sweep: Sweep, k: int, n: int) -> tuple[list[int], list[int]]:
    """Return the coarser values of k and the finer ones, each list from the default outward."""

    def best(score: Floats, low: float, high: float) -> list[int]:
        """Return the best k in a range, of those on which the members agree enough."""
        allowed = (sweep.ks >= low) & (sweep.ks <= high) & (sweep.agreement >= MIN_AGREEMENT)
        return sweep.ks[allowed][np.argsort(-score[allowed], kind="stable")][:1].tolist()

    fewest, most = TOP_RANGE
    # At the top, agreement alone would favour a few lopsided clusters.
    coarser = best(sweep.support, fewest, min(most, k / MIN_RATIO)) if k > most else []
    between = max(k / MAX_RATIO, MIN_RATIO * max([most / 2, *coarser])), k / MIN_RATIO
    coarser = best(sweep.agreement, *between) + coarser
    finer: list[int] = []
    for _ in range(min(MAX_FINER, MAX_LEVELS - 1 - len(coarser))):
        last = max([k, *finer])
        finer += best(sweep.agreement, last * MIN_RATIO, min(last * MAX_RATIO, n / MIN_MEAN_SIZE))
    return coarser, finer
