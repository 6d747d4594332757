"""A finding as the page, the workbook and the report all take it: sentences, charts and tables."""

from dataclasses import dataclass, field
from typing import Any, ClassVar

import numpy as np
import pandas as pd

from ..core.arrays import Floats, Ints
from ..core.wording import percent
from .findings import Findings
from .quotes import Quote
from .statistics import Marks

ARROWS = ("", " ▲", " ▼")  # by direction: 0, 1 and -1
DIRECTIONS = np.array(["", "higher", "lower"])
MAX_ROWS = 30  # of a chart, so that it fits a page. The workbook has every topic


@dataclass(frozen=True, eq=False)
class Headline:
    label: str
    sentence: str
    topic: int | None
    documents: Ints
    """Those that show it, from which its quote comes."""
    lean: int = 0
    """1 if its quote must read as praise, and -1 as a complaint."""
    is_tested: bool = True
    """False for a plain count."""
    quote: Quote | None = None


@dataclass(frozen=True, eq=False, kw_only=True)
class Chart:
    """A row for each topic or segment."""

    kind: ClassVar[str]
    title: str
    caption: str
    row_title: str
    labels: list[str]  # (r,)
    colours: list[str]  # (r,)
    values: Floats  # (r, m)
    columns: list[str] = field(default_factory=list)  # (m,) where there are several
    figures: dict[str, list[str]] = field(default_factory=dict)
    """The table beside the chart, by column."""
    is_marked: Marks | None = None  # (r,) rows that are kept where not all fit
    topics: list[int] | None = None  # (r,)

    def rows(self, most: int = MAX_ROWS) -> list[int]:
        """Return the marked rows and the first others, in their order."""
        marked = np.zeros(len(self.labels), bool) if self.is_marked is None else self.is_marked
        return sorted(np.argsort(~marked, kind="stable")[:most].tolist())


@dataclass(frozen=True, eq=False, kw_only=True)
class Bars(Chart):
    """Bars that start at `origin`. Several series are stacked, each in its colour of `legend`."""

    kind = "bars"
    is_share: bool = True
    origin: float = 0
    legend: dict[str, str] = field(default_factory=dict)
    cited: tuple[float, ...] = ()
    """Figures of the headlines that no bar shows."""

    def edges(self, rows: list[int]) -> Floats:
        """Return where the bars of these rows start and end: (rows, series + 1)."""
        lengths = np.nan_to_num(self.values[rows] - self.origin)
        return self.origin + np.pad(lengths, ((0, 0), (1, 0))).cumsum(axis=1)

    def axis(self, rows: list[int]) -> tuple[float, float]:
        """Return the range that covers these rows and the cited figures, and no more."""
        covered = np.r_[self.edges(rows).ravel(), self.origin, self.cited]
        return float(covered.min()), float(covered.max() + (np.ptp(covered) == 0))


@dataclass(frozen=True, eq=False, kw_only=True)
class Grid(Chart):
    """Shares in shaded cells."""

    kind = "grid"
    is_small: Marks  # (r, m) cells whose base is too small to trust
    directions: Ints  # (r, m) 1 or -1 where a cell is marked
    sheet: str = ""
    """The name under which the workbook has it, if it does."""

    def top(self, rows: list[int]) -> float:
        """Return the highest share of these rows, but for those of a small base."""
        values = np.nan_to_num(self.values[rows])
        return float(values[~self.is_small[rows]].max(initial=0) or values.max(initial=0) or 1)

    def text(self, row: int, column: int) -> str:
        return percent(self.values[row, column]) + ARROWS[self.directions[row, column]]


@dataclass(frozen=True, eq=False, kw_only=True)
class Timeline(Chart):
    """A small chart of shares by period for each row, with a step at its turning point."""

    kind = "timeline"
    is_small: Marks  # (m,)
    steps: Floats  # (r, m) the share before the turning point, and then that since

    def top(self, row: int) -> float:
        """Return the end of a row's axis, which a period with a small base does not stretch."""
        trusted = self.values[row, ~self.is_small | self.is_small.all()]
        return float(max(trusted.max(), self.steps[row].max()) or 1)


@dataclass(frozen=True, eq=False, kw_only=True)
class Section:
    title: str
    question: str
    headlines: list[Headline]
    """The strongest first."""
    charts: list[Chart]
    method: str
    """How it was computed, for the end of the report."""
    compared: str = ""
    """What it tested, to follow "Nothing stands out" if it has no headline."""
    columns: dict[str, Any] = field(default_factory=dict)
    """A value for each topic, which the sheet Findings takes."""
    sheets: dict[str, pd.DataFrame] = field(default_factory=dict)
    subsets: dict[str, Any] = field(default_factory=dict)
    """Documents that a person may want to read: flags of shape (n,), or sparse (n, k)."""


def topic_rows(findings: Findings, topics: list[int]) -> dict[str, Any]:
    """Return the arguments of a chart with a row for each of these topics."""
    return {
        "row_title": findings.noun.capitalize(),
        "labels": [findings.names[c] for c in topics],
        "colours": [findings.colours[c] for c in topics],
        "topics": topics,
    }


def long_table(findings: Findings, **columns: Any) -> pd.DataFrame:
    """Return a row for each topic and column of some (k, m) or (m,) arrays, for a pivot table."""
    names = np.array(findings.names, dtype=object)[:, None]
    arrays = np.broadcast_arrays(names, *columns.values())
    cells = (array[findings.order].ravel() for array in arrays)
    return pd.DataFrame(dict(zip(["name", *columns], cells, strict=True)))


def marked_figures(figures: Any, directions: Ints) -> list[str]:
    """Put arrows before figures, since their column is aligned on the right."""
    return [f"{ARROWS[d]} {figure}".strip() for figure, d in zip(figures, directions, strict=True)]


def counts(values: Ints) -> list[str]:
    return [f"{value:,}" for value in values]
