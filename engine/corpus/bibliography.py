"""Exports of papers, read by record: RIS, MEDLINE, Web of Science's plain text, and BibTeX."""

import logging
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache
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
    "year": "PY Y1 YR DA",
    "source": "T2 JF JO JA J2 BT SO",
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
    """Return the name of the format that the text begins in, if it is one of these."""
    head = text[:START]
    return next((name for name, (sign, *_) in FORMATS.items() if re.search(sign, head)), None)


def bibliography_table(text: str, name: str, context: ReadContext) -> Table:
    _, tags, read = FORMATS[name]
    rows, broken = [], 0
    # Files that were joined end to end keep their byte-order marks, each before a first tag.
    for record in read(re.sub("\r\n?|\ufeff", "\n", text)):
        if record is None:
            broken += 1
        else:
            rows.append([_cell(record, column, names.split()) for column, names in tags.items()])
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


def _tagged_record(record: str, tag: str) -> Record:
    """Split a record at each line that starts with a tag. Other lines continue a field."""
    _, *parts = re.split(rf"^{tag}", record, flags=re.MULTILINE)
    fields: Record = {}
    for name, value in zip(parts[::2], parts[1::2], strict=True):
        fields.setdefault(name, []).extend(value.split("\n"))
    return fields


def _records(text: str, start: str) -> list[str]:
    """Split at the first tag of each record, so that one with no end mark takes no other."""
    return re.split(rf"^(?={start})", text, flags=re.MULTILINE)[1:]


def _ris(text: str) -> Iterator[Record]:
    """Read each record by the spacing of its first tag, in which exports differ."""
    for record in _records(text, "TY {1,2}- "):
        yield _tagged_record(record, f"([A-Z][A-Z0-9]){record[2 : record.index('-')]}-")


def _medline(text: str) -> Iterator[Record]:
    """Join each indented line to the item above it, even among the MeSH headings."""
    for record in _records(re.sub(r"\n[ \t]+(?=\S)", " ", text), "PMID- "):
        yield _tagged_record(record, "([A-Z]{2,4}) {0,2}-(?= |$)")


def _web_of_science(text: str) -> Iterator[Record]:
    for record in _records(text, "PT "):
        yield _tagged_record(record, "([A-Z][A-Z0-9])(?= |$)")


def _bibtex(text: str) -> Iterator[Record | None]:
    import bibtexparser
    from bibtexparser.middlewares.names import split_multiple_persons_names

    logging.getLogger("bibtexparser").setLevel(logging.CRITICAL)
    wanted = " ".join(BIBTEX.values()).split()
    for block in bibtexparser.parse_string(text).blocks:
        entry = getattr(block, "ignore_error_block", None) or block  # a key or field used twice
        if isinstance(entry, bibtexparser.model.Entry):
            fields = {field.key.lower(): str(field.value) for field in entry.fields}
            authors = split_multiple_persons_names(fields.pop("author", "").strip('{}"'))
            record = {tag: [_plain_text(fields[tag])] for tag in wanted if tag in fields}
            yield record | {"author": list(map(_plain_text, authors))}
        elif isinstance(block, bibtexparser.model.ParsingFailedBlock):
            yield None


def _plain_text(latex: str) -> str:
    if "\\" in latex:
        # Exports leave % and & bare, where LaTeX would drop the rest of the line.
        escaped = re.sub(r"(?<!\\)[%&]", r"\\\g<0>", latex)
        escaped = re.sub(r"\\href\s*\{[^{}]*\}", "", escaped)  # its second argument is the text
        with suppress(Exception):  # pylatexenc fails in many ways on a macro that lacks arguments
            return _latex_converter().latex_to_text(escaped).strip('"')
    return re.sub("[{}]", "", latex).strip('"')


@cache
def _latex_converter() -> Any:
    """Add rules for the macros that pylatexenc would drop, with their arguments."""
    from pylatexenc import latex2text, latexencode

    rules = latex2text.get_default_latex_context_db()
    symbols = {"textbar": "|", "LaTeX": "LaTeX", "TeX": "TeX", "BibTeX": "BibTeX"}
    for code, latex in latexencode.get_builtin_uni2latex_dict().items():
        if macro := re.fullmatch(r"\\([A-Za-z]+)", latex):
            symbols.setdefault(macro[1], chr(code))
    symbols |= {"textless": "<", "textgreater": ">"}
    wrappers = ("texttt", "textsf", "textup", "textmd", "mbox")
    macros = [latex2text.MacroTextSpec(name, discard=False) for name in wrappers]
    macros += [latex2text.MacroTextSpec(name, symbol) for name, symbol in symbols.items()]
    macros.append(latex2text.MacroTextSpec("verb", lambda node: node.nodeargd.verbatim_text))
    rules.add_context_category("fallbacks", macros=macros)
    return latex2text.LatexNodes2Text(rules, math_mode="verbatim")


# For each format: how its first lines look, its tags, and its reader.
FORMATS: dict[str, tuple[str, dict[str, str], Callable[[str], Iterator[Record | None]]]] = {
    "RIS": (r"(?m)(?:^|\r)TY {1,2}- +\w+ *[\r\n]+[A-Z][A-Z0-9] {1,2}-", RIS, _ris),
    "MEDLINE": (r"\A\s*PMID- \d", MEDLINE, _medline),
    "Web of Science's plain text": (
        r"\A\s*(?:FN [^\r\n]*\s+VR [\d.]+\s+)?PT [A-Z] *[\r\n]",
        WEB_OF_SCIENCE,
        _web_of_science,
    ),
    "BibTeX": (r"(?m)(?:^|\r)@[A-Za-z]+ ?\{[^\r\n,=]{0,200},\s*[\w-]+\s*=", BIBTEX, _bibtex),
}
