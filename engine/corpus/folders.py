"""Several files as one table: a document in each, or tables to stack."""

import os
import re
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path, PurePosixPath

from ..core.errors import TextstrataError
from .context import ReadContext, counted, distinct_names, listed
from .decode import declared, guess_encoding, is_binary, report
from .packed import Member
from .table import Table

JSON = ("json", "jsonl", "ndjson")
TABLES = ("csv", "tsv", "tab", "gz", "xlsx", "xlsm", "xlsb", "xls", "ods", "parquet", *JSON)
DOCUMENTS = ("txt", "text", "md")
LITTER = ("__MACOSX", "Thumbs.db", "desktop.ini")

Parse = Callable[[bytes, ReadContext], Table]


def suffix(path: str) -> str:
    return PurePosixPath(path).suffix[1:].lower()


def walk(folder: Path, context: ReadContext) -> list[Member]:
    """The ordinary files under a folder. Links to other folders are not followed."""

    def fail(error: OSError) -> None:
        raise error

    members = []
    for parent, folders, names in os.walk(folder, onerror=fail):
        folders[:] = [name for name in folders if not name.startswith(".")]
        for path in filter(Path.is_file, (Path(parent, name) for name in names)):
            inside = path.relative_to(folder).as_posix()
            members.append(Member(inside, path.stat().st_size, path.read_bytes))
            context.check(files=len(members))
    return members


def members_table(members: list[Member], context: ReadContext, parse: Parse) -> Table:
    """Read the documents or the tables, whichever are the greater part."""
    members = sorted((m for m in members if not _is_litter(m.path)), key=lambda m: _order(m.path))
    tables = [m for m in members if suffix(m.path) in TABLES]
    documents = [
        m for m in members if suffix(m.path) in ("", *DOCUMENTS) or suffix(m.path).isdigit()
    ]
    beside_notes = tables and all(_is_note(m.path) for m in documents)
    by_table = beside_notes or (
        len(documents) <= 2 * len(tables) and _size(tables) > _size(documents)
    )
    used = tables if by_table or context.form.sheet in [m.path for m in tables] else documents
    if used is documents and any("/" in m.path for m in documents):
        top = min(m.path.count("/") for m in documents)
        if any(m.path.count("/") > top for m in documents):  # a README beside the classes' folders
            used = [m for m in documents if m.path.count("/") > top or not _is_note(m.path)]
    if not used:
        raise TextstrataError(
            f"{context.name} is empty of text files and tables. It can hold files that end in "
            f"{', '.join(DOCUMENTS + TABLES)}. Save Word and PDF files as plain text first."
        )
    context.check(unpacked_bytes=_size(used))
    chosen = {id(member) for member in used}
    if unread := [m.path for m in members if id(m) not in chosen]:
        context.warnings.append(
            f"Set aside {counted(len(unread), 'other file')}: {listed(unread)}."
        )
    if len(used) == 1 and context.form.format != "document":
        context.notes.append(f"Read {used[0].path}.")
        outer, context.name = context.name, used[0].path
        return replace(parse(used[0].read(), context), name=outer)
    if used is tables or context.form.format in ("table", "lines", "json"):
        return _stacked(used, context, parse)
    return _documents(used, context)


def _size(members: list[Member]) -> int:
    return sum(member.size for member in members)


def _is_litter(path: str) -> bool:
    parts = [part for part in path.split("/") if part not in (".", "..")]
    return any(part.startswith((".", "~$")) or part in LITTER for part in parts)


def _is_note(path: str) -> bool:
    return PurePosixPath(path).stem.lower() in ("readme", "license", "licence")


def _order(path: str) -> list[str]:
    """2.txt comes before 10.txt."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(20), path).split("/")


def _origin(paths: list[str]) -> dict[str, list[str]]:
    """The columns that say where each row came from. Folders are left out if there is but one."""
    folders = [PurePosixPath(path).parent.name for path in paths]
    return {"file": paths} | ({"folder": folders} if len(set(folders)) > 1 else {})


def _documents(members: list[Member], context: ReadContext) -> Table:
    contents = [member.read() for member in members]
    encodings = [context.form.encoding or declared(data) for data in contents]
    unknown = [data for data, known in zip(contents, encodings, strict=True) if not known]
    guess = guess_encoding(b"\n".join(unknown)) if unknown else "utf-8"  # one file shows too little
    texts, paths, binary, by_encoding = [], [], [], dict[str, list[str]]()
    for member, data, encoding in zip(members, contents, encodings, strict=True):
        text = data.decode(encoding or guess, "textstrata").lstrip("\ufeff")
        if is_binary(text):
            binary.append(member.path)
            continue
        by_encoding.setdefault(encoding or guess, []).append(text)
        texts.append(re.sub(r"\r\n?", "\n", text).replace("\udfff", "�").strip())
        paths.append(member.path)
    context.notes.append(f"Read {counted(len(texts), 'file')}, each as one document.")
    for encoding, group in by_encoding.items():
        report("\n".join(group), encoding, context, by_line=False)
    if binary:
        context.warnings.append(f"Set aside, since they are not text: {listed(binary)}.")
    context.used(format="document", encoding=context.form.encoding or guess)
    columns = {"text": texts} | _origin(paths)
    return context.table(list(columns), list(columns.values()))


def _stacked(members: list[Member], context: ReadContext, parse: Parse) -> Table:
    """The tables that have the same columns as the largest, one under another."""
    paths, form = [member.path for member in members], context.form
    context.sheets = tuple(paths)
    if form.sheet in paths:
        members, form = [members[paths.index(form.sheet)]], replace(form, sheet=None)
    tables, rows, cells = [], 0, 0
    for member in members:
        inner = ReadContext(member.path, form, context.limits, unpacked=context.unpacked)
        tables.append(parse(member.read(), inner))
        context.unpacked, rows = inner.unpacked, rows + len(tables[-1])
        cells += tables[-1].frame.size
        context.check(rows=rows, cells=cells)
    largest = max(tables, key=len)
    alike = [table for table in tables if set(table.columns) == set(largest.columns)]
    if others := [table.name for table in tables if set(table.columns) != set(largest.columns)]:
        context.warnings.append(
            f"Set aside {listed(others)}, whose columns differ from those of {largest.name}. "
            "One file can be chosen (--sheet)."
        )
    context.found = replace(largest.form, sheet=largest.name if len(alike) == 1 else None)
    context.questions = largest.questions
    context.notes += [f"Read {listed(table.name for table in alike)}.", *largest.notes]
    context.warnings += [f"{t.name}: {warning}" for t in alike for warning in t.warnings][:20]
    origin = _origin([t.name for t in alike for _ in range(len(t))]) if len(alike) > 1 else {}
    columns = [[cell for t in alike for cell in t.column(name)] for name in largest.columns]
    return context.table(distinct_names([*largest.columns, *origin]), [*columns, *origin.values()])
