"""A file's rows and columns, every cell as the text that was typed."""

from dataclasses import dataclass, field
from functools import cached_property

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

    def __len__(self) -> int:
        return len(self.frame)

    @property
    def columns(self) -> list[str]:
        return list(self.frame.columns)

    @cached_property
    def digest(self) -> str:
        return digest(*(digest(name, *self.column(name)) for name in self.columns))

    def column(self, name: str) -> list[str]:
        if name not in self.frame.columns:
            raise TextstrataError(
                f"{self.name} has no column '{name}'. Choose from: {', '.join(self.columns)}."
            )
        return self.frame[name].tolist()
