"""Exports of papers, read by record: RIS, MEDLINE, Web of Science's plain text, and BibTeX."""

import logging
import re
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from ..core.wording import counted
from .context import ReadContext
from .table import Table

Record = dict[str, list[str]]
"""The lines of each field, by its tag."""

SUFFIXES = ("ris", "nbib", "bib", "ciw")
START = 4000  # characters in which a file shows what it is

# For each column, the tags that may hold it, the best first.
RIS = {
    "title": "TI T1",
    "abstract": "AB N2",
    "year": "PY Y1 DA",
    "source": "T2 JF JO JA J2 BT",
    "authors": "AU A1",
    "keywords": "KW",
    "doi": "DO",
}
MEDLINE = {
    "title": "TI BTI",
    "abstract": "AB OAB",
    "year": "DP",
    "source": "JT TA",
    "authors": "AU FAU",
    "keywords": "OT MH",
    "pmid": "PMID",
}
WEB_OF_SCIENCE = {
    "title": "TI",
    "abstract": "AB",
    "year": "PY EA",
    "source": "SO",
    "authors": "AU AF",
    "keywords": "DE ID",
    "doi": "DI",
    "citations": "TC",
}
BIBTEX = {
    "title": "title",
    "abstract": "abstract",
    "year": "year date",
    "source": "journal journaltitle booktitle",
    "authors": "author",
    "keywords": "author_keywords keywords keyword",
    "doi": "doi",
}
ALWAYS = ("title", "abstract", "year", "source", "authors", "keywords")


def format_of(text: str) -> str | None:
    """The name of the format that the text begins in, if it is one of these."""
    head = text[:START]
    return next((name for name, (sign, *_) in FORMATS.items() if re.search(sign, head)), None)


def bibliography_table(text: str, name: str, context: ReadContext) -> Table:
    _, tags, read = FORMATS[name]
    rows, broken = [], 0
    for record in read(re.sub(r"\r\n?", "\n", text), " ".join(tags.values()).split()):
        if record is None:
            broken += 1
        else:
            rows.append([_cell(record, column, own.split()) for column, own in tags.items()])
        context.check(rows=len(rows) + broken)
    if broken:
        context.warn(f"Set aside {counted(broken, 'record')} that cannot be read as {name}.")
    if not rows:
        raise context.damaged(name, "it has no whole record")
    columns = dict(zip(tags, zip(*rows, strict=True), strict=True))
    columns = {column: cells for column, cells in columns.items() if column in ALWAYS or any(cells)}
    context.used(format="records")
    context.notes.append(f"Read as {name}, with a row for each record.")
    return context.table(list(columns), list(columns.values()))


def _cell(record: Record, column: str, tags: list[str]) -> str:
    tag = next((tag for tag in tags if any(record.get(tag, ()))), None)
    lines = [" ".join(line.split()) for line in record[tag] if line.strip()] if tag else []
    if column == "year":
        return year[0] if (year := re.search(r"\d{4}", " ".join(lines))) else ""
    is_list = column == "authors" or (column == "keywords" and tag not in ("DE", "ID"))
    return ("; " if is_list else " ").join(lines)


def _tagged(start: str, line: str, text: str, tags: list[str]) -> Iterator[Record | None]:
    """Each record is parsed apart, so that one with no end mark takes no other with it."""
    import rispy

    field, first = re.compile(line), start.strip("- ")

    class Parser(rispy.RisParser):
        START_TAG, END_TAG = first, "END"

        def parse_line(self, line: str) -> tuple[Any, str]:
            found = field.match(line)
            return (found[1], line[found.end() :].strip()) if found else (None, line.strip())

        def parse_lines(self, lines: Any) -> list[dict]:
            return super().parse_lines(iter([*lines, "END"]))

    known = [first, *tags]
    parser = Parser(mapping={tag: tag for tag in known}, list_tags=known, skip_unknown_tags=True)
    for record in re.split(rf"^(?={start})", text, flags=re.MULTILINE)[1:]:
        (parsed,) = parser.parse(re.sub(r"^END$", " END", record, flags=re.MULTILINE))
        yield {tag: lines if isinstance(lines, list) else [lines] for tag, lines in parsed.items()}


def _bibtex(text: str, tags: list[str]) -> Iterator[Record | None]:
    import bibtexparser
    from bibtexparser.middlewares.names import split_multiple_persons_names

    logging.getLogger("bibtexparser").setLevel(logging.CRITICAL)
    for block in bibtexparser.parse_string(text).blocks:
        entry = getattr(block, "ignore_error_block", None) or block  # a key or field used twice
        if isinstance(entry, bibtexparser.model.Entry):
            fields = {f.key.lower(): str(f.value) for f in entry.fields if f.key.lower() in tags}
            names = split_multiple_persons_names(fields.get("author", "").strip('{}"'))
            yield {tag: [_plain(value)] for tag, value in fields.items()} | {
                "author": list(map(_plain, names))
            }
        elif isinstance(block, bibtexparser.model.ParsingFailedBlock):
            yield None


def _plain(latex: str) -> str:
    """Exports leave % and & bare, where LaTeX would drop the rest of the line."""
    if "\\" not in latex:
        return re.sub("[{}]", "", latex).strip('"')
    from pylatexenc.latex2text import LatexNodes2Text

    escaped = re.sub(r"(?<!\\)[%&]", r"\\\g<0>", latex)
    return LatexNodes2Text(math_mode="verbatim").latex_to_text(escaped).strip('"')


Reader = Callable[[str, list[str]], Iterator[Record | None]]
FORMATS: dict[str, tuple[str, dict[str, str], Reader]] = {
    "RIS": (
        r"(?m)(?:^|\r)TY  - \w+ *[\r\n]+[A-Z][A-Z0-9]  -",
        RIS,
        partial(_tagged, "TY  -", r"(END$|[A-Z][A-Z0-9](?=  -))(?:  -)?"),
    ),
    "MEDLINE": (
        r"\A\s*PMID- \d",
        MEDLINE,
        partial(_tagged, "PMID-", r"(END$|[A-Z]{2,4}(?= {0,2}- ))(?: {0,2}-)?"),
    ),
    "Web of Science's plain text": (
        r"\A\s*(?:FN [^\r\n]*\s+VR [\d.]+\s+)?PT [A-Z] *[\r\n]",
        WEB_OF_SCIENCE,
        partial(_tagged, "PT ", r"(END$|[A-Z][A-Z0-9](?= |$))"),
    ),
    "BibTeX": (r"(?m)(?:^|\r)@[A-Za-z]+ ?\{[^\r\n,=]{0,200},\s*[\w-]+\s*=", BIBTEX, _bibtex),
}
