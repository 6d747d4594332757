"""Data frames and Parquet files, whose typed cells become text."""

import datetime
import io
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from .context import ReadContext
from .table import Table

PARQUET_BATCH = 256  # small, since a few bytes of Parquet can stand for many long cells


def cell(value: Any) -> str:
    """A value as a person would have typed it."""
    if isinstance(value, str):
        return value
    if isinstance(value, list | tuple | np.ndarray):
        return "; ".join(map(cell, value))
    if isinstance(value, dict):
        return "; ".join(f"{key}: {cell(part)}" for key, part in value.items())
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    if pd.isna(value) is True:
        return ""
    if isinstance(value, bool | np.bool_):
        return "true" if value else "false"
    if isinstance(value, float | np.floating):
        return str(value).removesuffix(".0")
    if isinstance(value, datetime.datetime):
        return str(value).removesuffix(" 00:00:00")
    return str(value)


def frame_table(frame: pd.DataFrame, context: ReadContext) -> Table:
    columns = [[cell(value) for value in frame.iloc[:, c]] for c in range(frame.shape[1])]
    table = context.table([str(name) for name in frame.columns], columns)
    return replace(table, index=frame.index)


def parquet_table(data: bytes, context: ReadContext) -> Table:
    import pyarrow
    from pyarrow import parquet

    try:
        file = parquet.ParquetFile(io.BytesIO(data))
        about, names = file.metadata, file.schema_arrow.names
        context.check_shape(about.num_rows, about.num_columns)
        groups = [about.row_group(g) for g in range(about.num_row_groups)]
        context.check(unpacked_bytes=sum(group.total_byte_size for group in groups))
        for batch in file.iter_batches(PARQUET_BATCH, use_threads=False):
            context.unpack(batch.nbytes)
        columns = []
        for column in file.read(use_threads=False).columns:
            column.validate(full=True)
            if pyarrow.types.is_dictionary(column.type):
                context.unpack(sum(len(cell(value.as_py())) for value in column))
            columns.append([cell(value) for value in column.to_pylist()])
    except (pyarrow.ArrowException, OSError, ValueError, OverflowError, KeyError) as error:
        raise context.damaged("Parquet", error) from error
    context.notes.append("Read as Parquet.")
    return context.table(names, columns)
