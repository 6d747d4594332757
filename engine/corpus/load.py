"""A corpus from whatever a program has."""

from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from dataclasses import replace
from pathlib import Path
from typing import TypeAlias

import pandas as pd

from .context import LIMITS, ReadContext
from .corpus import Corpus, make_corpus
from .frames import as_frame, frame_table
from .guess import doubt_about, guess_label_column, guess_text_columns
from .read import read_table, read_tables
from .samples import public
from .schema import check_types
from .selection import Selection
from .table import Format, ReadOptions, Table

Source: TypeAlias = (
    str | Path | pd.DataFrame | Iterable[str] | Iterable[Path] | Mapping | Table | Corpus
)


def load(
    source: Source,
    *,
    text: str | Sequence[str] = (),
    label: str | None = None,
    where: str | Sequence[str] = (),
    once: bool = False,
    sample: int | None = None,
    seed: int = 0,
    types: Mapping[str, str] | None = None,
    format: Format | None = None,
    encoding: str | None = None,
    delimiter: str | None = None,
    sheet: str | None = None,
    header: int | None = None,
    skip: int | None = None,
) -> Corpus:
    """Load a corpus from a file, a folder, Paths, hub:NAME, a table in memory or a list of texts.

    Columns that are not named are guessed; `label=""` means none. `where` keeps the rows that
    meet a condition, such as "rating <= 3". `once` leaves out rows that are repeated whole, and
    `sample` draws that many of the rest. `types` overrules the guessed types of columns, as in
    {"rating": "5 to 1"}. The other arguments override the reader's guesses.
    """
    if isinstance(source, Corpus):
        check_types(source.table, types or {})
        return replace(source, types={**source.types, **types}) if types else source
    options = ReadOptions(
        format, encoding, delimiter, None if sheet is None else str(sheet), header, skip
    )
    table, columns, label = open_source(source, text, label, options)
    if known := public(source):
        sample = known.sample if sample is None else sample
    conditions = (where,) if isinstance(where, str) else tuple(where)
    check_types(table, types or {})
    return make_corpus(table, columns, label, Selection(conditions, once, sample, seed), types)


def open_source(
    source: Source, text: str | Sequence[str], label: str | None, options: ReadOptions
) -> tuple[Table, tuple[str, ...], str | None]:
    """Return the table, its text columns and its label column, each as given or else guessed."""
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
    items = list(source) if isinstance(source, Iterator) else source
    if isinstance(items, Sequence | Set) and items and all(isinstance(i, Path) for i in items):
        return read_tables(list(items), options)
    return frame_table(as_frame(items), ReadContext("The data", options, LIMITS))
