"""The findings as an Excel workbook."""

import io
import math
from collections.abc import Iterator, Sequence
from datetime import datetime
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from ..core.errors import TextstrataError
from ..core.progress import Progress, silent
from ..findings.section import Grid
from ..project.result import Result
from ..runtime.files import atomic
from .cells import EXCEL_EPOCH, date_format, fit_cell
from .redacted import RedactedFindings, SheetColumn, redact_all
from .tables import XLSX_COLUMNS, XLSX_ROWS, write_text

NARROWEST, WIDEST, WIDEST_HEADER, PROSE = 9, 60, 24, 110  # in characters
LINE, MAX_LINES, PROSE_LINES = 15, 8, 25  # a row's height in points for each line; the most lines
# A format with a section of its own for negative numbers would show a tiny one as -0.000.
FORMATS = {"mean": "#,##0.00", "impact": "0.000", "p_value": "0.0000"}
FILLS = {1: "#BFDDF0", -1: "#F6D7B8"}
RIGHT: dict[str, Any] = {"align": "right", "indent": 2}  # clear of a filter's arrow
HEADER = {"bold": True, "text_wrap": True, "bg_color": "#EEF0F3", "bottom": 1}

Styles = dict[tuple[int, int], dict[str, Any]]


def check_name(path: Path) -> None:
    if path.suffix.lower() != ".xlsx":
        raise TextstrataError(f"The findings are a workbook, so end {path.name} in .xlsx.")


def write_workbook(results: Sequence[Result], path: Path, progress: Progress = silent) -> None:
    check_name(path)
    data = workbook_bytes(results, progress)
    with atomic(path) as file:
        file.write(data)


def workbook_bytes(results: Sequence[Result], progress: Progress = silent) -> bytes:
    """Return the workbook, with a result for each question. Several get Q1, Q2 and so on."""
    from xlsxwriter import Workbook

    questions, file = redact_all(results, progress, workbook=True), io.BytesIO()
    prefixes = [f"Q{i + 1} " for i in range(len(questions))] if len(questions) > 1 else [""]
    with Workbook(file, {"constant_memory": True, "use_zip64": True}) as book:
        writer = _Writer(book)
        if len(questions) > 1:
            index = {"sheets": prefixes, "question": [question.question for question in questions]}
            writer.sheet("Questions", _columns(pd.DataFrame(index)))
        for prefix, question in zip(prefixes, questions, strict=True):
            for name, columns, styles in _sheets(question):
                writer.sheet(prefix + name, columns, styles)
    return file.getvalue()


def _sheets(question: RedactedFindings) -> Iterator[tuple[str, list[SheetColumn], Styles]]:
    rows = question.rows
    if len(rows[0].values) > XLSX_ROWS or len(rows) > XLSX_COLUMNS:
        raise TextstrataError("The table is larger than an Excel sheet. Write the report instead.")
    yield "Findings", _columns(question.table), {}
    yield "Summary", _columns(pd.DataFrame(_about(question), columns=["about", "text"])), {}
    for section in question.summary.sections:
        yield from (_grid(c) for c in section.charts if isinstance(c, Grid) and c.sheet)
        yield from ((name, _columns(frame), {}) for name, frame in section.sheets.items())
    yield from ((name, _columns(frame), {}) for name, frame in question.sheets.items())
    yield "Rows", rows, {}


def _about(question: RedactedFindings) -> Iterator[tuple[str, str]]:
    yield "Texts", f"“{question.question}” in {question.file}: {question.scope[0]}"
    yield from (("Base", sentence) for sentence in question.scope[1:])
    yield from (("Finding", sentence) for sentence in question.summary.sentences)
    yield from ((notice.severity.capitalize(), notice.message) for notice in question.notices)
    yield from (("Warning", n.message) for n in question.column_notices if n.severity == "warning")
    for section in question.summary.sections:
        captions = " ".join(chart.caption for chart in section.charts)
        yield (
            section.title,
            captions.replace("▲ and ▼", "“higher” and “lower”, or blue and orange,"),
        )
    yield from (("Method", paragraph) for paragraph in question.method)
    yield from (("To make it again", "\n".join(step)) for step in question.commands)


