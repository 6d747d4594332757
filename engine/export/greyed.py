"""An original text as HTML, with the parts that the model did not read in grey."""

from html import escape

from ..core.cleaning import Cleaner
from ..text.cleaning.cleaner import left_out

UNREAD = '<span class="ts-unread" style="opacity:.45" title="Not read by the model">{}</span>'
MAX_UNREAD = 60  # characters of one unread part, in an excerpt


def greyed(text: str, cleaner: Cleaner, most: int | None = None, brief: bool = False) -> str:
    """At most `most` characters. With `brief`, long unread parts give way to what was read."""
    html, at, room = [], 0, len(text) if most is None else most
    for start, end in [*left_out(text, cleaner), (len(text), len(text))]:
        unread = text[start:end]
        if brief and len(unread) > MAX_UNREAD:
            unread = unread[:MAX_UNREAD] + "… "
        for piece, form in ((text[at:start], "{}"), (unread, UNREAD)):
            if len(piece) > room and most is not None:
                return "".join([*html, form.format(escape(piece[:room])), "…"])
            if piece:
                html.append(form.format(escape(piece)))
            room -= len(piece)
        at = end
    return "".join(html)
