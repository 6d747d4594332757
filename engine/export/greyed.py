"""An original text, with the parts that the model did not read in grey."""

from html import escape

import pandas as pd

from ..core.cleaning import Cleaner
from ..project.result import Result
from ..text.cleaning.cleaner import left_out
from .drawing import short

UNREAD = '<span class="ts-unread" style="opacity:.45" title="Not read by the model">{}</span>'
GREY_FONT = {"font_color": "#999999"}
MAX_UNREAD = 40  # characters of one unread part, in an excerpt

Pieces = list[tuple[str, bool]]
"""A text in order, and for each piece whether it was read."""


def pieces(text: str, cleaner: Cleaner, start: int = 0, end: int | None = None) -> Pieces:
    """Of `text[start:end]`."""
    end = len(text) if end is None else end
    inner = (min(max(at, start), end) for span in left_out(text, cleaner) for at in span)
    edges = [start, *inner, end]
    every = ((text[edges[i] : edges[i + 1]], i % 2 == 0) for i in range(len(edges) - 1))
    return [piece for piece in every if piece[0]]


def greyed(text: str, cleaner: Cleaner, most: int | None = None) -> str:
    """As HTML, of at most `most` characters."""
    return _html(pieces(text, cleaner), len(text) if most is None else most)


def excerpt(text: str, cleaner: Cleaner, most: int) -> str:
    """As `greyed`, but long unread parts give way to what was read."""
    found = pieces(text, cleaner)
    if all(is_read for _, is_read in found):
        return short(text, most)
    cut = [
        (p if read or len(p) <= MAX_UNREAD else f"{p[:MAX_UNREAD]}… ", read) for p, read in found
    ]
    return _html(cut, most)


def _html(found: Pieces, room: int) -> str:
    html = []
    for piece, is_read in found:
        html.append(("{}" if is_read else UNREAD).format(escape(piece[:room])))
        if (room := room - len(piece)) < 0:
            return "".join(html) + "…"
    return "".join(html)


class GreyedCell(str):
    """A cell as it is, with its pieces for a spreadsheet to colour."""

    pieces: Pieces


def with_grey(frame: pd.DataFrame, result: Result) -> pd.DataFrame:
    """A frame of the table's rows, in which each text that has unread parts is a `GreyedCell`."""
    corpus, cleaner = result.corpus, result.units.cleaner
    whole = set() if result.has_themes else set(result.units.texts)
    documents = dict(zip(corpus.rows.tolist(), corpus.texts, strict=True))

    def marked(row: int, cell: str) -> str:
        text, own = documents.get(row, ""), cell.strip()  # a text may join several cells
        if text in whole or not own or (at := text.find(own)) < 0:
            return cell
        found, (before, _, after) = pieces(text, cleaner, at, at + len(own)), cell.partition(own)
        if all(is_read for _, is_read in found):
            return cell
        one = GreyedCell(cell)
        one.pieces = [piece for piece in ((before, True), *found, (after, True)) if piece[0]]
        return one

    frame = frame.copy()
    for name in set(corpus.text_columns).intersection(frame.columns):
        cells = [marked(*pair) for pair in enumerate(frame[name])]
        frame[name] = pd.Series(cells, index=frame.index, dtype=object)
    return frame
