"""The user's rows with their clusters, as a file."""

import csv
import io
import re
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from ..core.arrays import Ints
from ..core.clustering import ASIDE
from ..core.errors import TextstrataError
from ..core.wording import free_name
from ..project.result import Result
from ..runtime.files import atomic
from .cells import MAX_CELL_UNITS, cell_units
from .themes import rank_column, themes_column

SUFFIXES = (".csv", ".tsv", ".xlsx", ".parquet")
FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]")
HARMLESS = re.compile(r"\s*(?:[+-][.,]?[0-9][0-9.,]*(?:[eE][+-]?[0-9]+)? ?%?|[+-]+)\s*")
XLSX_ROWS, XLSX_COLUMNS = 1_048_575, 16_384  # Excel's limits, less the header


def result_frame(
    result: Result, to_review: Ints | None = None, levels: bool = False
) -> pd.DataFrame:
    """Return every input row and column, then cluster, cluster_name and confidence, or themes.

    The documents `to_review` are numbered in review_rank. `levels` adds level_1, level_1_name and
    so on, the coarsest first.
    """
    ours = {"themes": themes_column(result)} if result.has_themes else _cluster_columns(result)
    for i in range(len(result.tree.levels) if levels else 0):
        ours[f"level_{i + 1}"], ours[f"level_{i + 1}_name"] = _level_columns(result.at_level(i))
    if result.novel is not None:
        ours["novel"] = pd.Series(result.novel, index=result.corpus.rows, dtype="boolean")
    if to_review is not None:
        ours["review_rank"] = rank_column(result, to_review)
    frame = result.corpus.table.frame.copy()
    for name, values in ours.items():
        frame[free_name(name, list(frame.columns))] = values
    return frame


def _cluster_columns(result: Result) -> dict[str, pd.Series]:
    """Return our three columns. A row that was set aside has cluster -1 and no confidence."""
    rows, more = np.concatenate([result.rows, result.left_out]), (0, len(result.left_out))
    labels = np.pad(result.labels.astype(np.int64), more, constant_values=ASIDE)
    confidence = np.pad(result.confidence.astype(float), more).round(4)
    ours = {
        "cluster": pd.array(labels, dtype="Int64"),
        "cluster_name": pd.array([result.clustering.name(c) for c in labels], dtype="string"),
        "confidence": pd.arrays.FloatingArray(confidence, mask=labels == ASIDE),
    }
    return {name: pd.Series(values, index=rows) for name, values in ours.items()}


def _level_columns(result: Result) -> tuple[pd.Series, pd.Series]:
    """Return numbers and names. Those of a document's themes are joined by |."""
    if not result.has_themes:
        columns = _cluster_columns(result)
        return columns["cluster"], columns["cluster_name"]
    numbers = ["|".join(map(str, topics)) for topics in result.membership().tolil().rows]
    names = ["|".join(result.names[int(c)] for c in topics.split("|") if c) for topics in numbers]
    rows = result.corpus.rows
    return pd.Series(numbers, rows, "string"), pd.Series(names, rows, "string")


def guarded(cell: object) -> object:
    """Put an apostrophe before a cell that a spreadsheet would run, but for a signed number."""
    risky = isinstance(cell, str) and FORMULA.match(cell) and not HARMLESS.fullmatch(cell)
    return f"'{cell}" if risky else cell


def _rows(frame: pd.DataFrame) -> list[list[object]]:
    """Return the header, then each row, with "" where a cell is empty."""
    return [list(frame.columns), *frame.astype(object).where(frame.notna(), "").values.tolist()]


def csv_bytes(frame: pd.DataFrame, exact: bool = False, delimiter: str = ",") -> bytes:
    """Return CSV with the mark that makes Excel read it as UTF-8. `exact` guards no formula."""
    text, rows = io.StringIO(newline=""), _rows(frame)
    writer = csv.writer(text, delimiter=delimiter)
    writer.writerows(rows if exact else (map(guarded, row) for row in rows))
    return text.getvalue().encode("utf-8-sig", "replace")


def why_not_xlsx(frame: pd.DataFrame) -> str | None:
    """Return the reason that a sheet cannot hold these cells whole, if there is one."""
    if len(frame) > XLSX_ROWS or len(frame.columns) + 3 > XLSX_COLUMNS:
        return "The table is larger than an Excel sheet. Export it as CSV or Parquet."
    for name, cells in frame.items():
        if pd.api.types.is_string_dtype(cells):
            lengths = cells.fillna("").map(cell_units).to_numpy()
            if lengths.max() > MAX_CELL_UNITS:
                return (
                    f"Row {lengths.argmax() + 1:,} of '{name}' has {int(lengths.max()):,} "
                    f"characters, and an Excel cell holds {MAX_CELL_UNITS:,}. "
                    "Export as CSV or Parquet, which keep it whole."
                )
    return None


def write_text(sheet: Any, row: int, column: int, text: str, style: Any) -> None:
    """Write a cell as text, whatever it looks like."""
    if text.startswith("<r>") and text.endswith("</r>"):
        # XlsxWriter would copy this into the file as markup of its own.
        sheet.write_rich_string(row, column, text[:1], style, text[1:], style)
    elif text:
        sheet.write_string(row, column, text, style)


def xlsx_bytes(frame: pd.DataFrame) -> bytes:
    """Return a sheet in which the user's cells are typed as text, so that none is a formula."""
    from xlsxwriter import Workbook

    if reason := why_not_xlsx(frame):
        raise TextstrataError(reason)
    file = io.BytesIO()
    with Workbook(file, {"in_memory": True, "use_zip64": True}) as book:
        sheet, plain = book.add_worksheet("Clusters"), book.add_format()
        for r, row in enumerate(_rows(frame)):
            for c, cell in enumerate(row):
                if isinstance(cell, str):
                    write_text(sheet, r, c, cell, plain)
                else:
                    sheet.write(r, c, cell)
        sheet.set_row(0, None, book.add_format({"bold": True}))
        sheet.set_column(0, len(frame.columns) - 1, 22)
        sheet.freeze_panes(1, 0)
        sheet.autofilter(0, 0, len(frame), len(frame.columns) - 1)
    return file.getvalue()


def check_suffix(path: Path) -> None:
    """Refuse a name that promises a format which is not written. No suffix means CSV."""
    if path.suffix.lower() not in ("", ".txt", *SUFFIXES):
        raise TextstrataError(
            f"Rows cannot be written as '{path.suffix}'. End the name in {', '.join(SUFFIXES)}."
        )


def frame_bytes(frame: pd.DataFrame, suffix: str, exact: bool = False) -> bytes:
    """Return the file that a suffix names."""
    if suffix == ".xlsx":
        return xlsx_bytes(frame)
    if suffix == ".parquet":
        return frame.to_parquet(index=False)
    return csv_bytes(frame, exact, "\t" if suffix == ".tsv" else ",")


def write_frame(frame: pd.DataFrame, path: Path, exact: bool = False) -> None:
    """Write the file whole, or leave what was there."""
    check_suffix(path)
    data = frame_bytes(frame, path.suffix.lower(), exact)
    with atomic(path) as file:
        file.write(data)
