"""One reading of a file: the limits that it keeps, and what it has to report."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import pandas as pd

from ..core.errors import TextstrataError
from ..core.notices import Notice, Severity
from ..core.wording import counted, listed
from .options import ReadOptions
from .table import Table

_SURROGATE = re.compile("[\ud800-\udfff]")


@dataclass(frozen=True)
class Limits:
    """The most that is read. Each is checked before the memory for it is taken."""

    bytes: int = 500_000_000
    unpacked_bytes: int = 500_000_000
    rows: int = 2_000_000
    columns: int = 5_000
    cells: int = 50_000_000
    files: int = 200_000

    def within(self, most_bytes: int | None) -> "Limits":
        """The limits of a server that takes only files of this size."""
        if most_bytes is None:
            return self
        return replace(
            self,
            bytes=min(self.bytes, most_bytes),
            unpacked_bytes=min(self.unpacked_bytes, 5 * most_bytes),
            rows=min(self.rows, most_bytes // 100),
            cells=min(self.cells, most_bytes // 4),
        )


LIMITS = Limits()


@dataclass
class ReadContext:
    """Passed through the stages of reading, each of which adds what it found."""

    name: str
    options: ReadOptions
    """What the user said."""
    limits: Limits
    found: ReadOptions = field(default_factory=ReadOptions)
    """What was used, whether said or guessed."""
    notes: list[str] = field(default_factory=list)
    warnings: list[Notice] = field(default_factory=list)
    sheets: tuple[str, ...] = ()
    questions: dict[str, str] = field(default_factory=dict)
    unpacked: int = 0

    def used(self, **fields: Any) -> None:
        self.found = replace(self.found, **fields)

    def warn(self, message: str, *options: str, severity: Severity = "warning") -> None:
        self.warnings.append(Notice(whole_characters(message), severity, options))

    def check(self, **amounts: int) -> None:
        """Refuse an amount that is past the limit of the same name."""
        for what, amount in amounts.items():
            if amount > (most := getattr(self.limits, what)):
                limit = f"{most:,} {what}"
                if what.endswith("bytes"):
                    limit = f"{most / 1e6:,g} MB"
                if what == "unpacked_bytes":
                    limit += " once unpacked"
                raise TextstrataError(
                    f"{self.name} is too large: it is past the limit of {limit}. "
                    "Split it, or keep only the rows and columns that you need."
                )

    def check_shape(self, rows: int, columns: int) -> None:
        self.check(rows=rows, columns=columns, cells=rows * columns)

    def unpack(self, n_bytes: int) -> None:
        """Count bytes that come out of a packed file."""
        self.unpacked += n_bytes
        self.check(unpacked_bytes=self.unpacked)

    def empty(self) -> TextstrataError:
        return TextstrataError(f"{self.name} is empty: it has no rows. Choose a file with texts.")

    def damaged(self, kind: str, cause: object) -> TextstrataError:
        return TextstrataError(
            f"{self.name} cannot be read as {kind}: {str(cause)[:200].strip(' .')}. "
            "It may be damaged or cut short. Export it again, or save it as CSV."
        )

    def table(self, names: Sequence[str], columns: Sequence[Sequence[str]]) -> Table:
        """The end of every reading. Blank and repeated names are mended here."""
        if not columns or not len(columns[0]):
            raise self.empty()
        self.check_shape(len(columns[0]), len(columns))
        distinct = distinct_names(names)
        if renamed := [new for new, old in zip(distinct, names, strict=True) if new != old.strip()]:
            self.notes.append(f"Blank or repeated column names became {listed(renamed)}.")
        cells = {name: self._strings(c) for name, c in zip(distinct, columns, strict=True)}
        notes, warnings = tuple(dict.fromkeys(self.notes)), tuple(dict.fromkeys(self.warnings))
        return Table(
            whole_characters(self.name),
            pd.DataFrame(cells),
            tuple(map(whole_characters, notes)),
            warnings,
            self.found,
            tuple(map(whole_characters, self.sheets)),
            self.questions,
            self.options.flags,
        )

    def _strings(self, cells: Sequence[str]) -> pd.Series:
        try:
            return pd.Series(cells, dtype="str")
        except UnicodeError:
            count = sum(len(_SURROGATE.findall(cell)) for cell in cells)
            self.warn(f"{counted(count, 'broken character')} became �.")
            return pd.Series([whole_characters(cell) for cell in cells], dtype="str")


def whole_characters(text: str) -> str:
    """Without the halves of surrogate pairs, which no file can hold."""
    return _SURROGATE.sub("�", text)


def distinct_names(names: Sequence[str]) -> list[str]:
    """Blank names become column_3 and repeats name_2, never taking another column's name."""
    given = [whole_characters(name).strip() for name in names]
    taken, result = set(given), dict[str, None]()
    for position, name in enumerate(given, 1):
        if not name or name in result:
            stem, number = (name, 2) if name else ("column", position)
            while (name := f"{stem}_{number}") in taken:
                number += 1
            taken.add(name)
        result[name] = None
    return list(result)


def on_lines(lines: Sequence[int]) -> str:
    return f"line {lines[0]}" if len(lines) == 1 else f"lines {listed(lines)}"
