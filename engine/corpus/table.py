"""A file's rows and columns, every cell as the text that was typed."""

from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from ..errors import TextstrataError
from ..storage.files import digest


@dataclass(frozen=True, eq=False)
class Table:
    """Cells are strings, blank ones are "", column names are distinct, and rows count from 0."""

    name: str
    frame: pd.DataFrame
    notes: tuple[str, ...] = ()
    """How the file was read."""
    warnings: tuple[str, ...] = ()
    """What was odd, or set aside."""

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
