"""Messages that may hold a user's text, which Streamlit's own would read as Markdown."""

from html import escape

import streamlit as st

from engine.analysis.palette import colour
from engine.core.clustering import Clustering

BOX = "padding:.6rem 1rem;border-radius:.5rem;white-space:pre-wrap;overflow-wrap:anywhere"


def _box(message: str, rgb: str, role: str) -> None:
    st.html(f'<div role="{role}" style="{BOX};background:rgba({rgb},.14)">{escape(message)}</div>')


def error(message: str) -> None:
    _box(message, "255,43,43", "alert")


def warning(message: str) -> None:
    _box(message, "255,190,0", "status")


def note(message: str) -> None:
    _box(message, "28,131,225", "status")


def small(message: str) -> None:
    style = "font-size:.875rem;opacity:.7;white-space:pre-wrap;overflow-wrap:anywhere"
    st.html(f'<div style="{style}">{escape(message)}</div>')


def clusters(clustering: Clustering, most: int = 30) -> None:
    """The clusters' names and sizes, each in its colour."""
    chips = "".join(
        f'<span style="border-left:.4rem solid {colour(c)};padding:.2rem .6rem;'
        f'background:rgba(128,128,128,.1)">{escape(name)} ({clustering.sizes[c]:,})</span>'
        for c, name in enumerate(clustering.names[:most])
    )
    more = f"and {clustering.k - most:,} more" if clustering.k > most else ""
    st.html(f'<div style="display:flex;flex-wrap:wrap;gap:.5rem">{chips}{more}</div>')
