"""Make a Table from the rows of a delimited file or a sheet: find its header, and even its rows."""

import re
from collections import Counter
from collections.abc import Sequence
from statistics import median

import numpy as np

from ..core.errors import TextstrataError
from ..core.wording import counted, listed
from .context import ReadContext, Row, distinct_names, on_lines
from .guess import COMMON_NAMES, name_key
from .table import Table
from .values import MISSING, is_number_or_date, numbers

EXTRA = "extra_fields"
TOTALS = ("total", "totals", "grand total", "sum", "summe", "gesamt", "合計", "合计")
MAX_HEADER_ROW = 30  # room for the details that an export puts above its table
SAMPLE_ROWS = 60  # enough to see what a column is like
SAMPLE_COLUMNS = 100
SURE = 1.0  # the sum of votes that settles a header
KNOWN_NAME = 3  # the vote for a common column name, such as "text"
_QUALTRICS = re.compile(r"q(id)?\d+.*|v\d+|startdate|responseid")


def grid_table(rows: list[Row], context: ReadContext, delimiter: str = "") -> Table:
    """Set aside what is not data, and give every row the same width."""
    if any(len(row.cells) > 1 for row in rows):  # in one column, a written blank is a row
        full = [row for row in rows if any(row.cells) and not _blank_line(row)]
        if empty := len(rows) - len(full):
            context.notes.append(f"{counted(empty, 'empty row')} set aside.")
        rows = full
    if not any(any(row.cells) for row in rows):
        raise context.empty()
    names, questions, body = _split_header(rows, context)
    if not body:
        raise TextstrataError(
            f"{context.name} is empty below its header. Choose a file with rows of text or, "
            "if that line is itself a text, say that there is no header.",
            "header 0",
        )
    if len(last := body[-1].cells) > 1 and last[0].strip(" :").lower() in TOTALS:
        if _sums_a_column(body):
            context.warn(f"Set aside as a row of totals: line {body.pop().line}.", severity="note")
        else:
            context.warn(
                f"Line {body[-1].line} begins like a row of totals, but sums no column. It is "
                "kept as a row: if it is no document, delete it from the file."
            )
    names, columns = _columns(names, body, context, delimiter)
    used = [c for c, name in enumerate(names) if name.strip() or any(columns[c])] or [0]
    kept = [names[c] for c in used]
    for c, name in zip(used, distinct_names(kept), strict=True):
        if c < len(questions) and questions[c].strip() not in ("", name):
            context.questions[name] = questions[c].strip()
    return context.table(kept, [columns[c] for c in used])


def _sums_a_column(rows: list[Row]) -> bool:
    """Tell whether a cell of the last row is the sum of the two or more numbers above it."""
    for c in range(1, len(rows[-1].cells)):
        values = numbers([row.cells[c] if c < len(row.cells) else "" for row in rows])
        if values is None or np.count_nonzero(np.nan_to_num(values[:-1])) < 2:
            continue
        if np.isclose(np.nansum(values[:-1]), values[-1]):
            return True
    return False


def _blank_line(row: Row) -> bool:
    return len(row.cells) == 1 and row.cells[0].isspace()


def _split_header(rows: list[Row], context: ReadContext) -> tuple[list[str], list[str], list[Row]]:
    """Return the names, the questions that a survey puts under them, and the rows of data."""
    given = context.options.header
    if given is None:
        at, sure = HeaderFinder(rows).header()
    else:
        at, sure = next((i for i, row in enumerate(rows) if row.line == given), None), True
        if given and at is None:
            raise TextstrataError(
                f"Line {given} of {context.name} is empty, inside a cell or past the end, so it "
                "cannot be the header. Give another line, or 0 for no header."
            )
    if at is None:
        context.used(header=0, skip=context.options.skip or 0)
        context.notes.append("There is no header, so the columns are numbered.")
        if not sure:
            context.warn(
                f"Line {rows[0].line} looks like data, so it is read as a row. If it holds the "
                f"column names, make it the header.",
                f"header {rows[0].line}",
            )
        return [], [], rows[context.options.skip or 0 :]
    header = rows[at]
    skip = (
        HeaderFinder(rows[at:]).extra_rows(0)
        if context.options.skip is None
        else context.options.skip
    )
    extra, body = rows[at + 1 : at + 1 + skip], rows[at + 1 + skip :]
    context.used(header=header.line, skip=skip)
    context.notes.append(f"The header is on line {header.line}.")
    if not sure:
        context.warn(
            f"Line {header.line} ({listed(header.cells, 3)}) is read as the column names. "
            "If it is data, say that there is no header.",
            "header 0",
        )
    if at:
        lines, first = on_lines([row.line for row in rows[:at]]), " ".join(rows[0].cells).strip()
        message = f"Set aside above the header: {lines} ('{first[:60]}')."
        if given is None:
            context.warn(f"{message} Another can be the header.", "header", severity="note")
        else:
            context.notes.append(message)
    if extra:
        lines = on_lines([row.line for row in extra])
        message = f"Set aside under the header, as question texts or import ids: {lines}."
        if context.options.skip is None:
            context.warn(f"{message} To keep them, skip no rows.", "skip 0", severity="note")
        else:
            context.notes.append(message)
    if len(header.cells) > 1:
        repeats = [row.cells for row in (header, *extra[:2])]
        if again := [row.line for row in body if _without_bom(row) in repeats]:
            context.warn(
                f"Set aside as a repeat of the header: {on_lines(again)}.", severity="note"
            )
            body = [row for row in body if _without_bom(row) not in repeats]
    questions = extra[0].cells if extra and "ImportId" not in extra[0].cells[0] else []
    return header.cells, questions, body


