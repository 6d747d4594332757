"""What is changing: each topic's share by period, and before and since a turning point."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..core.arrays import Floats, Ints, one_hot
from ..core.wording import percent
from .findings import Findings, Segments
from .section import Headline, Section, Timeline, long_table, marked_figures, topic_rows
from .settings import PERIODS
from .statistics import MIN_BASE, Marks, directions, fisher, holds_within_strata, holm, ratio, tally

TITLE = "What is changing"
LENGTHS = {"hour": ("h", 1), "day": ("D", 1), "week": ("D", 7), "month": ("M", 1)}
LENGTHS |= {"quarter": ("M", 3), "year": ("Y", 1), "decade": ("Y", 10), "century": ("Y", 100)}
SHIFTS = {"week": 3, "century": 70}  # time counts from a Thursday in 1970
FEWEST, USUAL, MAX_PERIODS = 6, 24, 120  # bars that make a readable chart
MAX_STRAY = 0.03  # of the documents, which a chart may leave out at its ends
CUTS = (0.5, 0.25, 0.75)  # shares of the documents that lie before each turning point tried


@dataclass(frozen=True, eq=False)
class Change:
    cut: Ints  # (k,) the first period since the turning point
    n_before: Ints  # (k,) the documents of all topics before it
    before: Floats  # (k,)
    since: Floats  # (k,)
    p: Floats  # (k,)
    marked: Marks  # (k,)


def section(findings: Findings) -> Section | None:
    if not (dates := findings.dates):
        return None
    starts, index = split_periods(dates.when, dates.period)
    counts, bases = (
        tally(findings.member, one_hot(index, len(starts))),
        np.bincount(index[index >= 0]),
    )
    change, labels = _turning_points(counts, bases), [period_label(s, dates.period) for s in starts]
    marks, shares = directions(change.marked, change.since, change.before), ratio(counts, bases)
    follows_mix = np.zeros(len(counts), dtype=bool)
    if (by := findings.segments) and by.title != dates.title and by.flags.sum(axis=1).max() == 1:
        for c in np.flatnonzero(marks).tolist():
            tables = _tables_by_segment(findings, by, c, index, change.cut[c])
            follows_mix[c] = not holds_within_strata(tables, marks[c])

    def headline(c: int) -> Headline:
        rose, cut = marks[c] > 0, change.cut[c]
        sentence = (
            f"“{findings.names[c]}” {'rose' if rose else 'fell'} from {percent(change.before[c])} "
            f"of the {findings.texts(change.n_before[c])} before {labels[cut]} to "
            f"{percent(change.since[c])} of the {bases.sum() - change.n_before[c]:,} since."
        )
        peak = (index >= 0) & ((index >= cut) == rose)
        return Headline(TITLE, sentence, c, findings.documents(c, peak))

    difference, span = change.since - change.before, drawn_periods(bases)
    order = findings.ranked(difference)
    is_news = change.marked & ~follows_mix & ~findings.is_residual
    stars = ["*" if follows_mix[c] else "" for c in order]
    since = marked_figures(map(percent, change.since[order]), marks[order])
    is_before = np.arange(len(bases)) < change.cut[:, None]
    chart = Timeline(
        title=f"By {dates.period}, {labels[span][0]} to {labels[span][-1]}",
        caption=f"A bar is a share of one {dates.period}'s {findings.text_noun}s, and is grey "
        f"where those are under {MIN_BASE}. Each {findings.noun} has its own scale. ▲ and ▼ mark a "
        "change beyond chance."
        + (
            f" * A change in the mix of “{by.title}” could explain it." if by and any(stars) else ""
        ),
        columns=labels[span],
        values=shares[order, span],
        is_small=bases[span] < MIN_BASE,
        steps=np.where(is_before, change.before[:, None], change.since[:, None])[order, span],
        figures={
            "Before": [percent(change.before[c]) for c in order],
            "Since": [star + figure for star, figure in zip(stars, since, strict=True)],
            "From": [labels[change.cut[c]] for c in order],
        },
        is_marked=change.marked[order],
        **topic_rows(findings, order),
    )
    changes = {
        "name": findings.names,
        "turning_point": starts[change.cut],
        "share_before": change.before,
        "share_since": change.since,
        "share_change": difference,
        "p_value": change.p,
        "marked": np.array(["", "rising", "falling"])[marks],
        "follows_mix": follows_mix,
    }
    trend = long_table(
        findings,
        **{f"{dates.period}_starting": starts},
        documents=counts,
        period_documents=bases,
        share=shares,
        small_base=bases < MIN_BASE,
    )
    return Section(
        title=TITLE,
        question="What is changing?",
        headlines=[headline(c) for c in findings.ranked(abs(difference)) if is_news[c]],
        charts=[chart],
        method=f"Shares before and after the quartiles of “{dates.title}” are compared by Fisher's "
        "exact test" + (", and within segments by Cochran–Mantel–Haenszel." if by else "."),
        compared="" if marks.any() else "over time",
        sheets={"Changes": pd.DataFrame(changes).iloc[order], "Trend": trend},
    )


def _turning_points(counts: Ints, bases: Ints) -> Change:
    """Cut at the middle, or for a marked topic at the quartile where its change is clearest."""
    total, sizes, so_far = bases.sum(), counts.sum(axis=1, keepdims=True), bases.cumsum()[:-1]
    lasts = np.array(list(dict.fromkeys(abs(so_far - share * total).argmin() for share in CUTS)))
    early, base = counts.cumsum(axis=1)[:, lasts], so_far[lasts]  # (k, cuts), (cuts,)
    tested = (np.minimum(base, total - base) >= MIN_BASE) & (sizes > 0)
    p = np.where(tested, fisher(early, sizes, base, total), np.nan)
    marked = np.asarray(holm(p).any(axis=1))
    pick = np.where(marked, np.nan_to_num(p, nan=2).argmin(axis=1), 0)
    cells = np.arange(len(counts)), pick
    before, since = ratio(early, base)[cells], ratio(sizes - early, total - base)[cells]
    return Change(lasts[pick] + 1, base[pick], before, since, p[cells], marked)


def _tables_by_segment(findings: Findings, by: Segments, topic: int, index: Ints, cut: int) -> Ints:
    """Count documents by topic or not, and by early or late, in each segment: (2, 2, m + 1)."""
    has_topic = findings.member[:, [topic]].toarray()[:, 0]
    strata = np.c_[by.flags, ~by.flags.any(axis=1)] & (index >= 0)[:, None]
    cells = 2 * has_topic + (index >= cut)
    return tally(one_hot(cells, 4), strata).reshape(2, 2, -1)


def split_periods(when: np.ndarray, period: str) -> tuple[np.ndarray, Ints]:
    """Return the starts of the periods that have documents, and each document's period or -1."""
    known, (unit, length), index = ~np.isnat(when), LENGTHS[period], np.full(len(when), -1)
    numbers, index[known] = np.unique(_numbered(when[known], period), return_inverse=True)
    starts = (numbers * length - SHIFTS.get(period, 0)).astype(f"datetime64[{unit}]")
    return starts.astype("datetime64[s]"), index


