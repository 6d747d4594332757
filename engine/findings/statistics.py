"""Intervals and tests, each for many clusters at once."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ..core.arrays import Floats, Ints

Marks = np.ndarray  # of bool

ERROR_RATE = 0.05
"""The chance of any mark at all, where clusters have nothing to do with the other columns."""
FAMILIES = 4  # score, tone, segment and date share that chance equally
MIN_BASE = 30  # a percentage of fewer documents is greyed, and never marked
MIN_SCORES = 10
Z = 1.959963984540054


@dataclass(frozen=True, eq=False)
class Effects:
    """Each cluster's scores beside the others'. NaN where there are too few."""

    count: Ints  # (k,)
    mean: Floats  # (k,)
    margin: Floats  # (k,) half the width of Student's 95% interval
    impact: Floats  # (k,) the overall mean without the cluster's documents, less that with them
    p: Floats  # (k,)
    marked: Marks  # (k,)
    overall: float
    total: int
    """Documents with a score."""

    @property
    def directions(self) -> Ints:
        return directions(self.marked, self.mean, self.overall)


@dataclass(frozen=True, eq=False)
class Shares:
    """Each topic's fraction of the base, with its 95% interval."""

    share: Floats  # (k,)
    low: Floats  # (k,)
    high: Floats  # (k,)
    is_guess: bool = False
    """Whether they come from a codebook that no review has checked, so that none is a fact."""
    method: str = "Shares have Wilson 95% intervals."
    """A sentence for the report's method."""


def ratio(part: Any, whole: Any) -> Floats:
    """NaN where the whole is 0."""
    with np.errstate(all="ignore"):
        return np.where(np.asarray(whole) > 0, np.true_divide(part, whole), np.nan)


def directions(marked: Marks, one: Any, other: Any) -> Ints:
    """1 where `one` is marked as the higher, -1 as the lower, or else 0."""
    return marked * np.where(one > other, 1, -1)


def tally(member: Any, flags: Any) -> Ints:
    """Documents in each cluster with each flag: (n, k) and (n, m), dense or sparse, to (k, m)."""
    counts = member.T.astype(np.int64) @ flags.astype(np.int64)
    return counts if isinstance(counts, np.ndarray) else counts.toarray()


def wilson(count: Any, base: Any) -> tuple[Floats, Floats]:
    """The ends of Wilson's 95% interval for a share."""
    centre = ratio(count + Z**2 / 2, base + Z**2)
    half = Z * np.sqrt(ratio(count * (base - count), base) + Z**2 / 4) / (base + Z**2)
    return np.clip(centre - half, 0, 1), np.clip(centre + half, 0, 1)


def fisher(both: Any, one: Any, other: Any, total: Any) -> Floats:
    """Fisher's exact test of two traits, from how many have both, each, and how many there are.

    Two-sided, as twice the smaller tail. Only the tail on the observed side can be the smaller.
    """
    from scipy.stats import hypergeom

    both, one, other, total = np.broadcast_arrays(both, one, other, total)
    above = both * total > one * other
    # Having more of a trait than expected is having less of its opposite.
    count, drawn = np.where(above, one - both, both), np.where(above, total - other, other)
    return np.minimum(1, 2 * hypergeom.cdf(count, total, one, drawn))


def holm(p: Floats) -> Marks:
    """The tests of one family that survive Holm's correction. NaN is no test."""
    flat = p.ravel()
    order = np.argsort(flat, kind="stable")[: np.isfinite(flat).sum()]
    passes = flat[order] <= ERROR_RATE / FAMILIES / np.arange(len(order), 0, -1)
    marked = np.zeros(len(flat), dtype=bool)
    marked[order] = np.logical_and.accumulate(passes)
    return marked.reshape(p.shape)


def effects(member: Any, values: Floats) -> Effects:
    """`values` has a score for each document, or NaN.

    The p-value is the larger of Student's and Welch's. On skewed ratings each is too eager in
    one direction, and the other is cautious there.
    """
    from scipy.stats import t, ttest_ind_from_stats

    known = ~np.isnan(values)
    n, overall = int(known.sum()), float(values[known].mean())
    x = np.where(known, values - overall, 0)  # centred, so that the sums of squares stay exact
    count, total, squares = (member.T.astype(float) @ np.c_[known, x, x**2]).T

    def summary(count: Floats, total: Floats, squares: Floats) -> tuple[Floats, Floats, Floats]:
        mean = ratio(total, count)
        return mean, np.sqrt(np.maximum(0, ratio(squares - total * mean, count - 1))), count

    inside, outside = summary(count, total, squares), summary(n - count, -total, x @ x - squares)
    with np.errstate(all="ignore"):
        tests = [ttest_ind_from_stats(*inside, *outside, equal_var=e).pvalue for e in (True, False)]
        margin = t.ppf(0.975, count - 1) * inside[1] / np.sqrt(count)
    enough = np.minimum(count, n - count) >= MIN_SCORES
    p = np.where(enough, np.maximum(*tests), np.nan)
    mean, impact = overall + inside[0], outside[0]
    return Effects(count.astype(int), mean, margin, impact, p, holm(p), overall, n)


def mantel_haenszel(both: Ints, one: Ints, other: Ints, total: Ints) -> Floats:
    """The z of two traits' association within strata, which are the last axis. See `fisher`."""
    both, one, other, total = (np.asarray(x, dtype=float) for x in (both, one, other, total))
    excess = both - ratio(one * other, total)
    variance = ratio(one * other * (total - one) * (total - other), total**2 * (total - 1))
    return ratio(np.nansum(excess, axis=-1), np.sqrt(np.nansum(variance, axis=-1)))


def any_in_row(marks: Marks) -> Marks:
    return np.asarray(marks.any(axis=1))