def _without_bom(row: Row) -> list[str]:
    """Drop the byte-order mark that stays where files were joined end to end."""
    first = row.cells[0]
    return [first[1:].strip('"'), *row.cells[1:]] if first.startswith("\ufeff") else row.cells


def _columns(
    names: list[str], body: list[Row], context: ReadContext, delimiter: str
) -> tuple[list[str], list[list[str]]]:
    widths = Counter(len(row.cells) for row in body)
    if not names:
        usual = Counter(len(_rejoined(row.cells, delimiter)) for row in body[:1000])
        width = (widths if len(widths) == 1 else usual).most_common(1)[0][0]
        names = [f"column_{c + 1}" for c in range(width)]
    elif len(widths) == 1 and (surplus := len(body[0].cells) - len(names)) > 0:
        names = _widened(names, surplus, body, context, delimiter)
    width = len(names)
    context.check_shape(len(body), width)
    short, mended, extras, rows = [], [], {}, []
    for line, cells in body:
        if len(cells) < width:
            short.append(line)
            cells = cells + [""] * (width - len(cells))
        elif any(cells[width:]):
            if len(joined := _rejoined(cells, delimiter)) == width:
                mended.append(line)
                cells = joined
            else:
                extras[line] = (delimiter or ",").join(cells[width:])
        rows.append(cells)
    columns = [[cells[c] for cells in rows] for c in range(width)]
    for lines, fault, remedy in (
        (short, "few", "The missing cells are blank."),
        (mended, "many", f"Each '{delimiter} ' there is read as part of the text."),
        (list(extras), "many", f"The surplus is in the column {EXTRA}; check those rows."),
    ):
        if lines:
            context.warn(
                f"Kept {counted(len(lines), 'row')} with too {fault} fields, "
                f"on {on_lines(lines)}. {remedy}"
            )
    if extras:
        return [*names, EXTRA], [*columns, [extras.get(row.line, "") for row in body]]
    return names, columns


def _widened(
    names: list[str], surplus: int, body: list[Row], context: ReadContext, delimiter: str
) -> list[str]:
    """Add blank names to a header that is shorter than every row."""
    blank = not any(any(row.cells[len(names) :]) for row in body)
    if blank or all(len(_rejoined(row.cells, delimiter)) == len(names) for row in body):
        return names
    numbered = all(row.cells[0] == str(n) for n, row in enumerate(body, 1))
    in_front = surplus == 1 and numbered and "id" not in names[0].lower()  # as R writes a table
    context.warn(
        f"The header has {counted(len(names), 'name')} for {len(names) + surplus} fields, from "
        f"line {body[0].line} on. The {'first' if in_front else 'last'} are taken to have no name."
    )
    return ["", *names] if in_front else names + [""] * surplus


def _rejoined(cells: list[str], delimiter: str) -> list[str]:
    """Undo the cuts at a delimiter that has a space after it, as punctuation does."""
    if delimiter not in (",", ";"):
        return cells
    parts: list[list[str]] = []
    for cell in cells:
        if parts and cell.startswith(" "):
            parts[-1].append(cell)
        else:
            parts.append([cell])
    return [delimiter.join(part) for part in parts]


def is_name(cell: str) -> bool:
    """Tell whether a cell could name a column: it is blank, or short and no sentence."""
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
        """Vote above 0 if the cell reads as this column's name, and below 0 if as its data.

        `counted` says that the cell is itself among those that the column was described from.
        """
        cell = cell.strip()
        if cell.lower() in MISSING:
            return 0
        known = name_key(cell) in COMMON_NAMES and not cell.endswith((".", "!", "?"))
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
        """Find which row holds the names, if any, and whether that is beyond doubt."""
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
        """Count the rows under the header that describe the columns, as survey tools write them."""
        below = self.rows[header + 1 : header + 3]
        for count, row in enumerate(below, 1):
            if _import_ids(row):
                return count
        if len(below) < 2:
            return 0
        keys = [name_key(cell) for cell in self.rows[header].cells]
        second = [name_key(cell) for cell in below[0].cells]
        votes = self.votes(header + 1)
        echoed = any(a == b != "" for a, b in zip(keys, second, strict=False)) and keys != second
        survey = any(map(_QUALTRICS.fullmatch, keys))
        monkey = "openendedresponse" in second
        unlike = sum(votes) >= SURE and min(votes) >= -1
        return int(monkey or (survey and (unlike or echoed)) or (echoed and unlike))


def _import_ids(row: Row) -> bool:
    filled = [cell for cell in row.cells if cell]
    return sum(bool(re.match(r"""\{\s*["']ImportId""", cell)) for cell in filled) > len(filled) / 2