def drawn_periods(bases: Ints) -> slice:
    """Return the periods of a chart, without a thin tail of stray dates at either end."""
    full = np.flatnonzero(bases >= MIN_BASE)
    span = slice(full[0], full[-1] + 1) if len(full) > 1 else slice(None)
    return span if bases[span].sum() >= (1 - MAX_STRAY) * bases.sum() else slice(None)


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
    """Return the periods that suit these times. A column of years has no months."""
    known = when[~np.isnat(when)]
    finest = _finest_period(known)
    counts = {p: len(np.unique(_numbered(known, p))) for p in PERIODS[PERIODS.index(finest) :]}
    return [period for period, count in counts.items() if 2 <= count <= MAX_PERIODS]


def usual_period(when: np.ndarray, periods: list[str]) -> str:
    """Return the shortest that leaves enough documents in each, ignoring a few stray dates."""
    known = np.sort(when[~np.isnat(when)])
    ends = known[[len(known) // 100, -1 - len(known) // 100]]
    most = np.clip(len(known) // MIN_BASE, FEWEST, USUAL)
    return next((p for p in periods if np.ptp(_numbered(ends, p)) < most), periods[-1])


def date_range(when: np.ndarray) -> str:
    """Return the first and last day, or month or year where the dates are no finer."""
    known = when[~np.isnat(when)]
    finest = _finest_period(known).replace("hour", "day")
    return f"from {period_label(known.min(), finest)} to {period_label(known.max(), finest)}"


def _finest_period(known: np.ndarray) -> str:
    exact = [unit for unit in "YMD" if (known == known.astype(f"datetime64[{unit}]")).all()]
    return {"Y": "year", "M": "month", "D": "day"}[exact[0]] if exact else "hour"
