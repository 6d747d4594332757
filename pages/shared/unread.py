"""A text as it was written, with the parts that the model did not read in grey."""

from markupsafe import Markup, escape

from engine.core.cleaning import Cleaner
from engine.core.html import snippet
from engine.core.wording import shorten
from engine.stages import left_out

UNREAD = (
    '<span class="ts-unread" style="opacity:.45" title="Not read by the model">{{ text }}</span>'
)
MAX_UNREAD = 40  # characters of one unread part in an excerpt: enough to recognise it


def unread(text: str) -> Markup:
    return snippet(UNREAD, text=text)


def greyed(text: str, cleaner: Cleaner, length: int | None = None) -> Markup:
    """Show a text, up to a length."""
    return _joined(_pieces(text, cleaner), len(text) if length is None else length)


def excerpt(text: str, cleaner: Cleaner, length: int) -> Markup:
    """Show the start of a text, in which long unread parts give way to what was read."""
    if len(pieces := _pieces(text, cleaner)) == 1:
        return escape(shorten(text, length))
    pieces[1::2] = (f"{p[:MAX_UNREAD]}… " if p[MAX_UNREAD:] else p for p in pieces[1::2])
    return _joined(pieces, length)


def _pieces(text: str, cleaner: Cleaner) -> list[str]:
    """Cut a text into parts that are read and unread by turns."""
    edges = [0, *(edge for span in left_out(text, cleaner) for edge in span), len(text)]
    return [text[edges[i] : edges[i + 1]] for i in range(len(edges) - 1)]


def _joined(pieces: list[str], room: int) -> Markup:
    html = Markup()
    for i, piece in enumerate(pieces):
        html += unread(piece[:room]) if i % 2 else piece[:room]
        if (room := room - len(piece)) < 0:
            return html + "…"
    return html
