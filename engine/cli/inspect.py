"""`textstrata inspect`"""

from ..corpus.corpus import make_corpus
from ..corpus.guess import prose_columns
from ..corpus.load import open_source
from ..corpus.public import public
from ..project.cautions import corpus_cautions
from . import options
from .file_options import FileOptions
from .output import say, show, show_json


def inspect(
    source: FileOptions,
    as_json: options.Json = False,
) -> None:
    """Show how the file is read. No model is loaded."""
    table, columns, label = open_source(source.source, source.text or (), source.label, source.form)
    has_text = any(cell.strip() for name in columns for cell in table.column(name))
    known = public(source.source)
    sample = source.sample or (known.sample if known else None)
    corpus = make_corpus(table, columns, label, sample) if has_text else None
    warnings = corpus_cautions(corpus) if corpus else [*table.warnings, "No column holds text."]
    for warning in warnings:
        say(f"Warning: {warning}")
    if as_json:
        return show_json(
            {
                "rows": len(table),
                "columns": table.columns,
                "text_columns": list(columns),
                "label_column": label,
                "documents": len(corpus or ()),
                "prose_columns": prose_columns(table),
                "questions": table.questions,
                "sheets": list(table.sheets),
                "read_as": vars(table.form),
                "notes": list(table.notes),
                "warnings": warnings,
            }
        )
    show(" ".join(table.notes))
    show(f"Rows:    {len(table):,}, of which {len(corpus or ()):,} are documents")
    show(f"Columns: {', '.join(table.columns)}")
    show(f"Text:    {', '.join(columns) or 'none'}")
    show(f"Label:   {label or 'none'}")
    if corpus:
        show(f"First:   {' '.join(corpus.texts[0][:200].split())}")
    for name in prose_columns(table):
        if name in table.questions:
            show(f"{name} asks: {table.questions[name]}")
