"""The cluster that takes whatever fits no other. A name from its words would mislead."""

import numpy as np

from ..core.arrays import Floats, Ints, one_hot

NAME = "Miscellaneous"
ITS_NAMES = frozenset({NAME.casefold(), "misc", "other", "others"})
MIN_CLUSTERS, MIN_SIZE = 4, 10
MAX_LIKENESS = 0.1  # in the centred space, where two random texts have 0
MAX_SHARE = 1 / 3  # of the likeness in the median cluster


def find_miscellany(vectors: Floats, labels: Ints) -> int | None:
    """The cluster, if any, whose unit rows are hardly more alike than random ones."""
    sizes = np.bincount(labels)
    if len(judged := np.flatnonzero(sizes >= MIN_SIZE)) < MIN_CLUSTERS:
        return None
    sums, n = (one_hot(labels, len(sizes)).T @ vectors)[judged], sizes[judged]
    likeness = ((sums**2).sum(axis=1) - n) / (n * (n - 1))  # the mean cosine of its pairs
    is_mixed = likeness.min() < min(MAX_LIKENESS, MAX_SHARE * np.median(likeness))
    return int(judged[likeness.argmin()]) if is_mixed else None


def is_miscellany(name: str) -> bool:
    """By our name for it, or a person's. A codebook's parent may have "(all)" after that."""
    return name.casefold().removesuffix(" (all)") in ITS_NAMES
