"""Cut text into rows and fields: CSV, TSV and their kin."""

import csv
import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import chain, islice, zip_longest

from ..core.wording import counted
from .context import ReadContext, Row, on_lines
from .decode import INVALID
from .grid import is_name
from .table import DELIMITERS

CANDIDATES = "\t;|,"  # of two that fit equally well, the one that is rarer in prose
SAMPLE_ROWS = 200  # the three bound the cost of trying each delimiter on a huge file
SAMPLE_COLUMNS = 10_000
SAMPLE_CHARACTERS = 3_000_000
LINE = re.compile(r"[^\r\n]*+(?:\r\n?|\n)|[^\r\n]++")
_DECLARATION = re.compile(r'"?sep=([^"\r\n])"?[,;\t]*(?:\r\n?|\n)', re.IGNORECASE)

csv.field_size_limit(2**31 - 1)


@dataclass(frozen=True)
class Dialect:
    delimiter: str
    """Empty for a single column."""
    quote: str = '"'
    padded: bool = False
    """Whether a space follows each delimiter."""
    backslash: bool = False
    """Whether a quote inside quotes is written with a backslash, rather than twice."""

    def reader(self, lines: Iterable[str], quoted: bool = True) -> Iterator[list[str]]:
        return csv.reader(
            lines,
            delimiter=self.delimiter or INVALID,  # which no decoded text holds
            quotechar=self.quote,
            quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
            skipinitialspace=self.padded,
            strict=True,
        )


def choose_dialect(text: str, context: ReadContext, surely_table: bool) -> Dialect | None:
    """Find how the text is delimited. Return None if each line is better read as a document."""
    delimiter, head = context.options.separator, text[:SAMPLE_CHARACTERS]
    if declared := _DECLARATION.match(text):
        delimiter = declared[1] if delimiter is None else delimiter
        head = head[declared.end() :]
    if delimiter is None:
        fits = {d: _score(head, _dialect(head, d), surely_table) for d in CANDIDATES if d in head}
        delimiter = max(fits, key=fits.__getitem__) if any(fits.values()) else ""
        if not delimiter and not surely_table:
            return None
    return _dialect(head, delimiter)


def split(text: str, dialect: Dialect, context: ReadContext) -> list[Row]:
    """Split every line that holds anything, with its number."""
    names = {char: name for name, char in DELIMITERS.items()}
    name = names.get(dialect.delimiter, dialect.delimiter)
    context.used(format="table", delimiter=name)
    context.notes.append(
        f"The delimiter is: {name}." if dialect.delimiter else "It has one column."
    )
    if dialect.delimiter:
        context.check(cells=text.count(dialect.delimiter))
    first = 1
    if declared := _DECLARATION.match(text):
        text, first = text[declared.end() :], 2
    strays: list[int] = []
    rows = list(context.limited(_rows(text, dialect, first, strays)))
    if strays:
        context.warn(
            f"A cell opens a quote that does not close at its end, on {on_lines(strays)}. "
            "Quotes there are read as text: check those rows."
        )
    if joined := _merged_rows(rows, dialect.delimiter):
        context.warn(
            f"{counted(len(joined), 'quoted cell')} may hold whole rows, from {on_lines(joined)}. "
            "Check the file for a stray quote there."
        )
    return rows


def _rows(text: str, dialect: Dialect, number: int, strays: list[int]) -> Iterator[Row]:
    """Yield the rows, numbered by line, and add the lines that have a stray quote to `strays`.

    A record whose quotes do not pair up is read again line by line, so that it swallows no rows.
    """
    if dialect.backslash:
        text = re.sub(r'\\([\\"])', lambda escape: escape[1].replace('"', '""'), text)
    lines = (match[0] for match in LINE.finditer(text))
    record: list[str] = []  # the lines that the reader has taken for the current row

    def feed(resumed: list[str]) -> Iterator[str]:
        for line in chain(resumed, lines):
            record.append(line)
            yield line

    resumed: list[str] = []
    while True:
        try:
            for cells in dialect.reader(feed(resumed)):
                yield Row(number, cells)
                number += len(record)
                record.clear()
            return
        except csv.Error:
            resumed = [record.pop()] if len(record) > 1 else []  # it may open a sound record
        for line in record:
            try:
                cells = next(dialect.reader([line]))
            except csv.Error:
                cells = _split_ignoring_quotes(line, dialect)
                strays.append(number)
            yield Row(number, cells)
            number += 1
        record.clear()


