"""Read a file into a Table. The bytes say what a file is; its name only breaks ties."""

import os
import re
from collections.abc import Iterable, Sequence
from functools import partial
from pathlib import Path

from ..core.errors import TextstrataError
from ..core.wording import counted
from ..runtime.files import unreadable
from .context import LIMITS, Limits, ReadContext
from .decode import decode
from .folders import (
    DOCUMENTS,
    TABLES,
    Member,
    gunzip,
    is_readable,
    members_table,
    suffix,
    unzip,
    walk,
)
from .frames import parquet_table
from .plain import text_table
from .table import ReadOptions, Table
from .workbook import workbook_table

SUFFIXES = (*TABLES, *DOCUMENTS, "zip")
AUTO = ReadOptions()
MAX_NESTING = 3  # a zip of gzipped files takes two; an archive can hold itself
WORKBOOK_PARTS = {"xl/workbook.xml", "xl/workbook.bin", "content.xml"}
UNSUPPORTED = {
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


def read_table(path: str | Path, options: ReadOptions = AUTO, limits: Limits = LIMITS) -> Table:
    """Read a file or a folder on this machine."""
    return read_tables([path], options, limits)


def read_tables(
    paths: Sequence[str | Path], options: ReadOptions = AUTO, limits: Limits = LIMITS
) -> Table:
    """Read one or several files and folders on this machine as one table."""
    options.check()
    sources = [Path(path).expanduser() for path in paths]
    name = sources[0].absolute().name if len(sources) == 1 else counted(len(sources), "file")
    context = ReadContext(name, options, limits)
    try:
        if len(sources) == 1 and not sources[0].is_dir():
            return _parse(_bytes(sources[0], context), context)
        members = []
        for path in sources:
            if not path.is_dir():
                read = partial(_bytes, path, context)
                members.append(Member(path.as_posix(), path.stat().st_size, read))
                continue
            prefix = f"{path.resolve().name}/" if len(sources) > 1 else ""
            for inside, file in walk(path):
                members.append(Member(prefix + inside, file.stat().st_size, file.read_bytes))
                context.check(files=len(members))
        return members_table(members, context, _parse)
    except OSError as error:
        raise unreadable(error.filename or name, error) from error


def is_input(path: str | Path, sources: Iterable[str | Path]) -> bool:
    """Tell whether reading the sources would take in this file, now or once it is written."""
    target = Path(os.path.realpath(Path(path).expanduser()))
    for source in (Path(source).expanduser() for source in sources):
        if not source.is_dir():
            files = [source]
        elif target.is_relative_to(folder := source.resolve()) and is_readable(
            target.relative_to(folder).as_posix()
        ):
            return True
        else:
            files = [file for name, file in walk(source) if is_readable(name)]
        if target.exists() and any(file.exists() and file.samefile(target) for file in files):
            return True
    return False


def parse_table(
    name: str, data: bytes, options: ReadOptions = AUTO, limits: Limits = LIMITS
) -> Table:
    """Read a file's bytes, as an upload gives them."""
    return parse_tables([(name, data)], options, limits)


def parse_tables(
    files: Sequence[tuple[str, bytes]], options: ReadOptions = AUTO, limits: Limits = LIMITS
) -> Table:
    """Read one or several uploads, each a name and its bytes, as one table."""
    options.check()
    context = ReadContext(
        files[0][0] if len(files) == 1 else counted(len(files), "file"), options, limits
    )
    context.check(bytes=sum(len(data) for _, data in files), files=len(files))
    if len(files) == 1:
        return _parse(files[0][1], context)
    members = [Member(name, len(data), partial(bytes, data)) for name, data in files]
    return members_table(members, context, _parse)


def _bytes(path: Path, context: ReadContext) -> bytes:
    context.check(bytes=path.stat().st_size)
    blocks, size = [], 0
    with path.open("rb") as file:
        while block := file.read(1 << 24):  # a pipe does not know its size
            blocks.append(block)
            context.check(bytes=(size := size + len(block)))
    return b"".join(blocks)


def _parse(data: bytes, context: ReadContext, depth: int = 0) -> Table:
    if depth > MAX_NESTING:
        raise TextstrataError(f"{context.name} is packed many times over. Unpack it first.")
    if data.startswith(b"\x1f\x8b"):
        return _parse(gunzip(data, context), context, depth + 1)
    if data.startswith((b"PK\x03\x04", b"PK\x05\x06")):
        return _zipped(data, context, depth)
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        return workbook_table(data, context)
    if data.startswith(b"PAR1") and (data.endswith(b"PAR1") or b"\0" in data[:4096]):
        return parquet_table(data, context)
    for start, what in UNSUPPORTED.items():
        if re.match(start, data[:300], re.DOTALL):
            raise TextstrataError(f"{context.name} is {what}.")
    return text_table(decode(data, context), context)


def _zipped(data: bytes, context: ReadContext, depth: int) -> Table:
    members = unzip(data, context)
    paths = {member.path for member in members}
    if paths & WORKBOOK_PARTS:
        return workbook_table(data, context)
    if "[Content_Types].xml" in paths:
        raise TextstrataError(
            f"{context.name} is an Office file, but not a workbook. Save it as plain text."
        )
    if suffix(context.name) == "strata":
        raise TextstrataError(
            f"{context.name} is a saved project. Open it in the app, or give it to assign."
        )
    return members_table(members, context, partial(_parse, depth=depth + 1))
