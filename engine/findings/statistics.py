"""Intervals and tests, each for many topics at once."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np

from ..core.arrays import Floats, Ints

Marks = np.ndarray  # of bool

ERROR_RATE = 0.05
"""The probability of any mark at all, where topics have nothing to do with the other columns."""
FAMILIES = 5  # the sections that test, which share that probability equally
MIN_BASE = 30  # a percentage of fewer documents is greyed and never marked, as in survey reports
MIN_SCORES = 10  # below this, a t-test of skewed ratings is unreliable


@dataclass(frozen=True, eq=False)
class Effects:
    """Each group's scores beside the others'. NaN where there are too few."""

    count: Ints  # (k,)
    mean: Floats  # (k,)
    impact: Floats  # (k,) the mean of the documents outside the group, less the overall mean
    p: Floats  # (k,)
    marked: Marks  # (k,)
    overall: float

    @property
    def rest(self) -> Floats:
        return self.overall + self.impact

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
    """Divide, giving NaN where the whole is 0."""
    with np.errstate(all="ignore"):
        return np.where(np.asarray(whole) > 0, np.true_divide(part, whole), np.nan)


def directions(marked: Marks, value: Any, reference: Any) -> Ints:
    """Return 1 where a value is marked as the higher, -1 as the lower, or else 0."""
    return marked * np.where(value > reference, 1, -1)


def tally(member: Any, flags: Any) -> Ints:
    """Count each topic's documents with each flag: (n, k) and (n, m) give (k, m)."""
    counts = member.T.astype(np.int64) @ flags.astype(np.int64)
    return counts if isinstance(counts, np.ndarray) else counts.toarray()


def wilson(count: Any, base: int) -> tuple[Floats, Floats]:
    """Return the ends of Wilson's 95% interval for each share."""
    from statsmodels.stats.proportion import proportion_confint

    return proportion_confint(count, base or np.nan, method="wilson")


def fisher(both: Any, first: Any, second: Any, total: Any) -> Floats:
    """Return Fisher's two-sided p for two traits, from how many have both, and how many each."""
    return np.vectorize(_fisher, otypes=[float])(both, first, second, total)


@lru_cache(maxsize=20_000)  # a change of one column leaves the other sections' tables as they were
def _fisher(both: int, first: int, second: int, total: int) -> float:
    from scipy.stats import fisher_exact

    table = [[both, first - both], [second - both, total - first - second + both]]
    return fisher_exact(table).pvalue


def holm(p: Floats) -> Marks:
    """Mark the tests of one family that survive Holm's correction. NaN is no test."""
    marked, tested = np.zeros(p.shape, dtype=bool), np.isfinite(p)
    # Not statsmodels' `multipletests`, which collects the whole process's garbage at each call.
    order = np.argsort(p[tested], kind="stable")
    passes = p[tested][order] <= ERROR_RATE / FAMILIES / np.arange(len(order), 0, -1)
    marked[tested] = np.logical_and.accumulate(passes)[np.argsort(order)]
    return marked


def effects(member: Any, values: Floats) -> Effects:
    """Compare each group's scores with the rest. `values` has one for each document, or NaN.

    The p-value is the larger of Student's and Welch's. On skewed ratings each is too eager in
    one direction, and the other is cautious there.
    """
    from scipy.stats import ttest_ind_from_stats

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
    enough = np.minimum(count, n - count) >= MIN_SCORES
    p = np.where(enough, np.maximum(*tests), np.nan)
    mean, impact = overall + inside[0], outside[0]
    return Effects(count.astype(int), mean, impact, p, holm(p), overall)


def holds_within_strata(tables: Ints, sign: float) -> bool:
    """Tell whether an association has this sign by Cochran–Mantel–Haenszel: (2, 2, strata)."""
    from statsmodels.stats.contingency_tables import StratifiedTable

    with np.errstate(all="ignore"):
        table = StratifiedTable(tables[:, :, tables.sum(axis=(0, 1)) > 1].astype(float))
        return table.test_null_odds().pvalue < ERROR_RATE and sign * table.logodds_pooled > 0
