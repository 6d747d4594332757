"""Read a file into a Table. The bytes say what a file is; its name only breaks ties."""

import re
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from ..errors import TextstrataError
from . import names
from .decode import decode
from .delimited import LINE, choose_dialect, fewest_rows, split
from .folders import DOCUMENTS, JSON, TABLES, members_table, suffix, walk
from .form import Form
from .grid import grid_table
from .intake import LIMITS, Intake, Limits, counted
from .packed import Member, gunzip, unzip
from .records import json_table, parquet_table
from .table import Table
from .workbook import workbook_table

SUFFIXES = (*TABLES, *DOCUMENTS, "zip")
GUESS = Form()
DEEPEST_PACKING = 3
WORKBOOK_PARTS = {"xl/workbook.xml", "xl/workbook.bin", "content.xml"}
NOT_READ = {
    rb"%PDF-": "a PDF file. Save its text as a plain text file",
    rb"\{\\rtf": "an RTF file. Save it as plain text",
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a": "a picture. Choose a file of texts",
    rb"7z\xbc\xaf|Rar!\x1a|BZh\d1AY|\xfd7zXZ|\x28\xb5\x2f\xfd|.{257}ustar[\0 ][0 ][0\0]": (
        "an archive of a kind that is not read. Unpack it, or use zip"
    ),
    rb"\$FL[23]@": "an SPSS file. Export it as CSV or XLSX",
    rb"SQLite format 3\0": "a database. Export a table of it as CSV",
    rb"version https://git-lfs": "a pointer to a file in Git LFS. Fetch it with git lfs pull",
}
_MARKUP = re.compile(r"\s*<(\?xml|!doctype html|html|table)[\s>]", re.IGNORECASE)
_JSON = re.compile(r'\s*(\{\s*"[^"\n]*"\s*:|\[\s*(\{\s*"|\[\s*"|"[^"\n]*"\s*,))')


def read_table(path: str | Path, form: Form = GUESS, limits: Limits = LIMITS) -> Table:
    """Read a file or a folder on this machine."""
    return read_tables([path], form, limits)


def read_tables(paths: Sequence[str | Path], form: Form = GUESS, limits: Limits = LIMITS) -> Table:
    """Read one or several files and folders on this machine as one table."""
    form.check()
    found = [Path(path).expanduser() for path in paths]
    name = found[0].absolute().name if len(found) == 1 else counted(len(found), "file")
    intake = Intake(name, form, limits)
    try:
        if len(found) == 1 and not found[0].is_dir():
            return _parse(_bytes(found[0], intake), intake)
        members = []
        for path in found:
            if not path.is_dir():
                read = partial(_bytes, path, intake)
                members.append(Member(path.as_posix(), path.stat().st_size, read))
                continue
            prefix = f"{path.resolve().name}/" * (len(found) > 1)
            members += [Member(prefix + m.path, m.size, m.read) for m in walk(path, intake)]
        return members_table(members, intake, _parse)
    except OSError as error:
        raise TextstrataError(
            f"Cannot read {error.filename or name}: {error.strerror}. Check the path."
        ) from error


def parse_table(name: str, data: bytes, form: Form = GUESS, limits: Limits = LIMITS) -> Table:
    """Read a file's bytes, as an upload gives them."""
    return parse_tables([(name, data)], form, limits)


def parse_tables(
    files: Sequence[tuple[str, bytes]], form: Form = GUESS, limits: Limits = LIMITS
) -> Table:
    """Read one or several uploads, each a name and its bytes, as one table."""
    form.check()
    intake = Intake(files[0][0] if len(files) == 1 else counted(len(files), "file"), form, limits)
    intake.check(bytes=sum(len(data) for _, data in files), files=len(files))
    if len(files) == 1:
        return _parse(files[0][1], intake)
    members = [Member(name, len(data), partial(bytes, data)) for name, data in files]
    return members_table(members, intake, _parse)


