"""The user's cells as a spreadsheet should type them."""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np

from ..corpus.values import are_years, numbers

IDENTIFIER = re.compile(r"\s*(?:\+|-?0\d|\d{10,}\s*$|\d+[eE]\d)")
"""Such as 007, a telephone number or a product code, which a number would alter."""
UNIT = re.compile(r"[$€£¥%]")
EXCEL_EPOCH = np.datetime64("1900-03-01")  # its earlier dates are a day out, or do not exist
DAY, MOMENT = "yyyy-mm-dd", "yyyy-mm-dd hh:mm:ss"


def typed(cells: Sequence[str], moments: np.ndarray | None) -> tuple[list[Any], str | None]:
    """A column's values, and Excel's format for them. What is no number or date stays as it is.

    `moments` are its dates as the findings read them, if it holds dates.
    """
    if (values := numbers(cells)) is not None:
        return _numbers(cells, values)
    if moments is None or are_years(cells):
        return list(cells), None
    fits = ~np.isnat(moments) & (moments >= EXCEL_EPOCH)
    return _where(fits, moments.tolist(), cells), date_format(moments[fits])


def date_format(moments: np.ndarray) -> str:
    return DAY if (moments == moments.astype("datetime64[D]")).all() else MOMENT


def _numbers(cells: Sequence[str], values: np.ndarray) -> tuple[list[Any], str | None]:
    known = ~np.isnan(values)
    read = {cell for cell, is_number in zip(cells, known, strict=True) if is_number}
    units = {"".join(UNIT.findall(cell)) for cell in read}
    if len(units) > 1 or any(map(IDENTIFIER.match, read)):
        return list(cells), None
    if (unit := units.pop()) == "%":
        return _where(known, (values / 100).tolist(), cells), "0.0%"
    return _where(known, values.tolist(), cells), f'"{unit}"#,##0.00' if unit else None


def _where(condition: np.ndarray, values: list[Any], cells: Sequence[str]) -> list[Any]:
    return [
        value if is_so else cell
        for is_so, value, cell in zip(condition, values, cells, strict=True)
    ]
