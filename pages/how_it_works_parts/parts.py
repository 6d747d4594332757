"""What the steps of the lesson share: their controls, and the list of texts."""

from collections.abc import Iterable
from dataclasses import replace
from html import escape
from string import ascii_uppercase
from typing import Any

import streamlit as st

from engine.teaching.lesson.choices import Choices
from engine.teaching.lesson.texts import SHUFFLED, TAGS, TEXTS
from pages.shared.controls import bound
from pages.shared.session import widgets

SLOT = "lesson"
CONTROL_WIDTH = 520


def choices() -> Choices:
    return widgets().get(SLOT, Choices())


def choose(**changed: Any) -> None:
    widgets()[SLOT] = replace(choices(), **changed)


def control(
    name: str, shown: Any = None, width: int | str = CONTROL_WIDTH, **also: Any
) -> dict[str, Any]:
    """Arguments for the widget of one choice. Changing it `also` sets other choices."""
    value = getattr(choices(), name) if shown is None else shown
    widget = bound(f"lesson {name}", value, lambda new: choose(**{name: new}, **also))
    return widget | {"width": width}


def choose_text(name: str) -> int:
    """The text's place, from 0."""
    numbers = range(1, len(TEXTS) + 1)
    titles = {n: f"{n}. {TEXTS[n - 1]}" for n in numbers}
    return st.selectbox("Text", numbers, format_func=titles.__getitem__, **control(name)) - 1


def layer_slider(label: str, name: str, shown: int, b: int) -> int:
    return st.slider(label, 1, b, **control(name, shown)) if b > 1 else 1


def panels(count: int) -> list[Any]:
    """Side by side, or below one another on a narrow screen."""
    row = st.container(horizontal=True, key="panels")
    return [row.container() for _ in range(count)]


def flow(parts: Iterable[str], gap: str = ".4rem") -> None:
    """Pieces of HTML in a row that wraps."""
    st.html(f'<div style="display:flex;flex-wrap:wrap;gap:{gap}">{"".join(parts)}</div>')


def texts_to_sort() -> None:
    """Shuffled and lettered, so that neither a place nor a number gives a topic away."""
    card = "padding:.9rem 1.1rem;border-radius:.5rem;background:rgba(128,128,128,.12)"
    cards = "".join(
        f'<div style="{card}"><b>{letter}</b>&ensp;{escape(TEXTS[i])}</div>'
        for letter, i in zip(ascii_uppercase, SHUFFLED, strict=False)
    )
    grid = "display:grid;grid-template-columns:repeat(auto-fit,minmax(min(20rem,100%),1fr))"
    st.html(f'<div style="{grid};gap:.7rem;font-size:1.3rem">{cards}</div>')
    st.write(
        "Put these twelve texts into groups. How many groups did you make, and which text was the "
        "hardest to place? The next steps do the same without being told what any text is about."
    )


def text_list() -> None:
    lines = "".join(
        f'<div style="break-inside:avoid;padding:.15rem 0"><b>{escape(tag)}</b> · {escape(text)}'
        "</div>"
        for tag, text in zip(TAGS, TEXTS, strict=True)
    )
    st.html(f'<div style="columns:18rem 3;column-gap:2rem;font-size:.875rem">{lines}</div>')
