"""The findings as an Excel workbook."""

import io
import math
from datetime import datetime
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from ..core.errors import TextstrataError
from ..findings.statistics import MIN_BASE
from ..project.findings import columns_of
from ..runtime.files import atomic
from . import method, sheets
from .cells import EXCEL_EPOCH, date_format, typed
from .greyed import GREY_FONT, with_grey
from .handover import Handover
from .tables import XLSX_CHARACTERS, XLSX_COLUMNS, XLSX_ROWS, write_text

NARROWEST, WIDEST, WIDEST_HEADER, PROSE = 9, 60, 24, 110  # in characters
LINE, MAX_LINES = 15, 8  # a row's height in points for each line, and the most lines
FORMATS = {"mean": "#,##0.00", "impact": "+0.000;-0.000;0.000", "p_value": "0.0000"}
FORMATS |= {"share_change": "+0.0%;-0.0%;0.0%"}
FILLS = {1: "#BFDDF0", -1: "#F6D7B8"}
RIGHT: dict[str, Any] = {"align": "right", "indent": 2}  # clear of a filter's arrow
CUT = "… [cut: a cell holds no more]"


def check_name(path: Path) -> None:
    if path.suffix.lower() != ".xlsx":
        raise TextstrataError(f"The findings are a workbook, so end {path.name} in .xlsx.")


def write_workbook(handover: Handover, path: Path) -> None:
    check_name(path)
    data = workbook_bytes(handover)
    with atomic(path) as file:
        file.write(data)


def workbook_bytes(handover: Handover) -> bytes:
    from xlsxwriter import Workbook

    rows = sheets.rows_frame(handover)
    if len(rows) > XLSX_ROWS or len(rows.columns) > XLSX_COLUMNS:
        raise TextstrataError("The table is larger than an Excel sheet. Write the report instead.")
    file = io.BytesIO()
    with Workbook(file, {"constant_memory": True, "use_zip64": True}) as book:
        writer = _Writer(book, handover)
        writer.table("Findings", sheets.findings_frame(handover))
        writer.table("Summary", pd.DataFrame(method.about(handover), columns=["about", "text"]))
        writer.crosstab()
        writer.table("Segments", sheets.crosstab_frame(handover))
        writer.table("Changes", sheets.changes_frame(handover))
        writer.table("Trend", sheets.trend_frame(handover))
        writer.table("New themes", sheets.candidates_frame(handover))
        writer.table("Codebook", sheets.codebook_frame(handover))
        writer.rows(with_grey(rows, handover.result))
    return file.getvalue()


