"""Passages in their documents, each in the colour of its theme. The user's text is escaped here."""

from html import escape

from engine.core.clustering import ASIDE
from engine.export.drawing import short
from engine.export.greyed import UNREAD
from engine.pipeline.passages import pieces
from engine.project.result import Result

CONTEXT = 90  # characters on each side of a quoted passage


def _mark(html: str, colour: str, under: str, title: str = "", more: str = "") -> str:
    style = (
        f"color:inherit;padding:0;border-radius:.2rem;border-bottom:2px solid {under};"
        f"background:color-mix(in srgb, {colour} 24%, transparent);{more}"
    )
    return f'<mark title="{escape(title)}" style="{style}">{html}</mark>'


def in_context(result: Result, unit: int, most: int) -> str:
    """A passage, with a little of what stands before and after it."""
    assert result.units.spans is not None
    text, (start, end) = result.corpus.texts[result.units.documents[unit]], result.units.spans[unit]
    before, after = text[max(0, start - CONTEXT) : start], text[end : end + CONTEXT]
    before = f"… {before.split(' ', 1)[-1]}" if start > CONTEXT else before
    after = f"{after.rsplit(' ', 1)[0]} …" if end + CONTEXT < len(text) else after
    colour = result.colour(result.labels[unit])
    quiet = [f'<span style="opacity:.62">{escape(part)}</span>' for part in (before, after)]
    return _mark(short(text[start:end], most), colour, colour).join(quiet)


def lit_document(result: Result, unit: int) -> str:
    """The whole document of a passage, which is in bold."""
    document, shown, parts = result.units.documents[unit], result.unit_themes(), []
    for text, own, is_clutter in pieces(result.units, document, result.corpus.texts[document]):
        if is_clutter:
            parts.append(UNREAD.format(escape(text)))
            continue
        bold = "font-weight:600" if own == unit else ""
        if own is None or (label := result.labels[own]) == ASIDE:
            parts.append(f'<span style="{bold}">{escape(text)}</span>')
            continue
        themes = [label, *(c for c in shown[[own]].indices if c != label)]
        title, colours = ", ".join(result.names[c] for c in themes), map(result.colour, themes)
        first, second, *_ = *colours, result.colour(label)
        parts.append(_mark(escape(text), first, second, title, bold))
    return "".join(parts)
