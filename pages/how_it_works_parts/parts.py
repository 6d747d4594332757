"""What the steps of the lesson share: their controls, and the list of texts."""

from dataclasses import replace
from string import ascii_uppercase
from typing import Any

import streamlit as st

from engine.core.html import snippet
from engine.teaching.lesson.choices import SHUFFLED, TAGS, TEXTS, Choices
from pages.shared.controls import bound
from pages.shared.session import widgets

SLOT = "lesson"
CONTROL_WIDTH = 520  # pixels; the longest text fits
CARDS = """<div style="display:grid;gap:.7rem;font-size:1.3rem;
  grid-template-columns:repeat(auto-fit,minmax(min(20rem,100%),1fr))">
{% for letter, text in cards %}
<div style="padding:.9rem 1.1rem;border-radius:.5rem;
  background:rgba(128,128,128,.12)"><b>{{ letter }}</b>&ensp;{{ text }}</div>
{% endfor %}</div>"""
LIST = """<div style="columns:18rem 3;column-gap:2rem;font-size:.875rem">
{% for tag, text in lines %}
<div style="break-inside:avoid;padding:.15rem 0"><b>{{ tag }}</b> · {{ text }}</div>
{% endfor %}</div>"""


def choices() -> Choices:
    return widgets().get(SLOT, Choices())


def choose(**changed: Any) -> None:
    widgets()[SLOT] = replace(choices(), **changed)


def control(
    name: str, shown: Any = None, width: int | str = CONTROL_WIDTH, **also: Any
) -> dict[str, Any]:
    """Return arguments for the widget of one choice. Changing it `also` sets other choices."""
    value = getattr(choices(), name) if shown is None else shown
    widget = bound(f"lesson {name}", value, lambda new: choose(**{name: new}, **also))
    return widget | {"width": width}


def choose_text(name: str) -> int:
    """Draw the choice of a text, and return its place, from 0."""
    numbers = range(1, len(TEXTS) + 1)
    titles = {n: f"{n}. {TEXTS[n - 1]}" for n in numbers}
    return st.selectbox("Text", numbers, format_func=titles.__getitem__, **control(name)) - 1


def layer_slider(label: str, name: str, shown: int, b: int) -> int:
    return st.slider(label, 1, b, **control(name, shown)) if b > 1 else 1


def panels(count: int) -> list[Any]:
    """Return containers side by side, or below one another on a narrow screen."""
    row = st.container(horizontal=True, key="panels")
    return [row.container() for _ in range(count)]


def texts_to_sort() -> None:
    """Show the texts shuffled and lettered, so that no place or number gives a topic away."""
    st.html(snippet(CARDS, cards=zip(ascii_uppercase, (TEXTS[i] for i in SHUFFLED), strict=False)))
    st.write(
        "Put these twelve texts into groups. How many groups did you make, and which text was the "
        "hardest to place? The next steps do the same without being told what any text is about."
    )


def text_list() -> None:
    st.html(snippet(LIST, lines=zip(TAGS, TEXTS, strict=True)))
