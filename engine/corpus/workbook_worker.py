"""A script that reads a workbook from stdin and writes one sheet as JSON. See workbook.py."""

import datetime
import io
import json
import sys
from contextlib import suppress
from typing import Any

BYTES_PER_CELL = 40  # calamine holds a slot for each cell, empty or not
SPARE_BYTES = 500_000_000  # for Python itself, and the file
SAMPLE_ROWS = 2000  # enough to tell which sheet holds the texts


def cell_text(value: Any) -> str:
    """Write a cell as a spreadsheet shows it in its general format."""
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, float):
        return str(int(value)) if value.is_integer() and abs(value) < 1e18 else f"{value:.15g}"
    if isinstance(value, datetime.datetime):
        return str(value).removesuffix(" 00:00:00")
    return str(value)


def read(data: bytes, wanted: dict[str, Any]) -> dict[str, Any]:
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    weights, chosen, sheet = {}, None, None
    for about in book.sheets_metadata:
        if about.typ == SheetTypeEnum.WorkSheet:
            sheet = book.get_sheet_by_name(about.name)
            if sheet.start is not None:
                top = sheet.to_python(nrows=max(1, min(SAMPLE_ROWS, 10**6 // sheet.width)))
                text = sum(len(cell) for row in top for cell in row if isinstance(cell, str))
                visible = about.visible == SheetVisibleEnum.Visible
                weights[about.name] = 1 + text * sheet.height / len(top) if visible else 0
    if wanted["sheet"] is None:
        chosen = next((s for s in weights if weights[s] >= max(weights.values()) / 2), None)
    else:
        spellings = {str(n): s for n, s in enumerate(book.sheet_names, 1) if s in weights}
        spellings |= {s.casefold(): s for s in weights}
        chosen = spellings.get(wanted["sheet"].casefold())
    answer: dict[str, Any] = {"sheets": list(weights), "chosen": chosen, "rows": []}
    if chosen is None or sheet is None:
        return answer
    sheet = sheet if sheet.name == chosen else book.get_sheet_by_name(chosen)
    answer |= {"height": sheet.height, "width": sheet.width, "characters": 0}
    if sheet.width > wanted["columns"] or (sheet.height - 1) * sheet.width > wanted["cells"]:
        return answer
    for line, row in enumerate(sheet.to_python(), (sheet.start or (0, 0))[0] + 1):
        if any(cells := [cell_text(value) for value in row]):
            answer["rows"].append((line, cells))
            answer["characters"] += sum(map(len, cells))
    return answer if answer["characters"] <= wanted["unpacked_bytes"] else answer | {"rows": []}


def main() -> None:
    wanted = json.loads(sys.argv[1])
    with suppress(ImportError, ValueError, OSError):  # not every system can cap memory
        import resource

        max_bytes = SPARE_BYTES + BYTES_PER_CELL * wanted["cells"] + wanted["unpacked_bytes"]
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_AS, (max_bytes, max_bytes))
    try:
        answer = read(sys.stdin.buffer.read(), wanted)
    except MemoryError:
        sys.exit(1)
    except BaseException as error:  # a panic in the parser is not an Exception
        answer = {"error": f"{type(error).__name__}, {error}"}
    sys.stdout.write(json.dumps(answer))


if __name__ == "__main__":
    main()
