"""The user's rows with their clusters, as a file."""

import csv
import io
from pathlib import Path

import numpy as np
import pandas as pd

from ..corpus.corpus import Corpus
from ..storage.files import atomic
from .clustering import Clustering


def free_name(wanted: str, taken: list[str]) -> str:
    """Our column takes a suffix when the user has one of the same name."""
    name, suffix = wanted, 1
    while name in taken:
        name, suffix = f"{wanted}_{suffix + 1}", suffix + 1
    return name


def result_frame(corpus: Corpus, clustering: Clustering) -> pd.DataFrame:
    """Every input row and column, then cluster, cluster_name and confidence."""
    ours = {
        "cluster": pd.array(clustering.labels, dtype="Int64"),
        "cluster_name": pd.array([clustering.names[c] for c in clustering.labels], dtype="string"),
        "confidence": pd.array(np.round(clustering.confidence.astype(float), 4), dtype="Float64"),
    }
    frame = corpus.table.frame.copy()
    for name, values in ours.items():
        frame[free_name(name, list(frame.columns))] = pd.Series(values, index=corpus.rows)
    return frame


def csv_bytes(frame: pd.DataFrame) -> bytes:
    """CSV with the mark that makes Excel read it as UTF-8."""
    text = io.StringIO(newline="")
    cells = frame.astype(object).where(frame.notna(), "")
    csv.writer(text).writerows([list(frame.columns), *cells.itertuples(index=False)])
    return text.getvalue().encode("utf-8-sig", "replace")


def write_frame(frame: pd.DataFrame, path: Path) -> None:
    """Write the file whole, or leave what was there."""
    with atomic(path) as file:
        file.write(csv_bytes(frame))
