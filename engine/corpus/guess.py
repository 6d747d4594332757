"""Guess which columns hold the text and the known classes."""

from .table import Table

LABEL_NAMES = ("label", "labels", "class", "category", "topic", "target")


def guess_text_columns(table: Table) -> tuple[str, ...]:
    """The column with the most letters, or none if no column has any."""
    letters = {
        name: sum(sum(map(str.isalpha, cell)) for cell in table.column(name)[:500])
        for name in table.columns
    }
    best = max(letters, key=letters.__getitem__)
    return (best,) if letters[best] else ()


def guess_label_column(table: Table, text_columns: tuple[str, ...]) -> str | None:
    """A column that is named like a label."""
    others = (name for name in table.columns if name not in text_columns)
    return next((name for name in others if name.strip().lower() in LABEL_NAMES), None)
