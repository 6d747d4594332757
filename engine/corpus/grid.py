"""From the rows of a delimited file or a sheet to a Table."""

from collections import Counter

from ..core.errors import TextstrataError
from ..core.wording import counted, listed
from .context import ReadContext, distinct_names, on_lines
from .header import HeaderFinder, Row
from .table import Table

EXTRA = "extra_fields"
TOTALS = ("total", "totals", "grand total", "sum", "summe", "gesamt", "合計", "合计")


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
        context.warn(
            f"Line {body[-1].line} looks like a row of totals. It is kept as a row: "
            "if it is no document, delete it from the file."
        )
    names, columns = _columns(names, body, context, delimiter)
    used = [c for c, name in enumerate(names) if name.strip() or any(columns[c])] or [0]
    kept = [names[c] for c in used]
    for c, name in zip(used, distinct_names(kept), strict=True):
        if c < len(questions) and questions[c].strip() not in ("", name):
            context.questions[name] = questions[c].strip()
    return context.table(kept, [columns[c] for c in used])


def _blank_line(row: Row) -> bool:
    return len(row.cells) == 1 and row.cells[0].isspace()


def _split_header(rows: list[Row], context: ReadContext) -> tuple[list[str], list[str], list[Row]]:
    """The names, the questions that a survey puts under them, and the rows of data."""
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
    """Files that were joined end to end keep their byte-order marks."""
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
    """The names of a header that is shorter than every row."""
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
