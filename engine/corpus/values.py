"""Numbers and dates from cells of text, for charts. One convention holds for a whole column."""

import re
from collections.abc import Sequence
from datetime import datetime

import numpy as np
from numpy.typing import NDArray

from ..core.arrays import Floats

MISSING = frozenset(("", "na", "n/a", "#n/a", "nan", "nat", "null", "none", "-", "--", "?", "."))
_UNIT = re.compile(r"^([-+]?)[$€£¥]\s*|\s*[$€£¥%]$")
_SPACES = str.maketrans("\xa0\u202f’−０１２３４５６７８９．，", "  '-0123456789.,")
_NUMBER = {
    mark: re.compile(
        rf"[-+]?(?:(?:\d+|[1-9]\d{{0,2}}(?:[{group} ']\d{{3}})+)(?:[{mark}]\d+)?|[{mark}]\d+)"
        r"(?:[eE][-+]?\d{1,3})?",
        re.ASCII,
    )
    for mark, group in (".,", ",.")
}

_TIME = (
    r"(?:,?[ T]+(?P<hour>\d\d?):(?P<minute>\d\d)(?::(?P<second>\d\d)(?:[.,]\d+)?)?"
    r" ?(?P<half>[ap]m)?(?: ?(?:z|utc|gmt|[-+]\d\d(?::?\d\d)?))?)?"
)
_WEEKDAY = r"(?:[a-z]+day,? |(?:mon|tue|wed|thu|fri|sat|sun),? )?"
_DATES = [
    re.compile(form + _TIME, re.IGNORECASE)
    for form in (
        r"(?P<year>\d{4})[-/.年] ?(?P<month>\d\d?)[-/.月] ?(?P<day>\d\d?)日?",
        r"(?P<year>\d{4})-(?P<month>\d\d)",
        r"(?P<a>\d\d?)(?P<mark>[-/.]) ?(?P<b>\d\d?)(?P=mark) ?(?P<year>\d{4}|\d\d)",
        _WEEKDAY + r"(?P<day>\d\d?)(?:st|nd|rd|th|\.)?[- ](?P<name>[a-z]{3,9})\.?,?[- ]"
        r"(?P<year>\d{4}|\d\d)",
        _WEEKDAY + r"(?P<name>[a-z]{3,9})\.? (?:(?P<day>\d\d?)(?:st|nd|rd|th)?,? )?(?P<year>\d{4})",
    )
]
_MONTHS = (
    *("january", "february", "march", "april", "may", "june", "july"),
    *("august", "september", "october", "november", "december"),
)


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
    return bool(cell) and len(cell) < 50 and not (numbers([cell]) is None and dates([cell]) is None)


def _numbers(cells: Sequence[str], mark: str) -> Floats | None:
    read: dict[str, float] = {}
    for cell in dict.fromkeys(cells):
        if cell.strip().lower() in MISSING:
            continue
        text = _UNIT.sub(r"\1", cell.translate(_SPACES).strip()) if len(cell) < 50 else ""
        if not _NUMBER[mark].fullmatch(text):
            return None
        read[cell] = float(re.sub(rf"[^-+\deE{mark}]", "", text).replace(",", "."))
        if not np.isfinite(read[cell]):
            return None
    return np.array([read.get(cell, np.nan) for cell in cells]) if read else None


def _dates(cells: Sequence[str], day_first: bool) -> NDArray[np.datetime64] | None:
    read: dict[str, datetime] = {}
    for cell in dict.fromkeys(cells):
        text = cell.translate(_SPACES).strip()
        if text.lower() not in MISSING:
            try:
                read[cell] = _date(text, day_first)
            except ValueError:
                return None
    return np.array([read.get(cell) for cell in cells], dtype="datetime64[s]") if read else None


def _date(text: str, day_first: bool) -> datetime:
    match = next(filter(None, (form.fullmatch(text) for form in _DATES)), None)
    if match is None:
        raise ValueError(text)
    part = {name: value.lower() for name, value in match.groupdict().items() if value}
    if "a" in part:
        part["day"], part["month"] = (part["a"], part["b"])[:: 1 if day_first else -1]
    if "name" in part:
        part["month"] = str([m.startswith(part["name"]) for m in _MONTHS].index(True) + 1)
    year, hour = int(part["year"]), int(part.get("hour", 0))
    if len(part["year"]) == 2:
        year += 2000 if year < 69 else 1900  # as POSIX has it
    if "half" in part:
        hour = hour % 12 + 12 * (part["half"] == "pm")
    minute, second = int(part.get("minute", 0)), int(part.get("second", 0))
    return datetime(year, int(part["month"]), int(part.get("day", 1)), hour, minute, second)
