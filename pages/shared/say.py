"""Messages that may hold a user's text, which Streamlit's own would read as Markdown."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from uuid import uuid4

import streamlit as st

from engine import TextstrataError
from engine.core.arrays import Ints
from engine.core.clustering import Clustering
from engine.core.html import snippet
from engine.core.notices import Notice
from engine.core.palette import colour

BOX = """<div role="{{ role }}" style="padding:.6rem 1rem;border-radius:.5rem;white-space:pre-wrap;
  overflow-wrap:anywhere;background:rgba({{ rgb }},.14)">{{ message }}</div>"""
REFUSAL = '<div role="alert" class="ts-refusal" id="r{{ id }}">{{ message }}</div>'
SMALL = """<div class="ts-small" style="font-size:.875rem;opacity:.8;white-space:pre-wrap;
  overflow-wrap:anywhere">{{ message }}</div>"""
CHIPS = """<div style="display:flex;flex-wrap:wrap;gap:.5rem">{% for name, size, colour in chips %}
<span style="border-left:.4rem solid {{ colour }};padding:.2rem .6rem;
  background:rgba(128,128,128,.1)">{{ name }} ({{ size | thousands }})</span>
{% endfor %}{% if more > 0 %}and {{ more | thousands }} more{% endif %}</div>"""


def _box(message: str, rgb: str, role: str) -> None:
    st.html(snippet(BOX, message=message, rgb=rgb, role=role))


def error(message: str) -> None:
    _box(message, "255,43,43", "alert")


def beside_control(message: str) -> None:
    """Show a refusal next to the control that was used last, where frame.js places it."""
    # The browser hides it at the next click. The id makes the same words a new element.
    st.html(snippet(REFUSAL, message=message, id=uuid4().hex))


def warning(message: str) -> None:
    _box(message, "255,190,0", "status")


def note(message: str) -> None:
    _box(message, "28,131,225", "status")


def notice(item: Notice) -> None:
    (warning if item.severity == "warning" else note)(item.message)


def warnings(notices: Iterable[Notice]) -> None:
    """Show the notices that change what to believe, each in a box."""
    for item in notices:
        if item.severity == "warning":
            warning(item.message)


def notes(notices: Iterable[Notice]) -> None:
    """Show the other notices, in small print."""
    if messages := [notice.message for notice in notices if notice.severity == "note"]:
        small(" ".join(messages))


@contextmanager
def refusals() -> Iterator[None]:
    """Show a refusal here, and go on with the page."""
    try:
        yield
    except TextstrataError as refusal:
        error(refusal.message)


def small(message: str) -> None:
    st.html(snippet(SMALL, message=message))


def clusters(
    clustering: Clustering,
    colour: Callable[[int], str] = colour,
    most: int = 30,
    counts: Ints | None = None,
) -> None:
    """Show the clusters' names and sizes, each in its colour."""
    sizes = clustering.sizes if counts is None else counts
    chips = [(clustering.names[c], sizes[c], colour(c)) for c in clustering.in_use]
    st.html(snippet(CHIPS, chips=chips[:most], more=len(chips) - most))
