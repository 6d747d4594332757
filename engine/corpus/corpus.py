"""The documents of a table: which rows, which text, which known classes."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
import pandas as pd

from ..core.arrays import Ints, sample_rows
from ..core.errors import TextstrataError
from ..core.unicode import normalise
from ..core.units import Texts
from .guess import guess_text_columns
from .schema import Schema, schema_of
from .selection import Selection, meeting
from .table import Table

REMOVED_POST = re.compile(r"\[ ?(?:deleted|removed)(?: by \w{1,20})? ?]", re.I)
MAX_CATEGORIES = 100  # a confusion matrix with more rows cannot be read
ALL_ROWS = Selection()


@dataclass(frozen=True, eq=False)
class Corpus:
    """Document i has the text `texts[i]` and is row `rows[i]` of the table."""

    table: Table
    text_columns: tuple[str, ...]
    label_column: str | None
    rows: Ints
    texts: Texts
    selection: Selection = ALL_ROWS
    """How the rows were chosen."""
    types: dict[str, str] = field(default_factory=dict)
    """The types that a person gave to columns, in place of the schema's guesses."""

    def __len__(self) -> int:
        return len(self.texts)

    @cached_property
    def labels(self) -> tuple[str, ...] | None:
        """The known class of each document, "" where it has none. For scoring only."""
        return None if self.label_column is None else self.categories(self.label_column)

    @property
    def schema(self) -> Schema:
        return schema_of(self.table, self.text_columns, self.types)

    @property
    def title(self) -> str:
        """The text columns, for a reader."""
        return ", ".join(map(self.table.title, self.text_columns))

    @property
    def label_title(self) -> str:
        return self.table.title(self.label_column or "")

    @property
    def question(self) -> str:
        """What the texts answer, if they are a survey's: the row under the header, or a header
        that reads as a sentence."""
        asked = (self.table.questions.get(column, column) for column in self.text_columns)
        return " ".join(q for q in asked if len(q.split()) > 3 or q.endswith(("?", "？")))

    @cached_property
    def n_repeats(self) -> int:
        """Documents whose rows repeat an earlier row in every column."""
        if self.texts.n_distinct == len(self):
            return 0
        return int(self.table.given_frame.iloc[self.rows].duplicated().sum())

    def column(self, name: str) -> list[str]:
        """Return one cell for each document."""
        cells = self.table.column(name)
        return [cells[row] for row in self.rows]

    def categories(self, name: str) -> tuple[str, ...]:
        """Return a column as classes, with one spelling for cells that differ in case or spaces."""
        spelling: dict[str, str] = {}
        cells = (_canonical(cell) for cell in self.column(name))
        return tuple(spelling.setdefault(cell.casefold(), cell) for cell in cells)

    @cached_property
    def category_columns(self) -> list[str]:
        """The columns with few enough values to be read as classes."""
        counts = {name: len(set(self.categories(name)) - {""}) for name in self.table.columns}
        return [name for name, count in counts.items() if 1 < count <= MAX_CATEGORIES]

    def at(self, positions: Ints) -> "Corpus":
        """Keep only these documents."""
        return replace(self, rows=self.rows[positions], texts=self.texts.at(positions))

    @cached_property
    def lengths(self) -> Ints:
        """Characters in each document."""
        return np.array([len(text) for text in self.texts])

    @cached_property
    def class_sizes(self) -> dict[str, int]:
        """Documents in each known class, the largest first."""
        known = pd.Series([label for label in self.labels or () if label], dtype=object)
        return {str(name): int(size) for name, size in known.value_counts().items()}


def _canonical(cell: str) -> str:
    """Spell a cell one way, whichever system wrote its accents and line ends."""
    return normalise("NFC", cell.strip()).replace("\r\n", "\n").replace("\r", "\n")


def _text_cell(cell: str) -> str:
    """Return a cell's text, which is blank where a forum only says that a post is gone."""
    return "" if REMOVED_POST.fullmatch(text := _canonical(cell)) else text


def make_corpus(
    table: Table,
    text: str | Sequence[str] = (),
    label: str | None = None,
    selection: Selection = ALL_ROWS,
    types: Mapping[str, str] | None = None,
) -> Corpus:
    """Make documents of the selected rows that have text. Text columns are joined."""
    sample, seed = selection.sample, selection.seed
    types = dict(types or {})
    if seed < 0:
        raise TextstrataError(f"The seed is {seed}. Give one from 0 up.")
    columns = ((text,) if isinstance(text, str) else tuple(text)) or guess_text_columns(table)
    if not columns:
        raise TextstrataError(
            f"{table.name} has no column of text. Its columns are: {', '.join(table.columns)}. "
            "Name the one to cluster, or choose another file."
        )
    if label is not None:
        table.column(label)
    if sample is not None and sample < 1:
        raise TextstrataError(f"A sample of {sample} rows holds nothing. Ask for 1 or more.")
    joined = [
        "\n".join(filter(None, map(_text_cell, cells)))
        for cells in zip(*map(table.column, columns), strict=True)
    ]
    rows = np.flatnonzero([bool(text) for text in joined])
    if not len(rows):
        raise TextstrataError(
            f"Every cell of '{', '.join(columns)}' in {table.name} is blank. Choose another column."
        )
    rows = rows[meeting(table, selection.where, types)[rows]]
    if not len(rows):
        raise TextstrataError(
            f"No row of {table.name} with text meets '{' and '.join(selection.where)}'. "
            "Check the value's spelling, or widen the condition.",
            "where",
        )
    if selection.once:
        rows = rows[~table.is_repeat[rows]]
    if sample and sample >= len(rows):
        selection = replace(selection, sample=None)
    rows = rows[sample_rows(len(rows), sample or len(rows), seed)]
    return Corpus(table, columns, label, rows, Texts(joined[row] for row in rows), selection, types)
