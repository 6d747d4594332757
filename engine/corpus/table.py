"""A file's rows and columns, every cell as the text that was typed, and how the file was read."""

import codecs
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, get_args

import numpy as np
import pandas as pd

from ..core.digests import digest
from ..core.errors import TextstrataError
from ..core.notices import Notice

Format = Literal["table", "lines", "json", "document", "records"]
FORMATS: tuple[Format, ...] = get_args(Format)
DELIMITERS = {"comma": ",", "semicolon": ";", "tab": "\t", "bar": "|", "none": ""}


@dataclass(frozen=True)
class ReadOptions:
    """None means: guess. A field that does not apply to a file's format is ignored."""

    format: Format | None = None
    """How a file of plain text is cut up. Workbooks and Parquet files say for themselves."""
    encoding: str | None = None
    delimiter: str | None = None
    """A key of DELIMITERS, or one character."""
    sheet: str | None = None
    """A sheet of a workbook, a table among several files, or a list in a JSON object."""
    header: int | None = None
    """The line that holds the column names, from 1. 0 if there is none."""
    skip: int | None = None
    """Rows under the header that are not data."""

    @property
    def separator(self) -> str | None:
        """The delimiter itself; "" for a single column."""
        if self.delimiter is None:
            return None
        return "\t" if self.delimiter == r"\t" else DELIMITERS.get(self.delimiter, self.delimiter)

    @property
    def flags(self) -> tuple[str, ...]:
        given = [(name, value) for name, value in vars(self).items() if value is not None]
        return tuple(word for name, value in given for word in (f"--{name}", str(value)))

    def check(self) -> None:
        if self.format not in (None, *FORMATS):
            raise TextstrataError(
                f"There is no format '{self.format}'. Choose from: {', '.join(FORMATS)}."
            )
        if self.separator and (len(self.separator) > 1 or self.separator in '"\r\n'):
            raise TextstrataError(
                f"'{self.delimiter}' cannot be the delimiter. "
                f"Give one character, or one of: {', '.join(DELIMITERS)}."
            )
        if min(self.header or 0, self.skip or 0) < 0:
            raise TextstrataError("The header line and the rows to skip cannot be negative.")
        if self.encoding is not None:
            try:
                codecs.lookup(self.encoding)
                b"a\xff".decode(self.encoding, "replace")
            except (LookupError, ValueError):
                raise TextstrataError(
                    f"There is no encoding '{self.encoding}'. "
                    "Try utf-8, utf-16, cp1252, cp932, gb18030, cp950 or cp949."
                ) from None


@dataclass(frozen=True, eq=False)
class Table:
    """Cells are strings, blank ones are "", column names are distinct, and rows count from 0."""

    name: str
    frame: pd.DataFrame
    notes: tuple[str, ...] = ()
    """How the file was read."""
    warnings: tuple[Notice, ...] = ()
    """What was odd, or set aside."""
    options: ReadOptions = field(default_factory=ReadOptions)
    """What the reader was told or guessed. A field is None where it does not apply."""
    sheets: tuple[str, ...] = ()
    """The choices for `options.sheet`."""
    questions: dict[str, str] = field(default_factory=dict)
    """A survey's question texts, by column."""
    flags: tuple[str, ...] = ()
    """The overrides that were given, as words of the command line."""
    batch_column: str = ""
    """Names the file that each row came from, once further files have joined a project."""
    index: pd.Index | None = None
    """That of the data frame that the table was made from."""

    def __len__(self) -> int:
        return len(self.frame)

    @property
    def columns(self) -> list[str]:
        return list(self.frame.columns)

    @cached_property
    def digest(self) -> str:
        return digest(*(digest(name, *self.column(name)) for name in self.columns))

    @cached_property
    def is_repeat(self) -> np.ndarray:
        """Whether each row equals an earlier one in every column, whichever file it came from."""
        return self.given_frame.duplicated().to_numpy()

    @property
    def given_frame(self) -> pd.DataFrame:
        """The columns that came with the rows."""
        return self.frame.drop(columns=self.batch_column) if self.batch_column else self.frame

    @property
    def files(self) -> list[str]:
        """The name of each batch."""
        return self.frame[self.batch_column].unique().tolist() if self.batch_column else [self.name]

    def title(self, column: str) -> str:
        """Return a column's name for a reader: in a survey, with its question."""
        question = " ".join(self.questions.get(column, "").split())
        return f"{column}: {question}" if question and question != column else column

    def column(self, name: str) -> list[str]:
        if name not in self.frame.columns:
            raise TextstrataError(
                f"{self.name} has no column '{name}'. Choose from: {', '.join(self.columns)}."
            )
        return self.frame[name].tolist()
