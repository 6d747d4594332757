"""The user's cells in a spreadsheet, where each must show exactly as it went in."""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np

from ..corpus.values import numbers

EXCEL_EPOCH = np.datetime64("1900-03-01")  # its earlier dates are a day out, or do not exist
MAX_CELL_UNITS = 32_767  # of UTF-16, in which an emoji takes two
CUT = "… [cut: a cell holds no more]"
DAY, MOMENT = "yyyy-mm-dd", "yyyy-mm-dd hh:mm:ss"
DATE_FORMATS = {
    "%Y-%m-%d": DAY,
    "%Y-%m-%d %H:%M:%S": MOMENT,
    "%Y-%m-%d %H:%M": "yyyy-mm-dd hh:mm",
    "%d/%m/%Y": r"dd\/mm\/yyyy",
    "%m/%d/%Y": r"mm\/dd\/yyyy",
    "%d.%m.%Y": r"dd\.mm\.yyyy",
}
# Excel's General format writes a number like this again: no 007, no 1.10, and up to 11 characters.
_PLAIN_NUMBER = re.compile(r"(?=.{1,11}$)(?!-0$|-?0\.0000)-?(0|[1-9][0-9]*)(\.[0-9]*[1-9])?\Z")


def typed(cells: Sequence[str], dates: np.ndarray | None) -> tuple[list[Any], str | None]:
    """Return a column's values and Excel's format for them. `dates` are the schema's.

    A column becomes numbers or dates only if all of them then show as they were written.
    """
    if (values := numbers(cells)) is not None:
        is_number = ~np.isnan(values)
        if all(_PLAIN_NUMBER.match(cells[i]) for i in np.flatnonzero(is_number).tolist()):
            return _where(is_number, values.tolist(), cells), None
    elif dates is not None:
        fits, moments = dates >= EXCEL_EPOCH, dates.tolist()
        for pattern, excel_format in DATE_FORMATS.items():
            if all(moments[i].strftime(pattern) == cells[i] for i in np.flatnonzero(fits).tolist()):
                return _where(fits, moments, cells), excel_format
    return list(cells), None


def date_format(moments: np.ndarray) -> str:
    return DAY if (moments == moments.astype("datetime64[D]")).all() else MOMENT


def cell_units(text: str) -> int:
    """Return the length as Excel counts it."""
    return len(text.encode("utf-16-le", "surrogatepass")) // 2


def fit_cell(text: str) -> str:
    """Cut a text that is too long for a cell, and say so at its end."""
    if 2 * len(text) <= MAX_CELL_UNITS or cell_units(text) <= MAX_CELL_UNITS:
        return text
    head = text.encode("utf-16-le", "surrogatepass")[: 2 * (MAX_CELL_UNITS - len(CUT))]
    return head.decode("utf-16-le", "ignore") + CUT


def _where(condition: np.ndarray, values: list[Any], cells: Sequence[str]) -> list[Any]:
    triples = zip(condition, values, cells, strict=True)
    return [value if is_typed else cell for is_typed, value, cell in triples]
