"""Which themes occur in the same documents."""

import streamlit as st

from engine.project.result import Result
from engine.views.cooccurrence import Together, together
from pages.charts.style import draw
from pages.charts.together import MAX_THEMES, together_chart, together_numbers
from pages.shared.work import recall

from .html import named, section

MAX_PAIRS = 6


def found_in(result: Result) -> Together:
    return recall("together", result, lambda: together(result.membership(), result.names))


def show(result: Result) -> None:
    found = found_in(result)
    pairs = (
        f'<div class="ts-quote">{named(result, a)}<br>{named(result, b)}<div class="ts-quiet">'
        f"{found.both[a, b]:,} documents have both, {found.lift[a, b]:.1f} times chance"
        "</div></div>"
        for a, b in found.pairs()[:MAX_PAIRS]
    )
    cards = "".join(pairs)
    grid = [f'<div class="ts-pair">{cards}</div>'] if cards else []
    none = "<b>No two themes go together more than chance explains.</b>"
    st.html(section("Themes that go together", "", grid) or none)
    some = f" These are the {MAX_THEMES} largest." if len(result.names) > MAX_THEMES else ""
    draw(
        together_chart(found, result.names),
        f"Along a row: the share of that theme's documents that have each other theme.{some}",
        "together",
        numbers=together_numbers(found, result.names),
    )