def _bytes(path: Path, intake: Intake) -> bytes:
    intake.check(bytes=path.stat().st_size)
    blocks, size = [], 0
    with path.open("rb") as file:
        while block := file.read(1 << 24):  # a pipe does not know its size
            blocks.append(block)
            intake.check(bytes=(size := size + len(block)))
    return b"".join(blocks)


def _parse(data: bytes, intake: Intake, depth: int = 0) -> Table:
    if depth > DEEPEST_PACKING:
        raise TextstrataError(f"{intake.name} is packed many times over. Unpack it first.")
    if data.startswith(b"\x1f\x8b"):
        return _parse(gunzip(data, intake), intake, depth + 1)
    if data.startswith((b"PK\x03\x04", b"PK\x05\x06")):
        return _zipped(data, intake, depth)
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        return workbook_table(data, intake)
    if data.startswith(b"PAR1") and (data.endswith(b"PAR1") or b"\0" in data[:4096]):
        return parquet_table(data, intake)
    for start, what in NOT_READ.items():
        if re.match(start, data[:300], re.DOTALL):
            raise TextstrataError(f"{intake.name} is {what}.")
    return _plain(decode(data, intake), intake)


def _zipped(data: bytes, intake: Intake, depth: int) -> Table:
    members = unzip(data, intake)
    paths = {member.path for member in members}
    if paths & WORKBOOK_PARTS:
        return workbook_table(data, intake)
    if "[Content_Types].xml" in paths:
        raise TextstrataError(
            f"{intake.name} is an Office file, but not a workbook. Save it as plain text."
        )
    if suffix(intake.name) == "strata":
        raise TextstrataError(
            f"{intake.name} is a saved project. Open it in the app, or give it to assign."
        )
    return members_table(members, intake, partial(_parse, depth=depth + 1))


def _plain(text: str, intake: Intake) -> Table:
    if not text or text.isspace():
        raise intake.empty()
    kind, form = suffix(intake.name.lower().removesuffix(".gz")), intake.form
    if form.format is None and _MARKUP.match(text):
        raise TextstrataError(
            f"{intake.name} holds HTML or XML. Open it in a spreadsheet and save it as XLSX or "
            "CSV, or read it as a document on each line (--format lines)."
        )
    text = _unfenced(text)
    looks = form.delimiter is None and (kind in JSON or _JSON.match(text))
    if form.format == "json" or (form.format is None and looks):
        return json_table(text, intake)
    if form.format == "document":
        intake.used(format="document")
        return intake.table(["text"], [[text.strip()]])
    surely = form.format == "table" or (kind in TABLES and kind != "gz") or bool(form.header)
    if form.format != "lines" and (dialect := choose_dialect(text, intake, surely)):
        return grid_table(split(text, dialect, intake), intake, dialect.delimiter)
    return _lines(text, intake)


def _unfenced(text: str) -> str:
    """Without the code fence of a table copied from a chat. Lines keep their numbers."""
    opening = re.match(r"```[a-z]*(?=[\r\n])", text)
    if opening and text.count("```") == 2 and text.rstrip().endswith("```"):
        return text.rstrip()[opening.end() : -3]
    return text


def _lines(text: str, intake: Intake) -> Table:
    """A document on each line, quotes and commas included."""
    intake.check(rows=fewest_rows(text))
    lines, header = [], intake.form.header
    for number, match in enumerate(LINE.finditer(text), 1):
        if not match[0].isspace():
            lines.append((number, match[0].rstrip("\r\n")))
        if len(lines) > intake.limits.rows or number > 3 * intake.limits.rows:
            intake.check(rows=number)
    if not lines:
        raise intake.empty()
    if header is None:
        header = lines[0][0] if lines[0][1].strip().lower() in names.BODY else 0
    intake.used(format="lines", header=header)
    intake.notes.append("Each line is a document.")
    if header:
        intake.notes.append(f"The header is on line {header}.")
    name = next((line for number, line in lines if number == header), "text")
    kept = [line for number, line in lines if number > header]
    return intake.table([name], [kept[intake.form.skip or 0 :]])
