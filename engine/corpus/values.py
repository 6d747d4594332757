"""Numbers and dates from cells of text, for charts. One convention holds for a whole column."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import datetime
from typing import Any

import numpy as np
from dateutil import parser
from numpy.typing import NDArray

from ..core.arrays import Floats

MAX_LENGTH = 49  # characters in a number or a date
MISSING = frozenset(("", "na", "n/a", "#n/a", "nan", "nat", "null", "none", "-", "--", "?", "."))
_UNIT = re.compile(r"^([-+]?)[$€£¥]\s*|\s*[$€£¥%]$")
_TO_ASCII = str.maketrans("\xa0\u202f’−０１２３４５６７８９．，", "  '-0123456789.,")
_NUMBER = {
    mark: re.compile(
        rf"[-+]?(?:(?:\d+|[1-9]\d{{0,2}}(?:[{group} ']\d{{3}})+)(?:[{mark}]\d+)?|[{mark}]\d+)"
        r"(?:[eE][-+]?\d{1,3})?",
        re.ASCII,
    )
    for mark, group in (".,", ",.")
}

_DAY_AND_MONTH = re.compile(r"(\d\d?)([-/.]) ?(\d\d?)\2 ?(?:\d{4}|\d\d)(?![-/.\d])")
_YEAR_FIRST = re.compile(r"\d{4}(?:[-/.] ?\d\d?[-/.] ?\d|-(?:0[1-9]|1[0-2])$)")
_CJK_DATE = str.maketrans("年月日", "-- ")


class _Calendar(parser.parserinfo):
    def convertyear(self, year: int, century_specified: bool = False) -> int:
        """Two digits mean 1969 to 2068, as in POSIX, whatever the year is now."""
        if year >= 100 or century_specified:
            return year
        return year + (2000 if year < 69 else 1900)


_CALENDAR = _Calendar()


def numbers(cells: Sequence[str]) -> Floats | None:
    """The column as numbers, NaN where blank, or None if it holds anything else.

    Where both 1,234.5 and 1.234,5 would fit every cell, the point is the decimal mark.
    """
    found = _numbers(cells, ".")
    return _numbers(cells, ",") if found is None else found


def dates(cells: Sequence[str], day_first: bool | None = None) -> NDArray[np.datetime64] | None:
    """The column as local times, NaT where blank, or None if it holds anything else.

    The cells decide between 31/12 and 12/31. Where both fit, `day_first` does, and by default
    the day comes first.
    """
    first = day_first is not False
    found = _dates(cells, first)
    return _dates(cells, not first) if found is None else found


def assumption(cells: Sequence[str]) -> str | None:
    """What `numbers` or `dates` had to assume, in a sentence to show beside the chart."""
    point, comma = _numbers(cells, "."), _numbers(cells, ",")
    if point is not None and comma is not None:
        for cell, one, other in zip(cells, point, comma, strict=True):
            if one != other and not np.isnan(one):
                return f"{cell.strip()} is read as {one:g}, though it could mean {other:g}."
    early, late = _dates(cells, True), _dates(cells, False)
    if early is not None and late is not None:
        for cell, day, month in zip(cells, early, late, strict=True):
            if day != month and not np.isnat(day):
                return (
                    f"{cell.strip()} is read as {day.item():%d %B %Y}, though it could mean "
                    f"{month.item():%d %B %Y}. Write dates as {day.item():%Y-%m-%d} to settle it."
                )
    return None


def is_number_or_date(cell: str) -> bool:
    return (
        bool(cell)
        and len(cell) <= MAX_LENGTH
        and not (numbers([cell]) is None and dates([cell]) is None)
    )


def _numbers(cells: Sequence[str], mark: str) -> Floats | None:
    return _column(cells, lambda text: _number(text, mark), "float64")


def _dates(cells: Sequence[str], day_first: bool) -> NDArray[np.datetime64] | None:
    return _column(cells, lambda text: _date(text, day_first), "datetime64[s]")


def _column(cells: Sequence[str], parse: Callable[[str], Any], dtype: str) -> NDArray[Any] | None:
    """Parse each distinct cell once. None if any fails, or if all are missing."""
    parsed = {}
    for cell in dict.fromkeys(cells):
        text = cell.translate(_TO_ASCII).strip()
        if len(text) > MAX_LENGTH:
            return None
        if text.lower() not in MISSING:
            try:
                parsed[cell] = parse(text)
            except (ValueError, ArithmeticError):
                return None
    return np.array([parsed.get(cell) for cell in cells], dtype=dtype) if parsed else None


def _number(text: str, mark: str) -> float:
    text = _UNIT.sub(r"\1", text)
    if not _NUMBER[mark].fullmatch(text):
        raise ValueError("not a number")
    number = float(re.sub(rf"[^-+\deE{mark}]", "", text).replace(",", "."))
    if not np.isfinite(number):
        raise ValueError("too large")
    return number


def _date(text: str, day_first: bool) -> datetime:
    """Raises ValueError unless the text gives a year and a month, in the order asked for."""
    text = text.translate(_CJK_DATE).strip()
    numeric = _DAY_AND_MONTH.match(text)
    if _YEAR_FIRST.match(text):
        with suppress(ValueError):  # many times quicker than dateutil
            return datetime.fromisoformat(text).replace(tzinfo=None)
    elif not numeric and not any(map(_CALENDAR.month, re.findall("[A-Za-z]+", text))):
        raise ValueError("no month")  # dateutil would find a date in any number
    moment = parser.parse(
        text.replace(". ", ".", 2) if numeric else text,
        _CALENDAR,
        dayfirst=day_first and numeric is not None,
        default=datetime.min,
        ignoretz=True,
    )
    if moment.year == datetime.min.year:
        raise ValueError("no year")
    if numeric and moment.day != int(numeric[1] if day_first else numeric[3]):
        raise ValueError("the day and the month are the other way round")
    return moment
