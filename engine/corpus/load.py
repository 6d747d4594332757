"""A corpus from whatever a program has."""

from collections.abc import Iterable, Sequence
from pathlib import Path

import pandas as pd

from ..errors import TextstrataError
from .corpus import Corpus, make_corpus
from .guess import guess_label_column, guess_text_columns
from .read import read_table
from .table import Table

Source = str | Path | pd.DataFrame | Iterable[str] | Corpus


def load(
    source: Source,
    *,
    text: str | Sequence[str] = (),
    label: str | None = None,
    sample: int | None = None,
    seed: int = 0,
) -> Corpus:
    """A corpus from a file, a data frame or a list of texts.

    Columns that are not named are guessed; `label=""` means none. `sample` draws that many rows.
    """
    if isinstance(source, Corpus):
        return source
    if isinstance(source, str | Path):
        table = read_table(source)
    elif isinstance(source, pd.DataFrame):
        table = _from_frame(source)
    else:
        table, text = _from_frame(pd.DataFrame({"text": list(source)})), "text"
    columns = ((text,) if isinstance(text, str) else tuple(text)) or guess_text_columns(table)
    label = guess_label_column(table, columns) if label is None else label or None
    return make_corpus(table, columns, label, sample, seed)


def _from_frame(frame: pd.DataFrame) -> Table:
    names = [str(name) for name in frame.columns]
    if frame.empty:
        raise TextstrataError("The data is empty. Give at least one row of text.")
    if len(set(names)) < len(names):
        raise TextstrataError("Two columns of the data have one name. Rename one of them.")
    cells = frame.astype(object).where(frame.notna(), "").astype(str)
    return Table("The data", cells.set_axis(names, axis=1).reset_index(drop=True))
