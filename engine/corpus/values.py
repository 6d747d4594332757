"""Numbers and dates from cells of text. One convention holds for a whole column."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from functools import lru_cache
from typing import Any

import numpy as np
from dateutil import parser

from ..core.arrays import Floats
from ..core.wording import counted, listed

MAX_LENGTH = 49  # the longest way to write a date, with its weekday and time zone
MAX_UNREADABLE = 0.2  # typed columns hold a few remarks, such as "tbc"
MISSING = frozenset(("", *"na n/a #n/a nan nat null none unknown - -- ? .".split()))  # noqa: SIM905
DAY_FIRST = {"day first": True, "month first": False}  # as a person types a column
_TO_ASCII = str.maketrans("\xa0\u202f’−０１２３４５６７８９．，", "  '-0123456789.,")
_UNIT = re.compile(r"^([-+]?)[$€£¥]\s*|\s*[$€£¥%]$")
_NUMBER = {
    mark: re.compile(
        rf"[-+]?(?:(?:\d+|[1-9]\d{{0,2}}(?:[{group} ']\d{{3}})+)(?:[{mark}]\d+)?|[{mark}]\d+)"
        r"(?:[eE][-+]?\d{1,3})?",
        re.ASCII,
    )
    for mark, group in (".,", ",.")
}

_YEAR = r"(?:1[89]|20)\d\d"
_DAY_AND_MONTH = re.compile(r"(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4}|\d\d)(?![-/.\d]),?(.*)")
_MONTH_AND_YEAR = re.compile(rf"(\d\d?)[-/.]({_YEAR})|([A-Za-z]{{3,9}})(?:[-/]| ?')(\d\d)")
_QUARTER = re.compile(rf"(?=.*Q([1-4]))(?=.*({_YEAR}))(?:Q.[-/ ]?\d{{4}}|\d{{4}}[-/ ]?Q.)")
_YEAR_FIRST = re.compile(r"\d{4}(?:[-/.] ?\d\d?[-/.] ?\d|[-/](?:0?[1-9]|1[0-2])$|-W\d\d|\d{4}T)")
_CJK_DATE = str.maketrans("年月日", "-- ")
_ZEROS = re.compile(r"[-0/.: ]+|00/01/1900|0?1/0?0/1900")  # as MySQL and Excel write no date
_UNIX_EPOCH, _EXCEL_EPOCH = datetime(1970, 1, 1), datetime(1899, 12, 30)
_EXCEL_SERIALS = 20_000, 60_000  # 1954 to 2064
PADDED, UNPADDED, EITHER = range(3)
_CALENDAR = parser.parserinfo()


def is_missing(cell: str) -> bool:
    return cell.translate(_TO_ASCII).strip().lower() in MISSING


def is_number_or_date(cell: str) -> bool:
    if not 0 < len(cell) <= MAX_LENGTH:
        return False
    return numbers([cell]) is not None or _read_dates([cell], None) is not None


def left_out(cells: Iterable[str]) -> str:
    """Return a sentence about these cells, which could not be used, or "" if all are blank."""
    counts = Counter(filter(None, map(str.strip, cells)))
    examples = listed((f"“{cell[:40]}”" for cell, _ in counts.most_common()), 3) if counts else ""
    return examples and f"Left out: {counted(counts.total(), 'cell')} with {examples}."


def _parse_column(cells: Sequence[str], parse: Callable[[str], Any], dtype: str) -> Any:
    """Parse each distinct cell once. Return None if too many fail, or if all are missing."""
    parsed, n_read, n_failed = {}, 0, 0
    for cell, count in Counter(cells).items():
        if (text := cell.translate(_TO_ASCII).strip()).lower() in MISSING:
            continue
        with suppress(ValueError, ArithmeticError):
            if len(text) <= MAX_LENGTH:
                parsed[cell] = parse(text)
                n_read += count
        n_failed += count * (cell not in parsed)
        if n_failed > MAX_UNREADABLE * len(cells):
            return None
    if not parsed or n_failed > MAX_UNREADABLE * (n_read + n_failed):
        return None
    return np.array([parsed.get(cell) for cell in cells], dtype=dtype)


def numbers(cells: Sequence[str]) -> Floats | None:
    """Return the column as numbers, with NaN for blanks and a few other cells, or else None.

    Where both 1,234.5 and 1.234,5 fit as many cells, the point is the decimal mark.
    """
    return min(_number_readings(cells), key=lambda values: np.isnan(values).sum(), default=None)


def decimal_doubt(cells: Sequence[str]) -> str:
    """Return a sentence if the other decimal mark would fit as well and give other numbers."""
    readings = _number_readings(cells)
    if len(readings) == 2 and (np.isnan(readings[0]) == np.isnan(readings[1])).all():
        for cell, used, other in zip(cells, *readings, strict=True):
            if used != other and not np.isnan(used):
                return f"{cell.strip()} is read as {used:g}, though it could mean {other:g}."
    return ""


def _number_readings(cells: Sequence[str]) -> list[Floats]:
    def read(mark: str) -> Floats | None:
        return _parse_column(cells, lambda text: _parse_number(text, mark), "float64")

    has_marks = any("." in cell or "," in cell for cell in set(cells))
    return [values for values in map(read, ".," if has_marks else ".") if values is not None]


def _parse_number(text: str, mark: str) -> float:
    text = _UNIT.sub(r"\1", text)
    if not _NUMBER[mark].fullmatch(text):
        raise ValueError("not a number")
    number = float(re.sub(rf"[^-+\deE{mark}]", "", text).replace(",", "."))
    if not np.isfinite(number):
        raise ValueError("too large")
    return number


@dataclass(frozen=True, eq=False)
class Dates:
    values: np.ndarray  # (rows,) of datetime64[s] in local time, NaT for no date
    is_evident: bool
    """False if the cells could be something else: 45325 is a salary, and 2.1.12 a version."""
    day_first: bool = True
    doubt: str = ""
    """What had to be assumed about the order of day and month."""


def read_dates(
    cells: Sequence[str], day_first: bool | None = None, placeholders: bool = True
) -> Dates | None:
    """Return the column as dates, or None if it is not. A month or a year is its first day.

    The cells decide between 31/12 and 12/31, unless `day_first` does. With `placeholders`, a day
    such as 1970-01-01 may stand for no date.
    """
    dates = _read_dates(cells, day_first)
    has_days = not any(re.fullmatch(_YEAR, cell) for cell in cells)  # the year 1970 is a year
    return _without_placeholders(dates) if dates and placeholders and has_days else dates


def _read_dates(cells: Sequence[str], day_first: bool | None) -> Dates | None:
    cells = ["" if _ZEROS.fullmatch(cell) else cell for cell in cells]
    for parse, is_evident in ((_parse_digits, True), (_parse_timestamp, False)):
        if (values := _parse_column(cells, parse, "datetime64[s]")) is not None:
            return Dates(values, is_evident)
    texts = (cell.translate(_TO_ASCII).strip() for cell in dict.fromkeys(cells))
    numeric = [match for text in texts if (match := _DAY_AND_MONTH.match(text))]
    orders, doubt = _day_orders(numeric) if day_first is None else ([day_first] * 3, "")
    values = _parse_column(cells, lambda text: _parse_date(text, orders), "datetime64[s]")
    if values is None:
        return None
    is_evident = not numeric or any(m[2] == "/" or len(m[4]) == 4 or m[5] for m in numeric)
    return Dates(values, is_evident, orders[EITHER], doubt)


def _style(match: re.Match[str]) -> int:
    """Return PADDED for 01/12, UNPADDED for 1/12, and EITHER for 11/12."""
    day_and_month = match[1], match[3]
    if any(part.startswith("0") for part in day_and_month):
        return PADDED
    return UNPADDED if min(map(len, day_and_month)) == 1 else EITHER


def _day_orders(dates: list[re.Match[str]]) -> tuple[list[bool], str]:
    """Return whether the day is first in each style of date, and what had to be assumed.

    The styles vote apart, since a column that two systems wrote has 31/05/2022 and 5/31/2022.
    """
    votes = [0, 0, 0]
    for match in dates:
        votes[_style(match)] += (int(match[1]) > 12) - (int(match[3]) > 12)
    if any(votes):
        orders = [(vote or sum(votes)) >= 0 for vote in (votes[PADDED], votes[UNPADDED], 0)]
        mixed = "Some dates have the day first and some the month. Each is read like its style."
        return orders, mixed if min(votes) < 0 < max(votes) else ""
    # No day is past the 12th, so these are the firsts of several months, or days of one month.
    firsts, seconds = ({int(match[i]) for match in dates} for i in (1, 3))
    is_month_first = seconds == {1} if len(firsts) > 1 else len(seconds) > 1 and firsts != {1}
    example = next((match[0] for match in dates if int(match[1]) != int(match[3])), "")
    doubt = example and f"{example} is read with the {'month' if is_month_first else 'day'} first."
    return [not is_month_first] * 3, doubt


def _parse_digits(text: str) -> datetime:
    """Read 2024, 20240315 or 20240315103000."""
    if not re.fullmatch(rf"{_YEAR}(\d{{4}}(\d{{6}})?)?", text):
        raise ValueError("not a date in digits")
    return datetime.fromisoformat(f"{(text + '0101')[:8]}T{text[8:] or '00'}")


def _parse_timestamp(text: str) -> datetime:
    """Read Excel's count of days, a Unix time in seconds to nanoseconds, or 202403."""
    number = float(text.replace(",", "."))
    if _EXCEL_SERIALS[0] < number < _EXCEL_SERIALS[1]:
        return _EXCEL_EPOCH + timedelta(seconds=round(number * 86_400))
    for per_second in (1, 1e3, 1e6, 1e9):
        if 3e8 < number / per_second < 3e9:  # 1979 to 2065
            return _UNIX_EPOCH + timedelta(seconds=number / per_second)
    return _parse_digits(f"{text}01")