def _grid(grid: Grid) -> tuple[str, list[SheetColumn], Styles]:
    styles: Styles = {}
    for (r, j), direction in np.ndenumerate(grid.directions):
        if direction:
            styles[r, j + 1] = {"bg_color": FILLS[int(direction)], "bold": True}
        elif grid.is_small[r, j]:
            styles[r, j + 1] = {"font_color": "#767676", "italic": True}
    shares = zip(grid.columns, grid.values.T.tolist(), strict=True)
    columns = [SheetColumn(title, values, "0.0%") for title, values in shares]
    return grid.sheet, [SheetColumn(grid.title, grid.labels), *columns], styles


def _columns(frame: pd.DataFrame) -> list[SheetColumn]:
    columns = []
    for name, cells in frame.items():
        number = FORMATS.get(str(name), "0.0%" if "share" in str(name) else None)
        if pd.api.types.is_datetime64_any_dtype(cells):
            number = date_format(cells.to_numpy())
        values = cells.astype(object).where(cells.notna(), None).tolist()
        columns.append(SheetColumn(str(name), values, number))
    return columns


class _Writer:
    """Rows are written in order, so that a large sheet is never in memory."""

    def __init__(self, book: Any) -> None:
        self.book = book
        self.style = cache(lambda **style: book.add_format({"valign": "top", **style}))

    def sheet(self, name: str, columns: list[SheetColumn], styles: Styles | None = None) -> None:
        sheet, wraps = self.book.add_worksheet(name), not name.endswith("Rows")
        widest, lines = (PROSE, PROSE_LINES) if name.endswith("Summary") else (WIDEST, MAX_LINES)
        widths, usual = [_width(column, widest) for column in columns], []
        sheet.freeze_panes(1, 1 if wraps else 0)
        sheet.autofilter(0, 0, len(columns[0].values), len(columns) - 1)
        sheet.set_landscape()
        sheet.fit_to_pages(1, 0)
        sheet.repeat_rows(0)
        sheet.set_row(0, _height([c.title for c in columns], [w - 3 for w in widths], MAX_LINES))
        for c, column in enumerate(columns):
            place = RIGHT if any(isinstance(value, int | float) for value in column.values) else {}
            usual.append({"num_format": column.format or "General", "text_wrap": wraps, **place})
            sheet.set_column(c, c, widths[c])
            _write_cell(sheet, 0, c, column.title, self.style(**HEADER, **place))
        looks = [self.style(**style) for style in usual]
        for r, row in enumerate(zip(*(column.values for column in columns), strict=True)):
            if wraps:
                sheet.set_row(r + 1, _height(row, widths, lines))
            for c, value in enumerate(row):
                extra = styles and styles.get((r, c))
                look = self.style(**usual[c], **extra) if extra else looks[c]
                _write_cell(sheet, r + 1, c, value, look)


def _write_cell(sheet: Any, r: int, c: int, value: Any, style: Any) -> None:
    if isinstance(value, datetime) and value < EXCEL_EPOCH.astype("datetime64[s]").item():
        value = value.date().isoformat()
    if isinstance(value, str):
        write_text(sheet, r, c, fit_cell(value), style)
    elif value is not None and not (isinstance(value, float) and not math.isfinite(value)):
        sheet.write(r, c, value, style)


def _width(column: SheetColumn, widest: int) -> int:
    """Return room for the longest value, and for the header beside its filter's arrow."""

    def length(value: Any) -> int:
        if isinstance(value, float):
            return len(f"{value:,.3f}")
        if isinstance(value, datetime):
            return 19 if value.time() != datetime.min.time() else 10
        return len(str(value or ""))

    longest = max(map(length, set(column.values)), default=0)
    return min(widest, max(NARROWEST, longest + 4, min(len(column.title), WIDEST_HEADER) + 4))


def _height(row: Any, widths: list[int], most: int) -> int:
    texts = ((v, width) for v, width in zip(row, widths, strict=True) if isinstance(v, str))
    lines = (sum(len(line) // width + 1 for line in v.split("\n")) for v, width in texts)
    return LINE * min(most, max(lines, default=1))
