"""A corpus from whatever a program has."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TypeAlias

import pandas as pd

from .context import LIMITS, ReadContext
from .corpus import Corpus, make_corpus
from .frames import frame_table
from .guess import doubt_about, guess_label_column, guess_text_columns
from .options import Format, ReadOptions
from .public import public
from .read import read_table, read_tables
from .table import Table

Source: TypeAlias = str | Path | pd.DataFrame | Iterable[str] | Iterable[Path] | Table | Corpus


def load(
    source: Source,
    *,
    text: str | Sequence[str] = (),
    label: str | None = None,
    sample: int | None = None,
    seed: int = 0,
    format: Format | None = None,
    encoding: str | None = None,
    delimiter: str | None = None,
    sheet: str | None = None,
    header: int | None = None,
    skip: int | None = None,
) -> Corpus:
    """A corpus from a file, a folder, a list of Paths, hub:NAME, a data frame or a list of texts.

    Columns that are not named are guessed; `label=""` means none. `sample` draws that many rows.
    The other arguments override the reader's guesses, as `ReadOptions` describes.
    """
    if isinstance(source, Corpus):
        return source
    options = ReadOptions(
        format, encoding, delimiter, None if sheet is None else str(sheet), header, skip
    )
    table, columns, label = open_source(source, text, label, options)
    if known := public(source):
        sample = known.sample if sample is None else sample
    return make_corpus(table, columns, label, sample, seed)


def open_source(
    source: Source, text: str | Sequence[str], label: str | None, options: ReadOptions
) -> tuple[Table, tuple[str, ...], str | None]:
    """The table, its text columns and its label column, each as given or else guessed."""
    columns = (text,) if isinstance(text, str) else tuple(text)
    if known := public(source):
        return known.table(), columns or known.text, known.label if label is None else label or None
    table = _table(source, options)
    if not columns:
        columns = guess_text_columns(table)
        if doubt := doubt_about(table, columns):
            table = replace(table, warnings=(*table.warnings, doubt))
    return table, columns, guess_label_column(table, columns) if label is None else label or None


def _table(source: Source, options: ReadOptions) -> Table:
    if isinstance(source, Table | Corpus):
        return source if isinstance(source, Table) else source.table
    if isinstance(source, str | Path):
        return read_table(source, options)
    if not isinstance(source, pd.DataFrame):
        items = list(source)
        if items and all(isinstance(item, Path) for item in items):
            return read_tables(items, options)
        source = pd.DataFrame({"text": pd.Series(items, dtype=object)})
    return frame_table(source, ReadContext("The data", options, LIMITS))
