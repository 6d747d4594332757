"""Messages that may hold a user's text, which Streamlit's own would read as Markdown."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from html import escape
from uuid import uuid4

import streamlit as st

from engine import TextstrataError
from engine.core.arrays import Ints
from engine.core.clustering import Clustering
from engine.core.notices import Notice
from engine.core.palette import colour

BOX = "padding:.6rem 1rem;border-radius:.5rem;white-space:pre-wrap;overflow-wrap:anywhere"


def _box(message: str, rgb: str, role: str) -> None:
    st.html(f'<div role="{role}" style="{BOX};background:rgba({rgb},.14)">{escape(message)}</div>')


def error(message: str) -> None:
    _box(message, "255,43,43", "alert")


def beside_control(message: str) -> None:
    """Show a refusal next to the control that was used last, where frame.js places it."""
    # The browser hides it at the next click. The id makes the same words a new element.
    st.html(f'<div role="alert" class="ts-refusal" id="r{uuid4().hex}">{escape(message)}</div>')


def warning(message: str) -> None:
    _box(message, "255,190,0", "status")


def note(message: str) -> None:
    _box(message, "28,131,225", "status")


def notice(said: Notice) -> None:
    (warning if said.severity == "warning" else note)(said.message)


def warnings(notices: Iterable[Notice]) -> None:
    """Those that change what to believe, each in a box. They stand first."""
    for said in notices:
        if said.severity == "warning":
            warning(said.message)


def notes(notices: Iterable[Notice]) -> None:
    """The others, in small print."""
    if said := [notice.message for notice in notices if notice.severity == "note"]:
        small(" ".join(said))


@contextmanager
def refusals() -> Iterator[None]:
    """Show a refusal here, and go on with the page."""
    try:
        yield
    except TextstrataError as refusal:
        error(refusal.message)


def small(message: str) -> None:
    style = "font-size:.875rem;opacity:.8;white-space:pre-wrap;overflow-wrap:anywhere"
    st.html(f'<div style="{style}">{escape(message)}</div>')


def clusters(
    clustering: Clustering,
    colour: Callable[[int], str] = colour,
    most: int = 30,
    counts: Ints | None = None,
) -> None:
    """The clusters' names and sizes, each in its colour."""
    sizes = clustering.sizes if counts is None else counts
    chips = "".join(
        f'<span style="border-left:.4rem solid {colour(c)};padding:.2rem .6rem;'
        'background:rgba(128,128,128,.1)">'
        f"{escape(clustering.names[c])} ({sizes[c]:,})</span>"
        for c in clustering.in_use[:most]
    )
    count = len(clustering.in_use)
    more = f"and {count - most:,} more" if count > most else ""
    st.html(f'<div style="display:flex;flex-wrap:wrap;gap:.5rem">{chips}{more}</div>')
