"""Cut text into rows and fields: CSV, TSV and their kin."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice, zip_longest

from ..core.wording import counted
from .context import ReadContext, on_lines
from .header import DEEPEST_HEADER, Row, is_name
from .options import DELIMITERS

CANDIDATES = "\t;|,"  # of two that fit equally well, the one that is rarer in prose
ROWS_LOOKED_AT = 200
CHARACTERS_LOOKED_AT = 3_000_000
LINE = re.compile(r"[^\r\n]*+(?:\r\n?|\n)|[^\r\n]++")
_DECLARATION = re.compile(r'"?sep=(.)"?[,;\t]*(?:\r\n?|\n)', re.IGNORECASE)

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


def choose_dialect(text: str, context: ReadContext, surely_table: bool) -> Dialect | None:
    """How the text is delimited, or None if it is better read as a document on each line."""
    delimiter, head = context.options.separator, text[:CHARACTERS_LOOKED_AT]
    if declared := _DECLARATION.match(text):
        delimiter = declared[1] if delimiter is None else delimiter
        head = head[declared.end() :]
    if delimiter is None:
        fits = {d: _fit(head, _refine(head, d), surely_table) for d in CANDIDATES if d in head}
        delimiter = max(fits, key=fits.__getitem__) if any(fits.values()) else ""
        if not delimiter and not surely_table:
            return None
    return _refine(head, delimiter)


def split(text: str, dialect: Dialect, context: ReadContext) -> list[Row]:
    """Every line that holds anything, with its number."""
    names = {char: name for name, char in DELIMITERS.items()}
    name = names.get(dialect.delimiter, dialect.delimiter)
    context.used(format="table", delimiter=name)
    context.notes.append(
        f"The delimiter is: {name}." if dialect.delimiter else "It has one column."
    )
    context.check(cells=text.count(dialect.delimiter) if dialect.delimiter else 0)
    if dialect.quote not in text:
        context.check(rows=fewest_rows(text))
    first = 1
    if declared := _DECLARATION.match(text):
        text, first = text[declared.end() :], 2
    strays: list[int] = []
    try:
        rows = _collect(_strict(text, dialect, first), context)
    except csv.Error:
        rows = _collect(_lenient(text, dialect, first, strays), context)
    if strays:
        context.warn(
            f"A cell opens a quote that does not close at its end, on {on_lines(strays)}. "
            "The quote is kept as text."
        )
    if joined := _swallowed(rows, dialect.delimiter):
        context.warn(
            f"{counted(len(joined), 'quoted cell')} may hold whole rows, from {on_lines(joined)}. "
            "Check the file for a stray quote there."
        )
    return rows


def fewest_rows(text: str) -> int:
    """A quick lower bound on the lines of data, leaving room for titles and a header."""
    return text.count("\n") - 2 * text.count("\n\n") - 2 * text.count("\n\r\n") - DEEPEST_HEADER


def _collect(rows: Iterator[Row], context: ReadContext) -> list[Row]:
    kept, limits = [], context.limits
    for seen, row in enumerate(rows):
        if row.cells:
            kept.append(row)
        # An empty line counts as a third of a row, so that a flood of them ends too.
        if len(kept) > limits.rows + 1 or seen > 3 * limits.rows or len(row.cells) > limits.columns:
            context.check(columns=len(row.cells), rows=seen)
    return kept


def _strict(text: str, dialect: Dialect, line: int) -> Iterator[Row]:
    """The quick way, for a file that keeps the rules."""
    if not dialect.delimiter or dialect.backslash:
        raise csv.Error
    reader = csv.reader(
        (match[0] for match in LINE.finditer(text)),
        delimiter=dialect.delimiter,
        quotechar=dialect.quote,
        skipinitialspace=dialect.padded,
        strict=True,
    )
    first = line
    for cells in reader:
        yield Row(line, cells)
        line = first + reader.line_num


def _lenient(text: str, dialect: Dialect, line: int, strays: list[int]) -> Iterator[Row]:
    """A quote counts only if it closes at the end of a cell, so a stray one swallows no rows."""
    d, q = re.escape(dialect.delimiter), dialect.quote
    inside = rf"(?:[^{q}\\]++|\\.)*+" if dialect.backslash else f"(?:[^{q}]++|{q}{q})*+"
    end = rf"({d}|\r\n?|\n|\Z)" if d else r"(\r\n?|\n|\Z)"
    pad, trail = " *+" * dialect.padded, " *" * (dialect.delimiter != " ")
    field = re.compile(rf"{pad}(?:{q}({inside}){q}{trail}|([^{d}\r\n]*+)){end}", re.DOTALL)
    cells: list[str] = []
    start = line
    for match in field.finditer(text):
        quoted, bare, ending = match.groups()
        if quoted is None:
            cells.append(bare)
            if bare.startswith(q) and strays[-1:] != [line]:
                strays.append(line)
        else:
            unescaped = re.sub(rf"\\([\\{q}])", r"\1", quoted) if dialect.backslash else None
            cells.append(unescaped or quoted.replace(q + q, q))
            line += quoted.count("\n") + quoted.count("\r") - quoted.count("\r\n")
        if not ending or ending != dialect.delimiter:
            yield Row(start, [] if cells == [""] and quoted is None else cells)
            line += 1
            cells, start = [], line


def _sample(head: str, dialect: Dialect) -> tuple[list[list[str]], int]:
    """The first rows, and how many of them have a stray quote."""
    strays: list[int] = []
    rows = islice(_lenient(head, dialect, 1, strays), 2 * ROWS_LOOKED_AT)
    return [row.cells for row in rows if any(row.cells)][:ROWS_LOOKED_AT], len(strays)


def _abounds(head: str, delimiter: str) -> bool:
    """A character that makes up a third of a large file needs no slower look."""
    return head.count(delimiter, 0, 300_000) > 100_000


def _refine(head: str, delimiter: str) -> Dialect:
    """The plain dialect, unless the file shows the signs of another."""
    dialect = Dialect(delimiter)
    if delimiter and _abounds(head, delimiter):
        return dialect
    rows, strays = _sample(head, dialect)
    first = next((cells for cells in rows if len(cells) > 1), [])
    if first and all(cell.startswith(" ") and is_name(cell) for cell in first[1:]):
        dialect = replace(dialect, padded=is_name(first[0]) and len(first) == len(rows[0]))
    if first and all(re.fullmatch("'[^']+'", cell.strip()) for cell in first):
        return replace(dialect, quote="'")
    escaped = replace(dialect, backslash=True)
    return escaped if strays and '\\"' in head and _sample(head, escaped)[1] < strays else dialect


def _fit(head: str, dialect: Dialect, surely_table: bool) -> float:
    """How well the delimiter explains the rows; 0 if it is only punctuation."""
    if _abounds(head, dialect.delimiter):
        return 3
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


def _swallowed(rows: list[Row], delimiter: str) -> list[int]:
    """Rows with a cell whose inner lines are each delimited as a row is."""
    found = []
    tight = re.compile(re.escape(delimiter) + r"(?! )")
    for row, following in zip_longest(rows, islice(rows, 1, None)):
        if (following is None or following.line - row.line > 2) and len(row.cells) > 1:
            inner = [line for cell in row.cells for line in LINE.findall(cell)[1:-1]]
            if inner and all(len(tight.findall(line)) == len(row.cells) - 1 for line in inner):
                found.append(row.line)
    return found
