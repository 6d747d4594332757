"""Read decoded text as JSON, a delimited table, a document on each line, or one document."""

import re

from ..core.errors import TextstrataError
from . import names
from .bibliography import SUFFIXES, bibliography_table, format_of
from .context import ReadContext
from .delimited import LINE, choose_dialect, split
from .folders import JSON, TABLES, suffix
from .fragments import why_fragments
from .grid import grid_table
from .header import Row
from .json_files import json_table
from .table import Table

_MARKUP = re.compile(r"\s*<(\?xml|!doctype html|html|table)[\s>]", re.IGNORECASE)
_JSON = re.compile(r'\s*(\{\s*"[^"\n]*"\s*:|\[\s*(\{\s*"|\[\s*"|"[^"\n]*"\s*,))')


def text_table(text: str, context: ReadContext) -> Table:
    if not text or text.isspace():
        raise context.empty()
    kind, options = suffix(context.name.lower().removesuffix(".gz")), context.options
    if options.format is None and _MARKUP.match(text):
        raise TextstrataError(
            f"{context.name} holds HTML or XML. Open it in a spreadsheet and save it as XLSX or "
            "CSV, or read it as a document on each line.",
            "format lines",
        )
    text = _unfenced(text)
    papers = format_of(text)
    if papers and (
        options.format == "records" or (not options.format and kind not in ("csv", "tsv"))
    ):
        return bibliography_table(text, papers, context)
    if options.format == "records":
        raise TextstrataError(
            f"{context.name} is not RIS, MEDLINE, BibTeX or Web of Science's plain text. Export "
            "it as one of those, or read it in another way.",
            "format",
        )
    looks_like_json = options.delimiter is None and (kind in JSON or _JSON.match(text))
    if options.format == "json" or (options.format is None and looks_like_json):
        return json_table(text, context)
    if options.format == "document":
        context.used(format="document")
        return context.table(["text"], [[text.strip()]])
    named_table = kind in TABLES and kind not in ("gz", *SUFFIXES)
    surely_table = options.format == "table" or named_table or bool(options.header)
    if options.format != "lines" and (dialect := choose_dialect(text, context, surely_table)):
        return grid_table(split(text, dialect, context), context, dialect.delimiter)
    return _lines(text, context)


def _unfenced(text: str) -> str:
    """Without the code fence of a table copied from a chat. Lines keep their numbers."""
    opening = re.match(r"```[a-z]*(?=[\r\n])", text)
    if opening and text.count("```") == 2 and text.rstrip().endswith("```"):
        return text.rstrip()[opening.end() : -3]
    return text


def _lines(text: str, context: ReadContext) -> Table:
    """A document on each line, quotes and commas included."""
    numbered = enumerate((match[0].rstrip("\r\n") for match in LINE.finditer(text)), 1)
    rows = context.limited(Row(number, [line] if line.strip() else []) for number, line in numbered)
    lines, header = {row.line: row.cells[0] for row in rows}, context.options.header
    if not lines:
        raise context.empty()
    if header is None:
        first = min(lines)
        header = first if lines[first].strip().lower() in names.BODY else 0
    context.used(format="lines", header=header)
    context.notes.append("Each line is a document.")
    if header:
        context.notes.append(f"The header is on line {header}.")
    documents = [line for number, line in lines.items() if number > header]
    if context.options.format is None and (reason := why_fragments(lines)):
        context.warn(
            "Each line is read as a document, but these lines may be only parts of documents: "
            f"{reason}. If so, put each document in a row of a table, or in a file of its own.",
            "format",
        )
    return context.table([lines.get(header, "text")], [documents[context.options.skip or 0 :]])
