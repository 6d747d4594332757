"""Read decoded text as JSON, papers, a table, a document on each line, or one document."""

import re
from collections import Counter
from itertools import pairwise

from ..core.errors import TextstrataError
from .bibliography import SUFFIXES, bibliography_table, format_of
from .context import ReadContext, Row
from .delimited import LINE, choose_dialect, split
from .folders import JSON, TABLES, suffix
from .grid import grid_table
from .guess import BODY_NAMES
from .json_files import json_table
from .table import Table

_MARKUP = re.compile(r"\s*<(\?xml|!doctype html|html|table)[\s>]", re.IGNORECASE)
_JSON = re.compile(r'\s*(\{\s*"[^"\n]*"\s*:|\[\s*(\{\s*"|\[\s*"|"[^"\n]*"\s*,))')
MAX_LINES = 5000  # enough to measure the two shares below
MAX_WRAP = 135  # columns; no program wraps wider
FULL = 0.7  # of the widest line, from where a line was ended by wrapping
WRAPPED_SHARE = 0.1  # whole documents hardly ever end in the middle of a sentence
MARKED_SHARE = 0.3  # a few documents may begin with a time or a label by chance
TIMESTAMP = re.compile(r"\[?\d{1,4}[./-]\d\d?[./-]\d{1,4},? \d\d?[:.]\d\d")
TAG = re.compile(r"(%\w|[A-Za-z][\w -]{0,19}?) {0,3}(?:(?<=%\w)|:|(?<=[A-Z ])-) ")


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
    """Remove the code fence of a table copied from a chat. Lines keep their numbers."""
    opening = re.match(r"```[a-z]*(?=[\r\n])", text)
    if opening and text.count("```") == 2 and text.rstrip().endswith("```"):
        return text.rstrip()[opening.end() : -3]
    return text


def _lines(text: str, context: ReadContext) -> Table:
    """Read a document from each line, quotes and commas included."""
    numbered = enumerate((match[0].rstrip("\r\n") for match in LINE.finditer(text)), 1)
    rows = context.limited(Row(number, [line] if line.strip() else []) for number, line in numbered)
    lines, header = {row.line: row.cells[0] for row in rows}, context.options.header
    if not lines:
        raise context.empty()
    if header is None:
        first = min(lines)
        header = first if lines[first].strip().lower() in BODY_NAMES else 0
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


def why_fragments(lines: dict[int, str]) -> str | None:
    """Say why these lines, keyed by number, look like parts of documents, if they do."""
    sample = dict(list(lines.items())[:MAX_LINES])
    if _wrapped(sample) >= max(2, WRAPPED_SHARE * len(sample)):
        return "many break off in the middle of a sentence"
    stamped = sum(bool(TIMESTAMP.match(line)) for line in sample.values())
    if max(2, MARKED_SHARE * len(sample)) <= stamped < len(sample):
        return "some begin a message with its time, and the others go on with one"
    tags = Counter(tag[1] for line in sample.values() if (tag := TAG.match(line)))
    recurring = [count for count in tags.values() if count > 1]
    if len(recurring) > 2 and sum(recurring) >= MARKED_SHARE * len(sample):
        return "many begin with the name of a field"
    return None


def _wrapped(lines: dict[int, str]) -> int:
    """Count the full lines that stop with no mark, where the next goes on in lower case."""
    lengths = sorted(map(len, lines.values()))
    width = lengths[int(0.95 * (len(lengths) - 1))]
    if width > MAX_WRAP or not any(line.lstrip()[0].isupper() for line in lines.values()):
        return 0
    return sum(
        after == number + 1
        and len(line) >= FULL * width
        and line.rstrip()[-1] not in ".!?"
        and following.lstrip()[0].islower()
        for (number, line), (after, following) in pairwise(lines.items())
    )
