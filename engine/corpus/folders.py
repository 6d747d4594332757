"""Read a folder, a zip or several files as one table. Nothing is unpacked onto the disk."""

import gzip
import io
import lzma
import os
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path, PurePosixPath

from ..core.errors import TextstrataError
from ..core.wording import counted, listed
from ..runtime.files import unreadable
from . import bibliography
from .context import ReadContext, distinct_names
from .decode import decode_files, detect
from .table import Table

BLOCK = 1 << 22  # 4 MB: the most that is unpacked past a limit
ARCHIVE_ERRORS = (
    *(zipfile.BadZipFile, zlib.error, lzma.LZMAError, OSError, EOFError),
    *(ValueError, OverflowError, NotImplementedError),
)
JSON = ("json", "jsonl", "ndjson")
TABLES = (
    "csv",
    "tsv",
    "tab",
    "gz",
    "xlsx",
    "xlsm",
    "xlsb",
    "xls",
    "ods",
    "parquet",
    *JSON,
    *bibliography.SUFFIXES,
)
DOCUMENTS = ("txt", "text", "md")
SYSTEM_FILES = ("__MACOSX", "Thumbs.db", "desktop.ini")

Parse = Callable[[bytes, ReadContext], Table]


@dataclass(frozen=True)
class Member:
    """One of several files. Its bytes are fetched only if it is used."""

    path: str
    """With / between folders."""
    size: int
    read: Callable[[], bytes]


@contextmanager
def _unpacking(context: ReadContext, kind: str) -> Iterator[None]:
    try:
        yield
    except ARCHIVE_ERRORS as error:
        raise context.damaged(kind, error) from error


def gunzip(data: bytes, context: ReadContext) -> bytes:
    """Measure first and unpack second, so that a refusal takes no memory."""
    with _unpacking(context, "a gzip file"), gzip.GzipFile(fileobj=io.BytesIO(data)) as file:
        while block := file.read(BLOCK):
            context.unpack(len(block))
        file.seek(0)
        return file.read()