def _parse_date(text: str, day_first: list[bool]) -> datetime:
    """Read a date that gives at least a year and a month.

    dateutil reads all but the short forms, in which it would take a year for a day.
    """
    text = text.translate(_CJK_DATE).strip(" -")
    if match := _QUARTER.fullmatch(text):
        return datetime(int(match[2]), 3 * int(match[1]) - 2, 1)
    if match := _MONTH_AND_YEAR.fullmatch(text):
        month = int(match[1] or _CALENDAR.month(match[3]) or 0)
        return datetime(_full_year(match[2] or match[4]), month, 1)
    if match := _DAY_AND_MONTH.match(text):
        day, month = int(match[1]), int(match[3])
        if day > 12 or month > 12:
            month, day = sorted((day, month))
        elif not day_first[_style(match)]:
            day, month = month, day
        return datetime.combine(date(_full_year(match[4]), month, day), _parse_time(match[5]))
    if _YEAR_FIRST.match(text):
        with suppress(ValueError):  # many times quicker than dateutil
            return datetime.fromisoformat(text).replace(tzinfo=None)
    elif not any(map(_CALENDAR.month, re.findall("[A-Za-z]+", text))):
        raise ValueError("no month")  # dateutil would find a date in any number
    is_day_first = text[0].isdigit() and not text[:4].isdigit()  # 18-Jul-28
    moment = parser.parse(text, dayfirst=is_day_first, default=datetime.min, ignoretz=True)
    if moment.year == datetime.min.year and not text.startswith("0001"):
        raise ValueError("no year")
    return moment


