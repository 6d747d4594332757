"""What the parts of the Explore page share: its choices, and its topics and texts as HTML."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import streamlit as st
from markupsafe import Markup

from engine.core.clustering import ASIDE
from engine.core.html import ENVIRONMENT, snippet
from engine.core.wording import shorten
from engine.project.result import Result
from engine.stages import pieces
from pages.shared.session import widgets
from pages.shared.unread import excerpt, unread

VIEW = "explore view"
STYLE = f"<style>{Path(__file__).with_name('explore.css').read_text('utf-8')}</style>"
CONTEXT = 90  # characters on each side of a quoted passage: about a line

cards: Any = ENVIRONMENT.get_template("explore_parts/cards.jinja").module


def level_key(result: Result, name: str) -> str:
    """Return the key of a choice that means something only for this run's clusters, at this level.

    Levels count from the finest, since a correction adds one only above the level in view.
    """
    return f"{name} {len(result.tree.levels) - result.level} {result.run.key}"


def go(view: str, choices: dict[str, object]) -> None:
    """Open a view with these choices made, as a callback."""
    widgets().update({VIEW: view, **choices})


def describer(result: Result) -> Callable[[int], str]:
    """Return the function that words a cluster as an option of a select box."""
    aside = (result.labels == ASIDE).sum()
    return lambda c: f"{result.clustering.name(c)} ({result.counts[c] if c >= 0 else aside:,})"


def topic(result: Result, cluster: int) -> Markup:
    return cards.topic(result.clustering.name(cluster), result.colour(cluster))


def quote(result: Result, unit: int, *remarks: str, length: int = 260) -> Markup:
    """Quote the start of a document, or a passage in its context."""
    if result.has_themes:
        text = _in_context(result, unit, length)
    else:
        text = excerpt(result.corpus.texts[unit], result.units.cleaner, length)
    return cards.quote(text, [f"Row {result.rows[unit] + 1:,}", *remarks])


def side_by_side(*sections: Markup) -> None:
    st.html(cards.grid(sections))


def highlighted(result: Result, unit: int) -> Markup:
    """Show the whole document of a passage, which is in bold, with each in its theme's colour."""
    document, themes, parts = result.units.documents[unit], result.unit_themes(), []
    for text, here, is_clutter in pieces(result.units, document, result.corpus.texts[document]):
        if is_clutter:
            parts.append(unread(text))
        elif here is None or (label := result.labels[here]) == ASIDE:
            parts.append(snippet("<b>{{ text }}</b>" if here == unit else "{{ text }}", text=text))
        else:
            shown = [label, *(c for c in themes[[here]].indices if c != label)]
            first, second, *_ = map(result.colour, [*shown, label])
            title = ", ".join(result.names[c] for c in shown)
            parts.append(cards.passage(text, first, second, title, here == unit))
    return Markup().join(parts)


def _in_context(result: Result, unit: int, length: int) -> Markup:
    assert result.units.spans is not None
    text, (start, end) = result.corpus.texts[result.units.documents[unit]], result.units.spans[unit]
    before, after = text[max(0, start - CONTEXT) : start], text[end : end + CONTEXT]
    before = f"… {before.split(' ', 1)[-1]}" if start > CONTEXT else before
    after = f"{after.rsplit(' ', 1)[0]} …" if end + CONTEXT < len(text) else after
    colour = result.colour(result.labels[unit])
    passage = cards.passage(shorten(text[start:end], length), colour, colour)
    return cards.in_context(before, passage, after)
