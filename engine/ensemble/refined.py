"""`refined`: an ensemble of resampled, smoothed layers, and its consensus."""

import numpy as np

from ..core.arrays import Floats, Ints, Layers
from ..core.clustering import Partition
from ..core.progress import Progress, silent, steps
from ..embedding.space import fit_space
from .combining import confidence, consensus_across, consensus_at
from .evidence import Sweep, sweep_k
from .firmness import firmness
from .members import Member
from .rare import join_singletons, set_apart
from .viewpoints import Viewpoints, make_viewpoints

BAND = 1.2  # the members also vote at a k this much lower, and higher
MIN_RARE_PART = 0.1  # a rare group that is less of its cluster waits for the finest level


def refined(
    x: Layers,
    words: Floats | None = None,
    k: int | None = None,
    k_range: tuple[int, int] | None = None,
    seed: int = 0,
    progress: Progress = silent,
    keys: Ints | None = None,
) -> tuple[Partition, list[Member]]:
    """Cluster distinct rows (k or more, and at least four) by their layers and any word vectors."""
    space = fit_space(x, words, progress)
    viewpoints = make_viewpoints(x, space.vectors, words, seed, progress, keys)
    if k:
        return with_k(viewpoints, k, progress)
    return without_k(viewpoints, sweep_k(viewpoints, k_range, progress), k_range, progress)


def with_k(
    viewpoints: Viewpoints, k: int, progress: Progress = silent
) -> tuple[Partition, list[Member]]:
    """Exactly k clusters."""
    band = _band(viewpoints, k, progress)
    labels = viewpoints.sharpen(consensus_at(viewpoints, band, k))
    return describe(viewpoints, viewpoints.extend(labels), band), viewpoints.members(band[1])


def without_k(
    viewpoints: Viewpoints,
    sweep: Sweep,
    k_range: tuple[int, int] | None = None,
    progress: Progress = silent,
) -> tuple[Partition, list[Member]]:
    """The clusters that hold across the sweep, and the rare groups that are a fair part of one."""
    labels = join_singletons(viewpoints.sharpen(consensus_across(sweep)), viewpoints.near)
    k = int(labels.max()) + 1
    if not sweep.ks[0] <= k <= sweep.ks[-1]:
        return with_k(viewpoints, int(np.clip(k, sweep.ks[0], sweep.ks[-1])), progress)
    if not k_range:
        around = np.bincount(labels)[labels]
        rare = [g for g in viewpoints.rare if len(g) >= MIN_RARE_PART * np.median(around[g])]
        labels = join_singletons(set_apart(labels, rare), viewpoints.near)
    band = _band(viewpoints, k, progress)
    return describe(viewpoints, viewpoints.extend(labels), band, sweep), viewpoints.members(band[1])


def describe(
    viewpoints: Viewpoints, labels: Ints, band: Ints, sweep: Sweep | None = None
) -> Partition:
    """The labels of all rows with their confidence and firmness, numbered by size."""
    fitted = labels[viewpoints.fitted]
    firm, sizes = firmness(fitted, band), np.bincount(fitted)
    rare = np.concatenate([[], *(fitted[group] for group in viewpoints.rare)]).astype(int)
    is_rare = np.bincount(rare, minlength=len(sizes)) == sizes
    if sweep and is_rare.any():  # members find such a group at a higher k than the rest
        anywhere = firmness(np.where(is_rare, is_rare.cumsum(), 0)[fitted], sweep.partitions)
        firm |= {c: anywhere[i] for i, c in enumerate(np.flatnonzero(is_rare).tolist(), 1)}
    sure, near = confidence(viewpoints, band[1], fitted), viewpoints.their_neighbours
    # A row outside the sample is as sure as those of its neighbours that share its cluster.
    theirs = (sure[near] * (fitted[near] == labels[viewpoints.others, None])).mean(axis=1)
    return Partition(labels, viewpoints.merge(sure, theirs), firmness=firm).by_size()


def _band(viewpoints: Viewpoints, k: int, progress: Progress) -> Ints:
    """The members' partitions below k, at k and above it: (3, members, m)."""
    ks = round(k / BAND), k, min(round(k * BAND), len(viewpoints.fitted))
    return np.stack([viewpoints.cut(k) for k in steps(ks, "Clustering each layer", progress)])
