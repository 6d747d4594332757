"""Read a file into a Table."""

import io
from pathlib import Path

import pandas as pd

from ..errors import TextstrataError
from .table import Table

SUFFIXES = ("csv", "gz")


def read_table(path: str | Path) -> Table:
    """Read a file on this machine."""
    path = Path(path)
    try:
        return parse_table(path.name, path.read_bytes())
    except OSError as error:
        raise TextstrataError(f"Cannot read {path}: {error.strerror}. Check the path.") from error


def parse_table(name: str, data: bytes) -> Table:
    """Read a file's bytes, as an upload gives them."""
    packing = "gzip" if data.startswith(b"\x1f\x8b") else None
    try:
        frame = pd.read_csv(
            io.BytesIO(data), dtype=str, na_filter=False, compression=packing, index_col=False
        )
    except pd.errors.EmptyDataError:
        frame = pd.DataFrame()
    except (ValueError, OSError, EOFError) as error:
        raise TextstrataError(
            f"{name} cannot be read as a CSV file ({error}). Save it as CSV in UTF-8."
        ) from error
    if frame.empty:
        raise TextstrataError(f"{name} is empty. Choose a file with a header and rows of text.")
    return Table(name, frame, ("Read as comma-separated UTF-8, with a header.",))
