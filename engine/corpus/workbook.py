"""Excel and OpenDocument workbooks."""

import json
import subprocess
import sys
from pathlib import Path

from ..core.errors import TextstrataError
from ..core.wording import listed
from .context import ReadContext, Row
from .grid import grid_table
from .table import Table

WORKER = Path(__file__).with_name("workbook_worker.py")
MAX_SECONDS = 300  # only so that a damaged file cannot hang the parser


def workbook_table(data: bytes, context: ReadContext) -> Table:
    """Read the chosen sheet, or else the first one that holds a good share of the text.

    The parser runs in a process of its own. It allocates a sheet's whole rectangle and aborts if
    it cannot, so a stray cell in a far corner, or a damaged byte, could end the server.
    """
    limits = context.limits
    wanted = {"sheet": context.options.sheet, **vars(limits)}
    try:
        worker = subprocess.run(
            [sys.executable, "-P", str(WORKER), json.dumps(wanted)],
            input=data,
            capture_output=True,
            timeout=MAX_SECONDS,
        )
        answer = json.loads(worker.stdout)
    except (subprocess.TimeoutExpired, ValueError):
        answer = None
    if answer is None or "limit exceeded" in answer.get("error", ""):
        raise TextstrataError(
            f"{context.name} is damaged, or a sheet is too large: it may span {limits.cells:,} "
            "cells, empty ones included. Delete stray cells far from the table, or save the sheet "
            "as CSV."
        )
    if "password" in answer.get("error", "").lower():
        raise TextstrataError(f"{context.name} has a password. Save a copy without one.")
    if "error" in answer:
        raise context.damaged("a workbook", answer["error"])
    context.sheets, chosen = tuple(answer["sheets"]), answer["chosen"]
    if chosen is None and context.options.sheet:
        raise TextstrataError(
            f"{context.name} has no sheet '{context.options.sheet}' with anything in it. "
            f"Choose from: {listed(context.sheets, 30)}."
        )
    if chosen is None:
        raise context.empty()
    context.check_shape(answer["height"] - 1, answer["width"])
    context.check(unpacked_bytes=answer["characters"])
    context.used(sheet=chosen)
    context.notes.append(f"Read the sheet '{chosen}'.")
    if len(context.sheets) > 1 and not context.options.sheet:
        context.warn(
            f"Of the sheets {listed(context.sheets)}, only '{chosen}' is read. "
            "Another can be chosen.",
            "sheet",
        )
    return grid_table([Row(line, cells) for line, cells in answer["rows"]], context)
