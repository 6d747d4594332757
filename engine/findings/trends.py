"""Clusters over time."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ..core.arrays import Floats, Ints, one_hot
from .segments import Segments
from .settings import PERIODS
from .statistics import (
    MIN_BASE,
    Marks,
    Z,
    any_in_row,
    directions,
    fisher,
    holm,
    mantel_haenszel,
    ratio,
    tally,
)

LENGTHS = {"hour": ("h", 1), "day": ("D", 1), "week": ("D", 7), "month": ("M", 1)}
LENGTHS |= {"quarter": ("M", 3), "year": ("Y", 1), "decade": ("Y", 10), "century": ("Y", 100)}
SHIFTS = {"week": 3, "century": 70}  # time counts from a Thursday in 1970
FEWEST, USUAL, MAX_PERIODS = 6, 24, 120
MAX_STRAY = 0.03  # of the documents
CUTS = (0.5, 0.25, 0.75)  # shares of the documents that lie before each turning point tried


@dataclass(frozen=True, eq=False)
class Trend:
    """Only periods that have documents are kept."""

    column: str
    period: str
    starts: np.ndarray  # (t,) of datetime64
    index: Ints  # (n,) each document's period, -1 for none
    counts: Ints  # (k, t)
    bases: Ints  # (t,)
    cut: Ints  # (k,) the first period of "after"
    before: Floats  # (k,) the cluster's share of the documents before its cut
    after: Floats  # (k,)
    p: Floats  # (k,)
    marked: Marks  # (k,)
    follows_mix: Marks  # (k,) marked, but within each segment there is no such change

    @property
    def shares(self) -> Floats:
        return ratio(self.counts, self.bases)

    @property
    def change(self) -> Floats:
        return self.after - self.before

    @property
    def directions(self) -> Ints:
        return directions(self.marked, self.after, self.before)

    @property
    def drawn(self) -> slice:
        """The periods of a chart: without a thin tail of stray dates at either end."""
        full = np.flatnonzero(self.bases >= MIN_BASE)
        span = slice(full[0], full[-1] + 1) if len(full) > 1 else slice(0, len(self.bases))
        is_most = self.bases[span].sum() >= (1 - MAX_STRAY) * self.bases.sum()
        return span if is_most else slice(0, len(self.bases))

    @property
    def labels(self) -> list[str]:
        return [period_label(start, self.period) for start in self.starts]


def period_label(start: np.datetime64, period: str) -> str:
    moment = start.astype("datetime64[s]").item()
    day = f"{moment.day} {moment:%b %Y}"
    return {
        "hour": f"{day}, {moment:%H}:00",
        "day": day,
        "week": day,
        "month": f"{moment:%b %Y}",
        "quarter": f"Q{(moment.month + 2) // 3} {moment.year}",
        "year": str(moment.year),
    }.get(period, f"{moment.year}s")


def _numbered(when: np.ndarray, period: str) -> Ints:
    unit, length = LENGTHS[period]
    return (when.astype(f"datetime64[{unit}]").astype(np.int64) + SHIFTS.get(period, 0)) // length


def periods_for(when: np.ndarray) -> list[str]:
    """Those that suit these times. A column of years has no months."""
    known = when[~np.isnat(when)]
    exact = [unit for unit in "YMD" if (known == known.astype(f"datetime64[{unit}]")).all()]
    finest = {"Y": "year", "M": "month", "D": "day"}[exact[0]] if exact else "hour"
    counts = {p: len(np.unique(_numbered(known, p))) for p in PERIODS[PERIODS.index(finest) :]}
    return [period for period, count in counts.items() if 2 <= count <= MAX_PERIODS]


def usual_period(when: np.ndarray, periods: list[str]) -> str:
    """The shortest that leaves enough documents in each. A few stray dates do not count."""
    known = np.sort(when[~np.isnat(when)])
    ends = known[[len(known) // 100, -1 - len(known) // 100]]
    most = np.clip(len(known) // MIN_BASE, FEWEST, USUAL)
    return next((p for p in periods if np.ptp(_numbered(ends, p)) < most), periods[-1])


def trend(member: Any, column: str, when: np.ndarray, period: str, by: Segments | None) -> Trend:
    """Each cluster's share before and after the middle, or a clearer turning point if marked."""
    known, (unit, length) = ~np.isnat(when), LENGTHS[period]
    index = np.full(len(when), -1)
    numbers, index[known] = np.unique(_numbered(when[known], period), return_inverse=True)
    starts = (numbers * length - SHIFTS.get(period, 0)).astype(f"datetime64[{unit}]")
    counts, bases = tally(member, one_hot(index, len(starts))), np.bincount(index[known])

    total, sizes, so_far = bases.sum(), counts.sum(axis=1, keepdims=True), bases.cumsum()[:-1]
    lasts = list(dict.fromkeys(int(abs(so_far - share * total).argmin()) for share in CUTS))
    early, base = counts.cumsum(axis=1)[:, lasts], so_far[lasts]  # (k, cuts), (cuts,)
    tested = (np.minimum(base, total - base) >= MIN_BASE) & (sizes > 0)
    tests = np.where(tested, fisher(early, sizes, base, total), np.nan)
    marked = any_in_row(holm(tests))
    pick = np.where(marked, np.nan_to_num(tests, nan=2).argmin(axis=1), 0)
    own = np.arange(len(counts)), pick
    before, after = ratio(early, base)[own], ratio(sizes - early, total - base)[own]
    cut = np.array(lasts)[pick] + 1

    follows_mix = np.zeros(len(counts), dtype=bool)
    if by and by.flags.sum(axis=1).max() == 1:
        for first in np.unique(cut[marked]):
            z = _within_segments(member, by, known, index >= first) * np.sign(after - before)
            follows_mix |= marked & (cut == first) & ~(z > Z)
    starts = starts.astype("datetime64[s]")
    found = cut, before, after, tests[own], marked, follows_mix
    return Trend(column, period, starts, index, counts, bases, *found)


def _within_segments(member: Any, by: Segments, known: Marks, late: Marks) -> Floats:
    flags = by.flags.toarray()
    strata = np.c_[flags, ~flags.any(axis=1)] & known[:, None]
    after = strata & late[:, None]
    counts = tally(member, after), tally(member, strata)
    return mantel_haenszel(*counts, after.sum(axis=0), strata.sum(axis=0))
