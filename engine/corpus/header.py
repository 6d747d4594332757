"""Find the column names among the first rows, by how they differ from the cells below them."""

import re
from collections import Counter
from collections.abc import Sequence
from statistics import median
from typing import NamedTuple

from . import names
from .values import MISSING, is_number_or_date

MAX_HEADER_ROW = 30
SAMPLE_ROWS = 60
SAMPLE_COLUMNS = 100
SURE = 1.0  # the sum of votes that settles a header
KNOWN_NAME = 3  # the vote for a common column name, such as "text"
_QUALTRICS = re.compile(r"q(id)?\d+.*|v\d+|startdate|responseid")


class Row(NamedTuple):
    line: int
    cells: list[str]


def is_name(cell: str) -> bool:
    """Short, and not a sentence. A blank one passes."""
    text = cell.strip()
    wide = sum(char > "\u2e7f" for char in text[:50])  # one such character is about half a word
    short = len(text) <= 50 and len(text.split()) + wide / 2 <= 5
    return short and not text.endswith((".", "!", "。", "！")) and not is_number_or_date(text)


class ColumnProfile:
    """What the cells of a column are like."""

    def __init__(self, cells: Sequence[str]) -> None:
        self.cells = [cell for cell in map(str.strip, cells) if cell.lower() not in MISSING]
        self.counts = Counter(cell.casefold() for cell in self.cells)
        self.shapes = Counter(map(_shape, self.cells))
        self.lengths = sorted(map(len, self.cells))
        self.values = self._most(sum(map(is_number_or_date, self.cells)))
        self.prose = not self.values and self._most(sum(not is_name(c) for c in self.cells), 0.5)
        self.classes = len(self.counts) <= len(self.cells) / 2
        self.questions = self._most(sum(cell.endswith(("?", "？")) for cell in self.cells), 0.2)

    def _most(self, count: int, share: float = 0.75) -> bool:
        return count > share * len(self.cells)

    def vote(self, cell: str, counted: bool) -> float:
        """Positive if the cell reads as this column's name, negative if as one of its cells.

        `counted` says that the cell is itself among those that the column was described from.
        """
        cell = cell.strip()
        if cell.lower() in MISSING:
            return 0
        known = names.key(cell) in names.COMMON and not cell.endswith((".", "!", "?"))
        repeated = self.counts[cell.casefold()] > (1 if counted else 0)
        if repeated and not (known and self.prose):
            return 0 if known else -1.5
        if known:
            return KNOWN_NAME
        if not self.cells:
            return 0
        if is_number_or_date(cell):
            return -2 if self.values and self.lengths[0] <= len(cell) <= self.lengths[-1] else -0.5
        if self.values:
            return 2
        if "9" in (shape := _shape(cell)) and self._most(self.shapes[shape]):
            return -2  # a code like the others
        if cell.endswith(("?", "？", ":")) and not self.questions:
            return 1
        if self.prose and not self.classes:
            if not is_name(cell):
                return -1
            return 1 if len(cell) < min(median(self.lengths) / 2, self.lengths[0] + 1) else 0.5
        return 0.5 if self.classes else 0


def _shape(cell: str) -> str:
    return re.sub(r"\d+", "9", re.sub(r"[^\W\d]+", "a", cell[:40]))


class HeaderFinder:
    """Compares each of a table's first rows with the columns below it."""

    def __init__(self, rows: Sequence[Row]) -> None:
        self.rows = rows[: MAX_HEADER_ROW + SAMPLE_ROWS]
        self.start = min(MAX_HEADER_ROW, max(1, len(self.rows) // 3))
        body = self.rows[self.start :]
        width = min(SAMPLE_COLUMNS, max(len(row.cells) for row in self.rows))
        self.columns = [
            ColumnProfile([row.cells[c] for row in body if c < len(row.cells)])
            for c in range(width)
        ]

    def votes(self, i: int) -> list[float]:
        cells = zip(self.columns, self.rows[i].cells, strict=False)
        return [column.vote(cell, counted=i >= self.start) for column, cell in cells]

    def filled(self, i: int) -> int:
        return sum(bool(cell.strip()) for cell in self.rows[i].cells[:SAMPLE_COLUMNS])

    def header(self) -> tuple[int | None, bool]:
        """Which row holds the names, if any, and whether that is beyond doubt."""
        first = [cell for cell in self.rows[0].cells if cell]
        if first and first == [str(n) for n in range(len(first))] and self.columns[-1].cells:
            return 0, len(first) > 1  # a data frame that had no names
        for i, row in enumerate(self.rows[:MAX_HEADER_ROW]):
            if i and _import_ids(row):
                return (i - 2 if i > 1 and self.filled(i - 2) > self.filled(i) / 2 else i - 1), True
        best, evidence = 0, sum(self.votes(0))
        for i in range(1, min(MAX_HEADER_ROW, len(self.rows) - 1)):
            votes = self.votes(i)
            wider = (
                self.filled(i) > 2 * self.filled(best) or self.filled(i) > self.filled(best) == 1
            )
            better = sum(votes) > evidence or (wider and evidence < KNOWN_NAME and min(votes) >= 0)
            if sum(votes) >= SURE and better and self._only_titles_above(i, votes):
                best, evidence = i, sum(votes)
        if len(self.rows) == 1 and evidence < SURE and not all(map(is_name, self.rows[0].cells)):
            return None, False
        return (best if evidence >= 0 else None), evidence >= SURE

    def _only_titles_above(self, i: int, votes: list[float]) -> bool:
        if any(row.cells == self.rows[i].cells for row in self.rows[:i]):
            return False
        narrow = all(self.filled(j) < self.filled(i) for j in range(i))
        gaps = [b.line - a.line > 1 for a, b in zip(self.rows[:i], self.rows[1:], strict=False)]
        apart = gaps[-1] and not any("\n" in cell for cell in self.rows[i - 1].cells)
        named = any(v == KNOWN_NAME and c.prose for v, c in zip(votes, self.columns, strict=False))
        headed = any(
            self.filled(j) >= self.filled(i) and KNOWN_NAME in self.votes(j)[1:] for j in range(i)
        )
        clean = min(votes) >= 0 and not headed
        if len(self.columns) == 1:  # a short answer such as "Comments" proves little
            remarks = all(row.cells[0].startswith("#") for row in self.rows[:i])
            return named and (remarks or (i <= 3 and (any(gaps) or self.votes(0)[0] <= 0)))
        return narrow or (clean and sum(votes) > 2 and (apart or (named and i <= 5)))

    def extra_rows(self, header: int) -> int:
        """How many rows under the header describe the columns, as survey tools write them."""
        below = self.rows[header + 1 : header + 3]
        for count, row in enumerate(below, 1):
            if _import_ids(row):
                return count
        if len(below) < 2:
            return 0
        keys = [names.key(cell) for cell in self.rows[header].cells]
        second = [names.key(cell) for cell in below[0].cells]
        votes = self.votes(header + 1)
        echoed = any(a == b != "" for a, b in zip(keys, second, strict=False)) and keys != second
        survey = any(map(_QUALTRICS.fullmatch, keys))
        monkey = "openendedresponse" in second
        unlike = sum(votes) >= SURE and min(votes) >= -1
        return int(monkey or (survey and (unlike or echoed)) or (echoed and unlike))


def _import_ids(row: Row) -> bool:
    filled = [cell for cell in row.cells if cell]
    return sum(bool(re.match(r"""\{\s*["']ImportId""", cell)) for cell in filled) > len(filled) / 2