def _split_ignoring_quotes(line: str, dialect: Dialect) -> list[str]:
    """Cut at every delimiter. Only a pair of quotes around a whole cell is removed."""
    cells = next(dialect.reader([line], quoted=False))
    whole = re.compile(f"{dialect.quote}(.*){dialect.quote} *")
    return [match[1] if (match := whole.fullmatch(cell)) else cell for cell in cells]


def _sample(head: str, dialect: Dialect) -> tuple[list[list[str]], int]:
    """Return the first rows, and how many of them have a stray quote."""
    strays: list[int] = []
    rows = islice(_rows(head, dialect, 1, strays), 2 * SAMPLE_ROWS)
    return [row.cells[:SAMPLE_COLUMNS] for row in rows if any(row.cells)][:SAMPLE_ROWS], len(strays)


def _dialect(head: str, delimiter: str) -> Dialect:
    """Return the plain dialect, unless the file shows the signs of another."""
    dialect = Dialect(delimiter)
    rows, strays = _sample(head, dialect)
    first = next((cells for cells in rows if len(cells) > 1), [])
    if first and all(cell.startswith(" ") and is_name(cell) for cell in first[1:]):
        dialect = replace(dialect, padded=is_name(first[0]) and len(first) == len(rows[0]))
    if first and all(re.fullmatch("'[^']+'", cell.strip()) for cell in first):
        return replace(dialect, quote="'")
    escaped = replace(dialect, backslash=True)
    return escaped if strays and '\\"' in head and _sample(head, escaped)[1] < strays else dialect


def _score(head: str, dialect: Dialect, surely_table: bool) -> float:
    """Score how well the delimiter explains the rows; 0 if it is only punctuation."""
    if head.count(dialect.delimiter, 0, 300_000) > 100_000:
        return math.inf  # a third of a large file, which the limits may well refuse
    rows, strays = _sample(head, dialect)
    widths = Counter(len(cells) for cells in rows if len(cells) > 1)
    if not widths:
        return 0
    width, count = widths.most_common(1)[0]
    top = next(i for i, cells in enumerate(rows) if len(cells) == width)
    titles = top if top <= min(10, 2 * count) else 0
    even = count / (len(rows) - titles / 2)

    def is_tight(cells: list[str]) -> bool:  # punctuation has a space after it
        return any(not cell.startswith(" ") or dialect.delimiter == "\t" for cell in cells[1:])

    def is_header(cells: list[str]) -> bool:
        return len(cells) > 1 and all(map(is_name, cells)) and (is_tight(cells) or even > 0.9)

    tight = sum(map(is_tight, rows)) / len(rows)
    opens = is_header(rows[0])
    named = opens or (top == titles and is_header(rows[top]))
    if len(rows[0]) == 1 and is_name(rows[0][0]) and not named and dialect.delimiter != "\t":
        return 0  # one column under its name
    if surely_table:
        fits = opens or (even >= 0.5 and (tight >= 0.5 or named))
    else:
        fits = even >= 0.9 and tight >= 0.9 and (dialect.delimiter == "\t" or len(rows) > 2)
    return max(0.01, even + tight / 2 + named / 2 + opens / 2 - strays / len(rows)) if fits else 0


def _merged_rows(rows: list[Row], delimiter: str) -> list[int]:
    """Find the rows with a cell whose inner lines are each delimited as a row is."""
    merged = []
    tight = re.compile(re.escape(delimiter) + r"(?! )")
    for row, following in zip_longest(rows, islice(rows, 1, None)):
        if (following is None or following.line - row.line > 2) and len(row.cells) > 1:
            inner = [line for cell in row.cells for line in LINE.findall(cell)[1:-1]]
            if all(re.fullmatch(r"[^,]*,\s*", line) for line in inner):  # none, or "Hello,"
                continue
            if all(len(tight.findall(line)) == len(row.cells) - 1 for line in inner):
                merged.append(row.line)
    return merged
