"""An original text, with the parts that the model did not read in grey."""

from collections.abc import Callable
from html import escape

from ..core.cleaning import Cleaner
from ..project.grouping import Grouping
from ..text.cleaning.cleaner import left_out

UNREAD = '<span class="ts-unread" style="opacity:.45" title="Not read by the model">{}</span>'
GREY = "#999999"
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


def greyed(text: str, cleaner: Cleaner, most: int | None = None, brief: bool = False) -> str:
    """As HTML, of at most `most` characters. With `brief`, long unread parts are cut short."""
    html, room = [], len(text) if most is None else most
    for piece, is_read in pieces(text, cleaner):
        is_long = brief and not is_read and len(piece) > MAX_UNREAD + 2
        shown, form = piece[:MAX_UNREAD] + "… " if is_long else piece, "{}" if is_read else UNREAD
        html.append(form.format(escape(shown[:room])))
        if (room := room - len(shown)) < 0:
            return "".join(html) + "…"
    return "".join(html)


def cell_pieces(result: Grouping) -> Callable[[int, str], Pieces]:
    """For a row of the table and a cell of its text: none if it was read whole, or changed."""
    cleaner, texts = result.units.cleaner, result.corpus.texts
    documents = dict(zip(result.corpus.rows.tolist(), texts, strict=True))
    whole = set() if result.has_themes else set(result.units.texts)

    def of(row: int, cell: str) -> Pieces:
        text, own = documents.get(row, ""), cell.strip()
        if text in whole or not own or (at := text.find(own)) < 0:
            return []
        found = pieces(text, cleaner, at, at + len(own))
        if all(is_read for _, is_read in found):
            return []
        before, _, after = cell.partition(own)
        return [piece for piece in ((before, True), *found, (after, True)) if piece[0]]

    return of
