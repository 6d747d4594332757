"""A data frame from what a program holds in memory."""

from collections.abc import Mapping
from numbers import Number
from typing import Any

import numpy as np
import pandas as pd

from ..core.errors import TextstrataError

NUMBERS = (
    "These are numbers, and texts are needed. To cluster vectors of your own, give them as "
    "`embeddings` beside their texts, or use `LayerEnsemble`."
)


def as_frame(source: Any) -> pd.DataFrame:
    """From a pandas, Arrow or Polars table or column, a dict of lists, or texts or records."""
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
    """A number, or an array or a list of them."""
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
