"""What each column of a table could be used for, and the guess of which to use."""

import re
from collections import Counter
from dataclasses import dataclass
from functools import cache

import numpy as np

from ..corpus.corpus import Corpus
from ..corpus.table import Table
from .scores import Scale, read_scale
from .segments import separator, split
from .statistics import MIN_BASE
from .values import are_years, assumption, dates

SCORE_NAME = re.compile(
    r"(?<![a-z])(rating|stars?|score|nps|csat|satisf|recommend|overall|grade|note\b|bewertung|"
    r"sterne|valoraci|puntuaci|voto|nota\b)"
)
SEGMENT_NAME = re.compile(
    r"(?<![a-z])(segment|region|service|product|country|department|team|channel|categor|group|"
    r"brand|store|branch|site|source|journal|gender|age\b|plan|tier|course|party|queue)"
)
DATE_NAME = re.compile(r"date|time|created|submitted|published|year")
BIRTH_NAME = re.compile(r"birth|born|\bdob\b")
NUMERIC_DATE = re.compile(r"\s*\d\d?[-/.]\d\d?[-/.]\d")
WHOLE_DATE = re.compile(NUMERIC_DATE.pattern + r"\d{3}\b")  # with its century, unlike a version
MIN_DATED = 0.9
SHORT_DATE = re.compile(r"\s*(\d[-/.]\d\d?|\d\d[-/.]\d)[-/.]\d")
TWO_ORDERS = (
    "Some dates have the day first and some the month. Each is read like others of its style, "
    "so a few may be wrong."
)
MAX_VALUE_LENGTH = 60  # on average; longer values are prose
ENOUGH_SEGMENTS = 8
MIN_COVERED = 0.5  # the share of filled rows that a guessed segment's common values must hold


@dataclass(frozen=True, eq=False)
class Column:
    """Read over the whole table, so that a filter does not shorten a scale."""

    scale: Scale | None
    when: np.ndarray | None  # (rows,) of datetime64
    separator: str | None
    common_values: int
    """How many values are common enough to compare. 0 for prose, identifiers and constants."""
    remark: str | None
    """What reading its numbers or dates assumed."""


@dataclass(frozen=True, eq=False)
class Columns:
    by_name: dict[str, Column]

    @property
    def options(self) -> dict[str, list[str]]:
        """The columns that each setting can name."""
        scored = [name for name, column in self.by_name.items() if column.scale]
        dated = [name for name, column in self.by_name.items() if column.when is not None]
        return {"score": scored, "by": list(self.by_name), "date": dated, "rank_by": scored}


def read_columns(table: Table, texts: tuple[str, ...]) -> Columns:
    """All but the text columns."""
    return Columns({n: _read(n, table.column(n)) for n in table.columns if n not in texts})


def _read(name: str, cells: list[str]) -> Column:
    scale = None if are_years(cells) else read_scale(cells)
    when = None if scale else dates(cells)
    if not scale and (both := _in_two_orders(cells, when)) is not None:
        return Column(None, both, None, 0, TWO_ORDERS)
    if scale and scale.codes:
        codes = ", ".join(f"{code:g}" for code in scale.codes)
        return Column(scale, None, None, 0, f"Among ratings, {codes} is read as “no answer”.")
    if scale or when is not None:
        return Column(scale, when, None, 0, assumption(cells))
    filled = Counter(filter(None, cells))
    mark, counts = separator(name, cells), Counter[str]()
    for cell, count in filled.items():
        counts.update(dict.fromkeys(split(cell, mark), count))
    common = {v: n for v, n in counts.items() if n >= min(MIN_BASE, max(2, len(cells) / 10))}
    is_short = sum(map(len, common)) <= MAX_VALUE_LENGTH * len(common)
    suits = is_short and len(common) > 1 and sum(common.values()) >= MIN_COVERED * filled.total()
    return Column(None, None, mark, len(common) if suits else 0, None)


def _in_two_orders(cells: list[str], when: np.ndarray | None) -> np.ndarray | None:
    """Two systems may have written one column, such as 31/05/2022 beside 5/31/2022.

    Dates with a single digit are then read apart from the others, each kind in its own order.
    None if that reads no more cells than `when` has.
    """
    if when is None:
        filled = list(filter(None, cells))
        if sum(bool(WHOLE_DATE.match(cell)) for cell in filled) <= MIN_DATED * len(filled):
            return None
        when = np.full(len(cells), np.datetime64("NaT"), "datetime64[s]")
    if not np.isnat(when).any():
        return None
    moments, is_short = when.copy(), np.array([bool(SHORT_DATE.match(cell)) for cell in cells])
    for kind in (np.flatnonzero(is_short), np.flatnonzero(~is_short)):
        if (own := dates([cells[i] for i in kind])) is not None:
            moments[kind] = own
    read = cache(lambda cell: dates([cell]))
    for i in np.flatnonzero(np.isnat(moments)):
        if NUMERIC_DATE.match(cells[i]) and (alone := read(cells[i])) is not None:
            moments[i] = alone[0]
    return moments if np.isnat(moments).sum() < np.isnat(when).sum() else None


def _words(corpus: Corpus, name: str) -> str:
    return re.sub(r"(?<=[a-z])(?=[A-Z])|_", " ", corpus.table.title(name)).lower()


def guess_score(corpus: Corpus, columns: Columns) -> str:
    """Likert words, or numbers that are named as a score. A volume number is neither."""
    ranks = {}
    for name, column in columns.by_name.items():
        if (scale := column.scale) and np.nanmin(scale.values) < np.nanmax(scale.values):
            named = bool(SCORE_NAME.search(_words(corpus, name)))
            if named or scale.words:
                ranks[name] = scale.is_rating, named
    return max(ranks, key=ranks.__getitem__, default="")


def guess_segment(corpus: Corpus, columns: Columns) -> str:
    ranks = {
        name: (
            bool(SEGMENT_NAME.search(_words(corpus, name))),
            name != corpus.label_column,
            column.separator is None,
            min(column.common_values, ENOUGH_SEGMENTS),
        )
        for name, column in columns.by_name.items()
        if column.common_values
    }
    return max(ranks, key=ranks.__getitem__, default="")


def guess_date(corpus: Corpus, columns: Columns) -> str:
    ranks = {}
    for name, column in columns.by_name.items():
        if column.when is not None and not BIRTH_NAME.search(words := _words(corpus, name)):
            known = column.when[~np.isnat(column.when)]
            if known.min() < known.max():
                filled = round(len(known) / len(column.when), 1)
                ranks[name] = filled, bool(DATE_NAME.search(words))
    return max(ranks, key=ranks.__getitem__, default="")
