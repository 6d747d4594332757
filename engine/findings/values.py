"""Numbers and dates from cells of text, for charts. One convention holds for a whole column."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import datetime
from typing import Any

import numpy as np
from dateutil import parser
from numpy.typing import NDArray

from ..core.arrays import Floats
from ..core.wording import counted, listed

MAX_LENGTH = 49  # characters in a number or a date
MAX_OTHER = 0.2  # the share of the filled cells that may say something else
YEARS = range(1800, 2101)
MISSING = frozenset(("", *"na n/a #n/a nan nat null none unknown - -- ? .".split()))  # noqa: SIM905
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
    """The column as numbers, or None if it is not. NaN stands for blanks and a few other cells.

    Where both 1,234.5 and 1.234,5 fit as many cells, the point is the decimal mark.
    """
    return _best(lambda: _numbers(cells, "."), lambda: _numbers(cells, ","), cells)


def dates(cells: Sequence[str], day_first: bool | None = None) -> NDArray[np.datetime64] | None:
    """The column as local times, or None if it is not. NaT stands for blanks and a few other cells.

    The cells decide between 31/12 and 12/31. Where both fit, `day_first` does, and by default
    the day comes first. In a column of years, each is its first day.
    """
    if (years := _column(cells, _year, "datetime64[s]")) is not None:
        return years
    first = day_first is not False
    return _best(lambda: _dates(cells, first), lambda: _dates(cells, not first), cells)


def are_years(cells: Sequence[str]) -> bool:
    """Such a column is numbers too, but is better read as a time, with no part of a year."""
    return _column(cells, _year, "datetime64[s]") is not None


def unread(cells: Sequence[str]) -> Counter[str]:
    """The cells of a column of numbers or dates that say something else, such as "unknown"."""
    values: np.ndarray | None = numbers(cells)
    values = dates(cells) if values is None else values
    lost = () if values is None else np.flatnonzero(np.isnan(values)).tolist()
    return Counter(cells[i].strip() for i in lost if cells[i].strip())


def assumption(cells: Sequence[str]) -> str | None:
    """What `numbers` or `dates` left out or had to assume, to show beside the chart."""
    said = [_ambiguity(cells)]
    if others := unread(cells):
        examples = listed((f"“{cell}”" for cell, _ in others.most_common()), 3)
        said.append(f"Left out: {counted(others.total(), 'cell')} with {examples}.")
    return " ".join(filter(None, said)) or None


def _ambiguity(cells: Sequence[str]) -> str | None:
    point, comma = _numbers(cells, "."), _numbers(cells, ",")
    if point is not None and comma is not None and (np.isnan(point) == np.isnan(comma)).all():
        for cell, one, other in zip(cells, point, comma, strict=True):
            if one != other and not np.isnan(one):
                return f"{cell.strip()} is read as {one:g}, though it could mean {other:g}."
    early, late = _dates(cells, True), _dates(cells, False)
    if early is not None and late is not None and (np.isnat(early) == np.isnat(late)).all():
        for cell, day, month in zip(cells, early, late, strict=True):
            if day != month and not np.isnat(day):
                return (
                    f"{cell.strip()} is read as {day.item():%d %B %Y}, though it could mean "
                    f"{month.item():%d %B %Y}. Write dates as {day.item():%Y-%m-%d} to settle it."
                )
    return None


def _best(usual: Callable[[], Any], other: Callable[[], Any], cells: Sequence[str]) -> Any:
    """The reading that leaves fewer cells out. The other is tried only if it could."""
    first = usual()
    if first is not None and all(
        _is_missing(cells[i]) for i in np.flatnonzero(np.isnan(first)).tolist()
    ):
        return first
    readings = (values for values in (first, other()) if values is not None)
    return min(readings, key=lambda values: np.isnan(values).sum(), default=None)


def _is_missing(cell: str) -> bool:
    return cell.translate(_TO_ASCII).strip().lower() in MISSING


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
    """Parse each distinct cell once. None if too many fail, or if all are missing."""
    filled = {cell: count for cell, count in Counter(cells).items() if not _is_missing(cell)}
    parsed, spare = {}, MAX_OTHER * sum(filled.values())
    for cell, count in filled.items():
        text = cell.translate(_TO_ASCII).strip()
        with suppress(ValueError, ArithmeticError):
            if len(text) <= MAX_LENGTH:
                parsed[cell] = parse(text)
        if cell not in parsed and (spare := spare - count) < 0:
            return None
    return np.array([parsed.get(cell) for cell in cells], dtype=dtype) if parsed else None


def _year(text: str) -> datetime:
    if not (len(text) == 4 and int(text) in YEARS):
        raise ValueError("not a year")
    return datetime(int(text), 1, 1)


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
