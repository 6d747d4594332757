"""Make a Table from what a program holds in memory, or from Parquet. Typed cells become text."""

import datetime
import io
from collections.abc import Mapping
from dataclasses import replace
from numbers import Number
from typing import Any

import numpy as np
import pandas as pd

from ..core.errors import TextstrataError
from .context import ReadContext
from .table import Table

NUMBERS = (
    "These are numbers, and texts are needed. To cluster vectors of your own, give them as "
    "`embeddings` beside their texts, or use `LayerEnsemble`."
)
PARQUET_BATCH = 256  # small, since a few bytes of Parquet can stand for many long cells


def as_frame(source: Any) -> pd.DataFrame:
    """Convert a pandas, Arrow or Polars table or column, a dict of lists, texts or records."""
    if isinstance(source, pd.DataFrame):
        return source
    if isinstance(source, pd.Series):
        return _texts(source.astype(object))
    if isinstance(source, Mapping):
        return _columns(source)
    if hasattr(source, "__arrow_c_stream__"):
        return _arrow(source)
    if hasattr(source, "dtype") and not hasattr(source, "__iter__"):
        raise TextstrataError(NUMBERS)
    try:
        items = list(source)
    except TypeError:
        raise TextstrataError(
            f"Texts cannot be read from a {type(source).__name__}. Give a file, a table or a list."
        ) from None
    if items and all(isinstance(item, Mapping) for item in items):
        return pd.DataFrame(items, dtype=object)
    return _texts(pd.Series(items, dtype=object))


def _texts(column: pd.Series) -> pd.DataFrame:
    filled = [item for item in column.iloc[:1000] if pd.isna(item) is not True]
    if filled and all(map(_is_numeric, filled)):
        raise TextstrataError(NUMBERS)
    return column.to_frame("text")


def _is_numeric(item: Any) -> bool:
    """Tell whether it is a number, or an array or a list of them."""
    if isinstance(item, list | tuple):
        return bool(item) and _is_numeric(item[0])
    kind = getattr(item, "dtype", None)
    if isinstance(kind, np.dtype):
        return kind.kind in "biufc"
    return isinstance(item, Number) or kind is not None  # such as a tensor


def _columns(source: Mapping) -> pd.DataFrame:
    if all(isinstance(value, str) for value in source.values()):  # a text for each key
        return _texts(pd.Series(source, dtype=object))
    try:
        return pd.DataFrame(dict(source), dtype=object)
    except (ValueError, TypeError) as error:
        raise TextstrataError(
            f"This dict is no table: {str(error).lower()}. Give a list of cells for each column."
        ) from error


def _arrow(source: Any) -> pd.DataFrame:
    import pyarrow

    values = pyarrow.chunked_array(source)  # of a table, these are its rows
    if not pyarrow.types.is_struct(values.type):
        return _texts(pd.Series(values.to_pylist(), dtype=object))
    columns = [pd.Series(column.to_pylist(), dtype=object) for column in values.flatten()]
    return pd.concat(columns, axis=1, keys=[field.name for field in values.type])


def cell(value: Any) -> str:
    """Write a value as a person would have typed it."""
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
