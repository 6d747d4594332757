"""The themes of rows and of passages, as files."""

import json
from collections.abc import Iterator
from dataclasses import astuple
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from ..coding.codebook import JOIN
from ..core.arrays import Ints
from ..core.errors import TextstrataError
from ..project.coding.coded import Coded
from ..project.coding.reviews import code_name
from ..project.result import Result
from ..runtime.files import atomic

MAX_SHOWN = 500


def names_by_row(result: Result, matrix: Any) -> list[list[str]]:
    """Return the names of the themes in each row of a sparse matrix."""
    matrix, names = matrix.tocsr().sorted_indices(), list(map(code_name, result.names))
    return [[names[c] for c in topics] for topics in np.split(matrix.indices, matrix.indptr[1:-1])]


def themes_column(result: Result) -> pd.Series:
    """Return, for every row of the table, the names joined, and empty for none."""
    cells = [""] * len(result.corpus.table)
    names = names_by_row(result, result.membership())
    for row, topics in zip(result.corpus.rows.tolist(), names, strict=True):
        cells[row] = JOIN.join(topics)
    if result.coded and result.level == result.tree.default:
        for row in result.coded.coding.decided:  # in the person's order, on unused rows too
            cells[row] = JOIN.join(result.coded.coding.decided[row])
    return pd.Series(cells, dtype="string")


def rank_column(result: Result, documents: Ints) -> pd.Series:
    """Rank the first of these documents 1, and so on."""
    ranks = np.arange(1, len(documents) + 1)
    return pd.Series(ranks, index=result.corpus.rows[documents], dtype="Int64")


def passages(result: Result) -> Iterator[dict[str, Any]]:
    """Yield each passage, filler too. Rows count from 0, and `start` and `end` index the text."""
    units, rows = result.units, result.corpus.rows.tolist()
    if units.spans is None or units.filler is None:
        raise TextstrataError("This result has one cluster for each text, and so no passages.")
    themes = names_by_row(result, result.unit_themes())
    places = np.r_[np.c_[units.documents, units.spans], units.filler]
    for i in np.lexsort((places[:, 1], places[:, 0])).tolist():
        (document, start, end), is_filler = places[i].tolist(), i >= len(units)
        yield {
            "row": rows[document],
            "start": start,
            "end": end,
            "themes": [] if is_filler else themes[i],
            "confidence": 0.0 if is_filler else round(float(result.confidence[i]), 4),
            "filler": is_filler,
            "text": result.corpus.texts[document][start:end],
        }


def passages_bytes(result: Result) -> bytes:
    return "".join(json.dumps(line) + "\n" for line in passages(result)).encode()


def write_passages(result: Result, path: Path) -> None:
    data = passages_bytes(result)
    with atomic(path) as file:
        file.write(data)


def agreement_frame(coded: Coded) -> pd.DataFrame:
    """Return a row for each theme of the codebook, the commonest first."""
    frame = pd.DataFrame(
        {
            "Theme": [theme.name for theme in coded.coding.codes],
            "Documents": coded.learned.member.sum(axis=0),
            "Examples": coded.examples,
        }
    )
    if coded.agreement:
        frame[["Agreement", "At least", "At most"]] = list(map(astuple, coded.agreement.themes))
    return frame.sort_values("Documents", ascending=False, kind="stable")


def reviews_frame(coded: Coded) -> pd.DataFrame:
    """Return the texts that the person has decided, the latest first."""
    documents = coded.learned.decided[::-1]
    rows = coded.corpus.rows[documents]
    return pd.DataFrame(
        {
            "Row": rows + 1,
            "Themes": [" | ".join(coded.coding.decided[row]) for row in rows.tolist()],
            "Text": [coded.corpus.texts[i][:MAX_SHOWN] for i in documents],
        }
    )


def filler_frame(coded: Result) -> pd.DataFrame:
    """Return each distinct piece of filler, the commonest first."""
    filler, corpus = coded.units.filler, coded.corpus
    places = [] if filler is None else filler.tolist()
    pieces = [
        (corpus.texts[i][start:end][:MAX_SHOWN], corpus.rows[i] + 1) for i, start, end in places
    ]
    rows = pd.DataFrame(pieces, columns=["Filler", "Row"]).groupby("Filler", sort=False)["Row"]
    frame = rows.agg(["size", "first"]).set_axis(["Times", "First in row"], axis=1)
    return frame.sort_values("Times", ascending=False, kind="stable").reset_index()
