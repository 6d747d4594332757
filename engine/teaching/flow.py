"""How documents move between groups from each layer to the next, and then into the consensus."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..core.arrays import Floats, Ints
from ..core.clustering import Tree
from .curves import LayerTrials

MAX_BANDS = 600  # in all; the thinnest are left out
GAPS = 0.16  # the room between a column's groups, as a share of the documents


class Band(NamedTuple):
    """The documents that are in group `source` of one column and group `target` of the next."""

    step: int
    source: int
    target: int
    size: int
    cluster: int
    """The consensus cluster that most of them end in."""
    left: float
    right: float
    """Where its upper edge starts and ends, in documents from the top."""

    @property
    def key(self) -> tuple[int, int, int]:
        return self.step, self.source, self.target


@dataclass(frozen=True, eq=False)
class Flow:
    """A column for each layer, and a last one for the consensus. Groups count from the top."""

    groups: Ints  # (columns, n)
    sizes: list[Ints]
    tops: list[Floats]
    clusters: list[Ints]
    """For each group of each column, the consensus cluster that most of it ends in."""
    bands: list[Band]

    def members(self, step: int, source: int, target: int) -> Ints:
        return np.flatnonzero((self.groups[step] == source) & (self.groups[step + 1] == target))

    def is_move(self, band: Band) -> bool:
        """Return whether it joins two groups that stand for different clusters."""
        return self.clusters[band.step][band.source] != self.clusters[band.step + 1][band.target]

    @property
    def n_stable(self) -> int:
        """Count the documents whose group stands for the same cluster in every column."""
        ends = np.stack([c[g] for c, g in zip(self.clusters, self.groups, strict=True)])
        return int((ends == ends[-1]).all(axis=0).sum())

    @property
    def share_drawn(self) -> float:
        return sum(band.size for band in self.bands) / self.groups[1:].size


def trial_flow(trials: LayerTrials, form: str, tree: Tree) -> Flow:
    """Follow the layers of one form into the level of the tree that the members voted on."""
    levels = tree.levels[: tree.default + 1]
    *ancestors, consensus = (level.labels[trials.documents] for level in levels)
    partitions = np.stack([member.labels for member in trials.members(form)])
    return layer_flow(partitions, consensus, ancestors)


def layer_flow(partitions: Ints, consensus: Ints, ancestors: Sequence[Ints] = ()) -> Flow:
    """Follow partitions (b, n) into the consensus (n,). Its `ancestors` keep siblings close."""
    place = np.unique(np.stack([*ancestors, consensus]), axis=1, return_inverse=True)[1]
    groups = np.stack([_top_down(labels, place) for labels in (*partitions, consensus)])
    sizes: list[Ints] = [np.bincount(column) for column in groups]
    tops = [_tops(column) for column in sizes]
    bands = []
    for step in range(len(partitions)):
        width = len(sizes[step + 1])
        pairs, band_of, counts = np.unique(
            groups[step] * width + groups[step + 1], return_inverse=True, return_counts=True
        )
        sources, targets = np.divmod(pairs, width)
        left = _stacked(sources, targets, counts, tops[step])
        right = _stacked(targets, sources, counts, tops[step + 1])
        parts = sources, targets, counts, _commonest(band_of, consensus), left, right
        for i in np.argsort(-counts, kind="stable")[: MAX_BANDS // len(partitions)]:
            bands.append(Band(step, *(part[i].item() for part in parts)))
    return Flow(groups, sizes, tops, [_commonest(column, consensus) for column in groups], bands)


def _top_down(labels: Ints, consensus: Ints) -> Ints:
    """Number the groups by the cluster that most of each ends in, so that few bands cross."""
    groups = np.unique(labels, return_inverse=True)[1]
    middle = np.bincount(groups, consensus) / np.bincount(groups)
    return np.lexsort((middle, _commonest(groups, consensus))).argsort()[groups]


def _commonest(groups: Ints, values: Ints) -> Ints:
    """Return the value that each group holds most often."""
    from scipy.sparse import csr_array

    return csr_array((np.ones(len(groups)), (groups, values))).argmax(axis=1)


def _tops(sizes: Ints) -> Floats:
    room = GAPS * sizes.sum()
    gaps = np.linspace(0, room, len(sizes)) if len(sizes) > 1 else room / 2
    return np.cumsum(sizes) - sizes + gaps


def _stacked(here: Ints, there: Ints, counts: Ints, tops: Floats) -> Floats:
    """Return where each band meets its group `here`, in the order of the bands' far ends."""
    order, before = np.lexsort((there, here)), np.empty(len(counts))
    before[order] = np.cumsum(counts[order]) - counts[order]
    sizes = np.bincount(here, counts)
    return tops[here] + before - (np.cumsum(sizes) - sizes)[here]
