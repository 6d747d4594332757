"""`textstrata inspect`"""

from ..corpus.corpus import make_corpus
from ..corpus.guess import guess_label_column, guess_text_columns
from ..corpus.read import read_table
from ..results.cautions import corpus_cautions
from . import options
from .file_options import FileOptions
from .output import say, show, show_json


def inspect(
    source: FileOptions,
    as_json: options.Json = False,
) -> None:
    """Show how the file is read. No model is loaded."""
    table, text, label = read_table(source.file), source.text, source.label
    columns = tuple(text or guess_text_columns(table))
    label = guess_label_column(table, columns) if label is None else label or None
    corpus = make_corpus(table, columns, label) if columns else None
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
                "notes": list(table.notes),
                "warnings": warnings,
            }
        )
    show("\n".join(table.notes))
    show(f"Rows:    {len(table):,}, of which {len(corpus or ()):,} have text")
    show(f"Columns: {', '.join(table.columns)}")
    show(f"Text:    {', '.join(columns) or 'none'}")
    show(f"Label:   {label or 'none'}")
