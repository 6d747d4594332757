"""Which themes occur in the same documents."""

import streamlit as st

from engine.project.result import Result
from engine.views.cooccurrence import Together, together
from pages.charts.explore import MAX_THEMES, together_chart, together_numbers
from pages.charts.style import draw
from pages.shared.work import recall

from .html import cards, topic

MAX_PAIRS = 6  # two rows of cards, above the chart


def pairs_in(result: Result) -> Together:
    return recall("together", result, lambda: together(result.membership(), result.names))


def show(result: Result) -> None:
    cooccurrence = pairs_in(result)
    pairs = [
        cards.pair(
            topic(result, a), topic(result, b), cooccurrence.both[a, b], cooccurrence.lift[a, b]
        )
        for a, b in cooccurrence.pairs()[:MAX_PAIRS]
    ]
    if pairs:
        st.html(cards.section("Themes that go together", "", pairs, is_grid=True))
    else:
        st.markdown("**No two themes go together more than chance explains.**")
    some = f" These are the {MAX_THEMES} largest." if len(result.names) > MAX_THEMES else ""
    draw(
        together_chart(cooccurrence, result.names),
        f"Along a row: the share of that theme's documents that have each other theme.{some}",
        "together",
        numbers=together_numbers(cooccurrence, result.names),
    )
