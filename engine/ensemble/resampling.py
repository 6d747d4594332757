"""Each member sees a resample of the rows, with a graph of neighbours of its own."""

import numpy as np

from ..core.arrays import Floats, Ints, unit
from .graph import averaging, links, neighbour_count, smooth

SHARE = 0.75


def resample(keys: Ints, seed: int) -> Ints:
    """A random share of the rows, and two at least.

    A row's lot is a hash of its key (SplitMix64), so other rows come and go without changing it.
    """
    lots = keys.astype(np.uint64) + np.uint64(seed)
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
        lots = (lots ^ (lots >> np.uint64(shift))) * np.uint64(factor)
    return np.sort(np.argsort(lots, kind="stable")[: max(2, round(SHARE * len(keys)))])


def smooth_within(rows: Ints, near: Ints, x: Floats) -> Floats:
    """Smooth these rows as if there were no others. Each other row then becomes the mean of its
    neighbours among them. `near` lists spare neighbours too, for those that were not drawn."""
    place = np.full(len(x), -1, np.int32)
    place[rows] = np.arange(len(rows))
    drawn = place[near]
    first = np.argsort(drawn < 0, axis=1, kind="stable")[:, : neighbour_count(len(rows))]
    drawn = np.take_along_axis(drawn, first, axis=1)
    drawn = np.where(drawn < 0, np.maximum(drawn[:, :1], 0), drawn)  # too few: the nearest again
    inside = smooth(averaging(drawn[rows]), x[rows])
    smoothed = unit(links(drawn, len(rows)) @ inside)
    smoothed[rows] = inside
    return smoothed
