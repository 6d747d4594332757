"""`textstrata inspect`"""

from ..core.notices import warning
from ..corpus.corpus import make_corpus
from ..corpus.guess import prose_columns
from ..corpus.load import open_source
from ..corpus.schema import Column, check_types, schema_of
from ..stages import corpus_notices
from . import options
from .file_options import FileOptions
from .output import say_notices, show, show_json


def inspect(
    source: FileOptions,
    as_json: options.Json = False,
) -> None:
    """Show how the file is read, and the type of each column. No model is loaded."""
    table, columns, label = open_source(
        source.source, source.text or (), source.label, source.options
    )
    has_text = any(cell.strip() for name in columns for cell in table.column(name))
    types = source.types
    check_types(table, types)
    corpus = make_corpus(table, columns, label, source.selection(), types) if has_text else None
    schema = schema_of(table, columns, types)
    uses = {"score": schema.score, "segment": schema.segment, "date": schema.date}
    no_text = warning("No column holds text.")
    notices = corpus_notices(corpus) if corpus else [*table.warnings, no_text]
    say_notices(notices)
    if as_json:
        return show_json(
            {
                "rows": len(table),
                "columns": table.columns,
                "text_columns": list(columns),
                "label_column": label,
                "documents": len(corpus or ()),
                "repeated_rows": corpus.n_repeats if corpus else 0,
                "prose_columns": prose_columns(table),
                "types": {name: _as_json(schema[name]) for name in table.columns},
                **{f"{use}_column": name or None for use, name in uses.items()},
                "questions": table.questions,
                "sheets": list(table.sheets),
                "read_as": vars(table.options),
                "notes": list(table.notes),
                "warnings": list(map(str, notices)),
            }
        )
    show(" ".join(table.notes))
    show(f"Rows:    {len(table):,}, of which {len(corpus or ()):,} are documents")
    show(f"Columns: {', '.join(table.columns)}")
    show(f"Text:    {', '.join(columns) or 'none'}")
    show(f"Label:   {label or 'none'}")
    for use, name in uses.items():
        show(f"{use.capitalize() + ':':9}{name or 'none'}")
    if corpus:
        show(f"First:   {' '.join(corpus.texts[0][:200].split())}")
    for name in prose_columns(table):
        if name in table.questions:
            show(f"{name} asks: {table.questions[name]}")
    show("\nTypes, which --type overrules:")
    for name in table.columns:
        show(f"  {name}: {schema[name].description}. {schema[name].remark}".rstrip())


def _as_json(column: Column) -> dict[str, object]:
    about = {"role": column.role, "description": column.description, "remark": column.remark}
    if column.role != "score" or not (scale := column.scale):
        return {**about}
    return {**about, "ends": scale.ends, "best": scale.best, "not_scores": scale.codes}
