"""A file's rows and columns, every cell as the text that was typed."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd

from ..core.digests import digest
from ..core.errors import TextstrataError
from ..core.notices import Notice
from .options import ReadOptions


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
        """Whether each row equals an earlier one in every column."""
        return self.frame.duplicated().to_numpy()

    def title(self, column: str) -> str:
        """A column's name for a reader: in a survey, with its question."""
        question = " ".join(self.questions.get(column, "").split())
        return f"{column}: {question}" if question and question != column else column

    def column(self, name: str) -> list[str]:
        if name not in self.frame.columns:
            raise TextstrataError(
                f"{self.name} has no column '{name}'. Choose from: {', '.join(self.columns)}."
            )
        return self.frame[name].tolist()