def unzip(data: bytes, context: ReadContext) -> list[Member]:
    with _unpacking(context, "a zip file"):
        context.check(files=data.count(b"PK\x01\x02") // 2)  # before the directory is built
        archive = zipfile.ZipFile(io.BytesIO(data))
    entries = [entry for entry in archive.infolist() if not entry.filename.endswith("/")]
    context.check(files=len(entries))
    context.unpack(sum(entry.file_size for entry in entries))

    def read(entry: zipfile.ZipInfo) -> bytes:
        if entry.flag_bits & 1:
            raise TextstrataError(
                f"{context.name} has a password. Zip its files again without one."
            )
        if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise TextstrataError(  # the other methods cannot be stopped at a size
                f"{context.name} is packed by an unusual method. Unpack it, or zip it again."
            )
        with _unpacking(context, "a zip file"), archive.open(entry) as file:
            return file.read(entry.file_size + 1)

    return [Member(_path(entry), entry.file_size, partial(read, entry)) for entry in entries]


def _path(entry: zipfile.ZipInfo) -> str:
    path = entry.filename
    if not entry.flag_bits & 0x800:  # macOS writes UTF-8 without saying so
        with suppress(UnicodeError):
            path = path.encode("cp437").decode()
    return path.replace("\\", "/")


def suffix(path: str) -> str:
    return PurePosixPath(path).suffix[1:].lower()


def walk(folder: Path) -> Iterator[tuple[str, Path]]:
    """Yield each ordinary file under a folder, after its relative path. Skip linked folders."""

    def fail(error: OSError) -> None:
        raise unreadable(error.filename, error)

    for parent, folders, names in os.walk(folder, onerror=fail):
        folders[:] = [name for name in folders if not name.startswith(".")]
        for path in filter(Path.is_file, (Path(parent, name) for name in names)):
            yield path.relative_to(folder).as_posix(), path


def is_readable(path: str) -> bool:
    """Tell whether a file with this path inside a folder or zip may be read."""
    return not _is_ignored(path) and (suffix(path) in TABLES or _is_document(path))


def _is_document(path: str) -> bool:
    return suffix(path) in ("", *DOCUMENTS) or suffix(path).isdigit()


def members_table(members: list[Member], context: ReadContext, parse: Parse) -> Table:
    """Read the documents or the tables, whichever are the greater part."""
    members = sorted(
        (m for m in members if not _is_ignored(m.path)), key=lambda m: _natural_order(m.path)
    )
    tables = [m for m in members if suffix(m.path) in TABLES]
    documents = [m for m in members if _is_document(m.path)]
    only_readmes = tables and all(_is_readme(m.path) for m in documents)
    by_table = only_readmes or (
        len(documents) <= 2 * len(tables) and _size(tables) > _size(documents)
    )
    used = tables if by_table or context.options.sheet in [m.path for m in tables] else documents
    if used is documents and any("/" in m.path for m in documents):
        top = min(m.path.count("/") for m in documents)
        if any(m.path.count("/") > top for m in documents):  # a README beside the classes' folders
            used = [m for m in documents if m.path.count("/") > top or not _is_readme(m.path)]
    if not used:
        raise TextstrataError(
            f"{context.name} is empty of text files and tables. It can hold files that end in "
            f"{', '.join(DOCUMENTS + TABLES)}. Save Word and PDF files as plain text first."
        )
    context.check(unpacked_bytes=_size(used))
    chosen = {id(member) for member in used}
    if unread := [m.path for m in members if id(m) not in chosen]:
        context.warn(f"Set aside {counted(len(unread), 'other file')}: {listed(unread)}.")
    if len(used) == 1 and context.options.format != "document":
        context.notes.append(f"Read {used[0].path}.")
        outer, context.name = context.name, used[0].path
        return replace(parse(used[0].read(), context), name=outer)
    if used is tables or _are_tables(used, context):
        return _concatenated(used, context, parse)
    return _documents(used, context)


def _are_tables(documents: list[Member], context: ReadContext) -> bool:
    """Tell whether .txt files hold records, as Web of Science and PubMed give a large search."""
    if context.options.format is not None:
        return context.options.format != "document"
    start = documents[0].read()[: bibliography.START].decode("utf-8-sig", "replace")
    return bibliography.format_of(start) is not None


def _size(members: list[Member]) -> int:
    return sum(member.size for member in members)


def _is_ignored(path: str) -> bool:
    parts = [part for part in path.split("/") if part not in (".", "..")]
    return any(part.startswith((".", "~$")) or part in SYSTEM_FILES for part in parts)


def _is_readme(path: str) -> bool:
    return PurePosixPath(path).stem.lower() in ("readme", "license", "licence")


def _natural_order(path: str) -> list[str]:
    """Return a key that sorts 2.txt before 10.txt."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(20), path).split("/")


def _origin(paths: list[str]) -> dict[str, list[str]]:
    """Return columns for each row's file and, if there are several, its folder."""
    folders = [PurePosixPath(path).parent.name for path in paths]
    return {"file": paths} | ({"folder": folders} if len(set(folders)) > 1 else {})


def _documents(members: list[Member], context: ReadContext) -> Table:
    """Make a row of each file of text."""
    paths = distinct_names([member.path for member in members])  # two uploads can share a name
    files = {path: member.read() for path, member in zip(paths, members, strict=True)}
    by_encoding = _by_encoding(files, context.options.encoding)
    binary = by_encoding.pop(None, {})
    paths = [path for path in paths if path not in binary]
    context.notes.append(f"Read {counted(len(paths), 'file')}, each as one document.")
    texts: dict[str, str] = {}
    for encoding, group in by_encoding.items():
        texts |= decode_files(group, str(encoding), context)
    if binary:
        context.warn(f"Set aside, since they are not text: {listed(binary)}.", "encoding")
    guesses = (name for name in by_encoding if not str(name).startswith("utf"))
    context.used(format="document", encoding=context.options.encoding or next(guesses, "utf-8"))
    documents = [re.sub(r"\r\n?", "\n", texts[path]).strip() for path in paths]
    columns = {"text": documents} | _origin(paths)
    return context.table(list(columns), list(columns.values()))


def _by_encoding(files: dict[str, bytes], given: str | None) -> dict[str | None, dict[str, bytes]]:
    """Group the files. Those not in Unicode are detected together, as one shows too little."""
    encodings = {path: given or detect(data) for path, data in files.items()}
    legacy = [path for path, name in encodings.items() if name and not name.startswith("utf")]
    if len(legacy) > 1 and not given:
        encodings |= dict.fromkeys(legacy, detect(b"\n".join(files[path] for path in legacy)))
    groups: dict[str | None, dict[str, bytes]] = {}
    for path, encoding in encodings.items():
        groups.setdefault(encoding, {})[path] = files[path]
    return groups


def _concatenated(members: list[Member], context: ReadContext, parse: Parse) -> Table:
    """Stack the tables that have the same columns as the largest."""
    paths, options = [member.path for member in members], context.options
    context.sheets = tuple(paths)
    if options.sheet in paths:
        members, options = [members[paths.index(options.sheet)]], replace(options, sheet=None)
    tables, rows, cells = [], 0, 0
    for member in members:
        inner = ReadContext(member.path, options, context.limits, unpacked=context.unpacked)
        tables.append(parse(member.read(), inner))
        context.unpacked, rows = inner.unpacked, rows + len(tables[-1])
        cells += tables[-1].frame.size
        context.check(rows=rows, cells=cells)
    largest = max(tables, key=len)
    alike = [table for table in tables if set(table.columns) == set(largest.columns)]
    if others := [table.name for table in tables if set(table.columns) != set(largest.columns)]:
        context.warn(
            f"Set aside {listed(others)}, whose columns differ from those of {largest.name}. "
            "One file can be chosen.",
            "sheet",
        )
    context.used_options = replace(largest.options, sheet=largest.name if len(alike) == 1 else None)
    context.questions = largest.questions
    context.notes += [f"Read {listed(table.name for table in alike)}.", *largest.notes]
    named = [replace(w, message=f"{t.name}: {w.message}") for t in alike for w in t.warnings]
    context.warnings += named[:20]
    origin = _origin([t.name for t in alike for _ in range(len(t))]) if len(alike) > 1 else {}
    columns = [[cell for t in alike for cell in t.column(name)] for name in largest.columns]
    return context.table(distinct_names([*largest.columns, *origin]), [*columns, *origin.values()])
