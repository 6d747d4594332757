"""Excel and OpenDocument workbooks."""

import json
import subprocess
import sys
from pathlib import Path

from ..errors import TextstrataError
from .grid import grid_table
from .header import Row
from .intake import Intake, listed
from .table import Table

WORKER = Path(__file__).with_name("workbook_worker.py")
MOST_SECONDS = 300


def workbook_table(data: bytes, intake: Intake) -> Table:
    """The chosen sheet, or else the first one that holds a good share of the text.

    The parser runs in a process of its own. It allocates a sheet's whole rectangle and aborts if
    it cannot, so a stray cell in a far corner, or a damaged byte, could end the server.
    """
    limits = intake.limits
    wanted = {"sheet": intake.form.sheet, **vars(limits)}
    try:
        worker = subprocess.run(
            [sys.executable, "-P", str(WORKER), json.dumps(wanted)],
            input=data,
            capture_output=True,
            timeout=MOST_SECONDS,
        )
        answer = json.loads(worker.stdout)
    except (subprocess.TimeoutExpired, ValueError):
        answer = None
    if answer is None or "limit exceeded" in answer.get("error", ""):
        raise TextstrataError(
            f"{intake.name} is damaged, or a sheet is too large: it may span {limits.cells:,} "
            "cells, empty ones included. Delete stray cells far from the table, or save the sheet "
            "as CSV."
        )
    if "password" in answer.get("error", "").lower():
        raise TextstrataError(f"{intake.name} has a password. Save a copy without one.")
    if "error" in answer:
        raise intake.damaged("a workbook", answer["error"])
    intake.sheets, chosen = tuple(answer["sheets"]), answer["chosen"]
    if chosen is None and intake.form.sheet:
        raise TextstrataError(
            f"{intake.name} has no sheet '{intake.form.sheet}' with anything in it. "
            f"Choose from: {listed(intake.sheets, 30)}."
        )
    if chosen is None:
        raise intake.empty()
    intake.check_shape(answer["height"] - 1, answer["width"])
    intake.check(unpacked_bytes=answer["characters"])
    intake.used(sheet=chosen)
    intake.notes.append(f"Read the sheet '{chosen}'.")
    if len(intake.sheets) > 1 and not intake.form.sheet:
        intake.warnings.append(
            f"Of the sheets {listed(intake.sheets)}, only '{chosen}' is read. "
            "Another can be chosen (--sheet)."
        )
    return grid_table([Row(line, cells) for line, cells in answer["rows"]], intake)
