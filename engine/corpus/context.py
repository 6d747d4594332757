"""The state of reading one file: its options, its limits and the notices so far."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import pandas as pd

from ..core.errors import TextstrataError
from ..core.notices import Notice, Severity
from ..core.wording import counted, listed
from .table import ReadOptions, Table

_SURROGATE = re.compile("[\ud800-\udfff]")


class Row(NamedTuple):
    line: int
    cells: list[str]


@dataclass(frozen=True)
class Limits:
    """The most that is read. Each is checked before the memory for it is taken."""

    bytes: int = 500_000_000
    unpacked_bytes: int = 500_000_000
    rows: int = 2_000_000
    columns: int = 5_000
    cells: int = 50_000_000
    files: int = 200_000

    def within(self, max_bytes: int | None) -> "Limits":
        """Return the limits of a server that takes only files of this size."""
        if max_bytes is None:
            return self
        return replace(
            self,
            bytes=min(self.bytes, max_bytes),
            unpacked_bytes=min(self.unpacked_bytes, 5 * max_bytes),
            rows=min(self.rows, max_bytes // 100),
            cells=min(self.cells, max_bytes // 4),
        )


LIMITS = Limits()


@dataclass
class ReadContext:
    """Passed through the stages of reading, each of which adds what it found."""

    name: str
    options: ReadOptions
    """What the user gave."""
    limits: Limits
    used_options: ReadOptions = field(default_factory=ReadOptions)
    """What was used, whether given or guessed."""
    notes: list[str] = field(default_factory=list)
    warnings: list[Notice] = field(default_factory=list)
    sheets: tuple[str, ...] = ()
    questions: dict[str, str] = field(default_factory=dict)
    unpacked: int = 0

    def used(self, **fields: Any) -> None:
        """Record the options that the file is being read with."""
        self.used_options = replace(self.used_options, **fields)

    def warn(self, message: str, *options: str, severity: Severity = "warning") -> None:
        self.warnings.append(Notice(replace_surrogates(message), severity, options))

    def check(self, **amounts: int) -> None:
        """Refuse an amount that is past the limit of the same name."""
        for what, amount in amounts.items():
            if amount > (maximum := getattr(self.limits, what)):
                limit = f"{maximum:,} {what}"
                if what.endswith("bytes"):
                    limit = f"{maximum / 1e6:,g} MB"
                if what == "unpacked_bytes":
                    limit += " once unpacked"
                raise TextstrataError(
                    f"{self.name} is too large: it is past the limit of {limit}. "
                    "Split it, or keep only the rows and columns that you need."
                )

    def check_shape(self, rows: int, columns: int) -> None:
        self.check(rows=rows, columns=columns, cells=rows * columns)

    def limited(self, rows: Iterable[Row]) -> Iterator[Row]:
        """Yield the rows that have cells, until there are too many. A header is not counted."""
        kept, limits = 0, self.limits
        for seen, row in enumerate(rows):
            if row.cells:
                kept += 1
                yield row
            # An empty line counts as a third of a row, so that a flood of them ends too.
            if kept > limits.rows + 1 or seen > 3 * limits.rows or len(row.cells) > limits.columns:
                self.check(columns=len(row.cells), rows=seen)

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
        """Build the Table, with blank and repeated column names made distinct."""
        if not columns or not len(columns[0]):
            raise self.empty()
        self.check_shape(len(columns[0]), len(columns))
        distinct = distinct_names(names)
        if renamed := [new for new, old in zip(distinct, names, strict=True) if new != old.strip()]:
            self.notes.append(f"Blank or repeated column names became {listed(renamed)}.")
        cells = {name: self._strings(c) for name, c in zip(distinct, columns, strict=True)}
        notes, warnings = tuple(dict.fromkeys(self.notes)), tuple(dict.fromkeys(self.warnings))
        return Table(
            replace_surrogates(self.name),
            pd.DataFrame(cells),
            tuple(map(replace_surrogates, notes)),
            warnings,
            self.used_options,
            tuple(map(replace_surrogates, self.sheets)),
            self.questions,
            self.options.flags,
        )

    def _strings(self, cells: Sequence[str]) -> pd.Series:
        try:
            return pd.Series(cells, dtype="str")
        except UnicodeError:
            count = sum(len(_SURROGATE.findall(cell)) for cell in cells)
            self.warn(f"{counted(count, 'broken character')} became �.")
            return pd.Series([replace_surrogates(cell) for cell in cells], dtype="str")


def replace_surrogates(text: str) -> str:
    """Replace the halves of surrogate pairs, which no file can hold."""
    return _SURROGATE.sub("�", text)


def distinct_names(names: Sequence[str]) -> list[str]:
    """Rename blanks to column_3 and repeats to name_2, never taking another column's name."""
    given = [replace_surrogates(name).strip() for name in names]
    taken, result = set(given), dict[str, None]()
    last: dict[str, int] = {}  # each stem's search resumes here, so many repeats stay cheap
    for position, name in enumerate(given, 1):
        if not name or name in result:
            stem = name
            number = max(last.get(stem, 0), 2 if stem else position)
            while (name := f"{stem or 'column'}_{number}") in taken:
                number += 1
            taken.add(name)
            last[stem] = number
        result[name] = None
    return list(result)


def on_lines(lines: Sequence[int]) -> str:
    return f"line {lines[0]}" if len(lines) == 1 else f"lines {listed(lines)}"
