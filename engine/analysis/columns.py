"""Clusters against the user's other columns. Documents set aside count nowhere."""

from collections import Counter
from dataclasses import dataclass
from typing import Literal

import numpy as np

from ..core.arrays import Floats, Ints
from ..core.clustering import Clustering
from ..core.wording import counted
from ..corpus.corpus import Corpus
from ..corpus.values import dates, numbers

Kind = Literal["category", "number", "date"]
MAX_VALUES = 12
MAX_PERIODS = 30
DOCUMENTS_PER_PERIOD = 15  # with fewer, a line shows noise
PERIODS = {"hour": ("h", 1), "day": ("D", 1), "week": ("D", 7), "month": ("M", 1)}
PERIODS |= {"quarter": ("M", 3), "year": ("Y", 1), "decade": ("Y", 10), "century": ("Y", 100)}
SHIFTS = {"week": 3, "century": 70}  # time counts from a Thursday in 1970


@dataclass(frozen=True, eq=False)
class Shares:
    values: tuple[str, ...]
    counts: Ints  # (k, values)
    ordered: bool
    """Whether the values are numbers, from the lowest up."""
    has_rest: bool
    """Whether the last value stands for the blank cells and the rarer values."""


@dataclass(frozen=True, eq=False)
class Means:
    """NaN where a cluster has too few numbers."""

    mean: Floats  # (k,)
    margin: Floats  # (k,) half the width of a 95% interval
    count: Ints  # (k,)
    overall: float


@dataclass(frozen=True, eq=False)
class Trend:
    period: str
    starts: np.ndarray  # (periods,) of datetime64
    counts: Ints  # (k, periods)


def kinds(corpus: Corpus, column: str) -> tuple[Kind, ...]:
    """The ways that a column can be read, the most telling first."""
    cells = corpus.column(column)
    kind: Kind = "number"
    if numbers(cells) is None:
        kind = "category" if dates(cells) is None else "date"
    few = len(set(cells) - {""}) <= MAX_VALUES
    return (kind, "category") if few and kind != "category" else (kind,)


def telling_columns(corpus: Corpus) -> dict[str, Kind]:
    """The columns worth a chart unasked: not the text, an identifier or a constant."""
    found: dict[str, Kind] = {}
    for column in corpus.table.columns:
        if column not in corpus.text_columns:
            cells, kind = corpus.column(column), kinds(corpus, column)[0]
            count = len(set(cells))
            is_id = count == len(cells) and all(cell.isdecimal() for cell in cells)
            if count > 1 and not is_id and (kind != "category" or count <= len(cells) / 2):
                found[column] = kind
    return found


def category_codes(corpus: Corpus, column: str) -> tuple[Ints, tuple[str, ...], bool]:
    """Each document's value as a number, the values, and whether they have an order.

    Blank cells and the rarer values are numbered -1, and the last value stands for them.
    """
    cells = corpus.categories(column)
    counts = Counter(filter(None, cells))
    values = [value for value, _ in counts.most_common(MAX_VALUES)]
    rare = len(counts) - len(values)
    as_numbers = None if rare else numbers(values)
    if as_numbers is not None:
        values = [values[i] for i in np.argsort(as_numbers, kind="stable")]
    code = {value: i for i, value in enumerate(values)}
    codes = np.array([code.get(cell, -1) for cell in cells])
    if rare:
        others = counted(rare, "other value")
        values.append(f"({others} or blank)" if "" in cells else f"({others})")
    elif "" in cells:
        values.append("(blank)")
    return codes, tuple(values), as_numbers is not None


def _cross(clustering: Clustering, codes: Ints, size: int, known: np.ndarray) -> Ints:
    kept = known & (clustering.labels >= 0)
    cells = clustering.labels[kept].astype(np.int64) * size + codes[kept]
    return np.bincount(cells, minlength=clustering.k * size).reshape(clustering.k, size)


def shares(corpus: Corpus, clustering: Clustering, column: str) -> Shares:
    codes, values, ordered = category_codes(corpus, column)
    everyone = np.ones(len(codes), dtype=bool)
    counts = _cross(clustering, codes % len(values), len(values), everyone)
    return Shares(values, counts, ordered, bool((codes < 0).any()))


def means(corpus: Corpus, clustering: Clustering, column: str) -> Means:
    """The interval is Student's."""
    from scipy.special import stdtrit

    values = numbers(corpus.column(column))
    assert values is not None, "see `kinds`"
    kept = ~np.isnan(values) & (clustering.labels >= 0)
    x, labels = values[kept], clustering.labels[kept]
    count = np.bincount(labels, minlength=clustering.k)
    with np.errstate(all="ignore"):
        mean = np.bincount(labels, x, clustering.k) / count
        variance = np.bincount(labels, (x - mean[labels]) ** 2, clustering.k) / (count - 1)
        margin = stdtrit(count - 1, 0.975) * np.sqrt(variance / count)
        return Means(mean, margin, count, float(x.sum() / len(x)))


def trend(corpus: Corpus, clustering: Clustering, column: str) -> Trend:
    """Documents in each period, of the shortest kind that leaves enough in each."""
    when = dates(corpus.column(column))
    assert when is not None, "see `kinds`"
    known = ~np.isnat(when)
    when = np.where(known, when, when[known][0])
    most = np.clip(known.sum() // DOCUMENTS_PER_PERIOD, 6, MAX_PERIODS)
    for period, (unit, length) in PERIODS.items():
        shift = SHIFTS.get(period, 0)
        index = (when.astype(f"datetime64[{unit}]").astype(np.int64) + shift) // length
        if np.ptp(index) < most:
            break
    starts = (np.arange(index.min(), index.max() + 1) * length - shift).astype(
        f"datetime64[{unit}]"
    )
    counts = _cross(clustering, index - index.min(), len(starts), known)
    return Trend(period, starts.astype("datetime64[s]"), counts)