@lru_cache(maxsize=24 * 60)  # a column of 100,000 moments has only so many minutes
def _parse_time(text: str) -> time:
    with suppress(ValueError):
        return time.fromisoformat(text.strip() or "00:00").replace(tzinfo=None)
    return parser.parse(text, default=datetime.min, ignoretz=True).time()


def _full_year(digits: str) -> int:
    return int(digits) if len(digits) == 4 else _CALENDAR.convertyear(int(digits))


def _without_placeholders(dates: Dates) -> Dates | None:
    """Blank the days that systems write for "no date", such as 1970-01-01 and 9999-12-31.

    They are the turn of a year at which some calendar starts or ends. One that lies within a year
    of an ordinary date of the column is a real day.
    """
    days = dates.values.astype("datetime64[D]")
    new_years = (days + np.timedelta64(2, "D")).astype("datetime64[Y]")
    years = new_years.astype(int) + 1970
    is_epoch = (years <= 1900) | np.isin(years, (1904, 1970)) | (years >= 2099)
    suspect = is_epoch & (days <= new_years)
    ordinary = days[~suspect & ~np.isnat(days)]
    if not len(ordinary):
        return None
    year = np.timedelta64(366, "D")
    is_remote = (days < ordinary.min() - year) | (days > ordinary.max() + year)
    dates.values[suspect & is_remote] = np.datetime64("NaT")
    return dates