class _Writer:
    """Rows are written in order, so that a large sheet is never in memory."""

    def __init__(self, book: Any, handover: Handover) -> None:
        self.book, self.handover = book, handover
        self.style = cache(lambda **style: book.add_format({"valign": "top", **style}))

    def table(self, name: str, frame: pd.DataFrame | None) -> None:
        """One of ours, with its texts wrapped."""
        if frame is not None:
            formats = [_format(str(column), cells) for column, cells in frame.items()]
            columns = [_values(cells) for _, cells in frame.items()]
            self._sheet(name, list(frame.columns), columns, formats, wraps=True)

    def rows(self, frame: pd.DataFrame) -> None:
        own, safe = self.handover.result.corpus, self.handover.safe
        columns, formats = [], []
        for name, cells in frame.items():
            read = columns_of(own).by_name.get(str(name))
            values, number = typed(cells.tolist(), read.when) if read else (_values(cells), None)
            columns.append([safe(value) if isinstance(value, str) else value for value in values])
            formats.append(number)
        header = list(map(own.table.title, frame.columns))
        self._sheet("Rows", header, columns, formats, wraps=False)

    def crosstab(self) -> None:
        """To read: each cluster's share of each segment, coloured where it is marked."""
        found = self.handover.found
        if not (table := found.crosstab):
            return
        named = zip(table.segments.names, table.bases, strict=True)
        by = f"Share of each “{found.titles[table.column]}”"
        header = [by, f"All (n={table.total:,})", *(f"{s} (n={n:,})" for s, n in named)]
        shares = np.c_[table.sizes / table.total, table.of_segment][found.order]
        columns = [[found.names[c] for c in found.order], *shares.T.tolist()]
        styles: dict[tuple[int, int], dict[str, Any]] = {}
        for (r, j), direction in np.ndenumerate(table.directions[found.order]):
            if direction:
                styles[r, j + 2] = {"bg_color": FILLS[int(direction)], "bold": True}
            elif table.bases[j] < MIN_BASE:
                styles[r, j + 2] = {"font_color": "#999999", "italic": True}
        formats = [None, *["0.0%"] * (len(header) - 1)]
        self._sheet("Crosstab", header, columns, formats, True, styles)

    def _sheet(
        self,
        name: str,
        header: list[str],
        columns: list[list[Any]],
        formats: list[str | None],
        wraps: bool,
        styles: dict[tuple[int, int], dict[str, Any]] | None = None,
    ) -> None:
        sheet, widest = self.book.add_worksheet(name), PROSE if name == "Summary" else WIDEST
        widths = [_width(*pair, widest) for pair in zip(header, columns, strict=True)]
        places = [RIGHT if _holds_numbers(values) else {} for values in columns]
        usual = [
            {"num_format": number or "General", "text_wrap": wraps, **place}
            for number, place in zip(formats, places, strict=True)
        ]
        looks = [self.style(**style) for style in usual]
        sheet.freeze_panes(1, 1 if wraps else 0)
        sheet.autofilter(0, 0, len(columns[0]), len(header) - 1)
        sheet.set_landscape()
        sheet.fit_to_pages(1, 0)
        sheet.repeat_rows(0)
        sheet.set_row(0, _height(header, [width - 3 for width in widths]))
        bold = {"bold": True, "text_wrap": True, "bg_color": "#EEF0F3", "bottom": 1}
        for c, (title, width) in enumerate(zip(header, widths, strict=True)):
            sheet.set_column(c, c, width)
            self._cell(sheet, 0, c, title, self.style(**bold, **places[c]))
        for r, row in enumerate(zip(*columns, strict=True)):
            if wraps:
                sheet.set_row(r + 1, _height(row, widths, 25 if name == "Summary" else MAX_LINES))
            for c, value in enumerate(row):
                own = styles and styles.get((r, c))
                self._cell(
                    sheet, r + 1, c, value, self.style(**usual[c], **own) if own else looks[c]
                )

    def _cell(self, sheet: Any, r: int, c: int, value: Any, style: Any) -> None:
        if isinstance(value, datetime) and value < EXCEL_EPOCH.astype("datetime64[s]").item():
            value = value.date().isoformat()
        if isinstance(value, str):
            fits = len(value) <= XLSX_CHARACTERS
            text = value if fits else value[: XLSX_CHARACTERS - len(CUT)] + CUT
            write_text(sheet, r, c, text, style, self.style(**GREY_FONT))
        elif value is not None and value not in (math.inf, -math.inf):
            sheet.write(r, c, value, style)


def _values(cells: pd.Series) -> list[Any]:
    return cells.astype(object).where(cells.notna(), None).tolist()


def _holds_numbers(values: list[Any]) -> bool:
    return any(isinstance(value, int | float) for value in values)


def _format(name: str, cells: pd.Series) -> str | None:
    if pd.api.types.is_datetime64_any_dtype(cells):
        return date_format(cells.to_numpy())
    return FORMATS.get(name, "0.0%" if "share" in name else None)


def _width(header: str, values: list[Any], widest: int) -> int:
    """Room for the longest value, and for the header beside its filter's arrow."""

    def length(value: Any) -> int:
        if isinstance(value, float):
            return len(f"{value:,.3f}")
        if isinstance(value, datetime):
            return 19 if value.time() != datetime.min.time() else 10
        return len(str(value or ""))

    longest = max(map(length, set(values)), default=0)
    return min(widest, max(NARROWEST, longest + 4, min(len(header), WIDEST_HEADER) + 4))


def _height(row: Any, widths: list[int], most: int = MAX_LINES) -> int:
    texts = ((v, width) for v, width in zip(row, widths, strict=True) if isinstance(v, str))
    lines = (sum(len(line) // width + 1 for line in v.split("\n")) for v, width in texts)
    return LINE * min(most, max(lines, default=1))
