"""What is said most, by whom, at what cost, and what is changing."""

import streamlit as st

from pages.explore_parts import export, html, new_rows
from pages.findings_parts import changing, cost, opening, said, tone, who
from pages.shared.controls import kept
from pages.shared.history import undo_buttons
from pages.shared.runs import need_result

VIEWS = {
    "Said most": said.show,
    "Praise or complaint": tone.show,
    "What it costs": cost.show,
    "Who says it": who.show,
    "What is changing": changing.show,
    "What is new": lambda result, _: new_rows.show(result),
    "Take it away": lambda result, _: export.findings_files(result),
}

st.html(html.STYLE + opening.STYLE)
with st.container(horizontal=True, vertical_alignment="center", key="heading"):
    st.title("What do the texts say?", width="content")
    with st.container(horizontal=True, horizontal_alignment="right", vertical_alignment="center"):
        undo_buttons()
result = need_result()
found = opening.findings(result)
with st.container():
    opening.show(result, found)

tabs = st.tabs(list(VIEWS), **kept("findings view", "Said most", VIEWS))
for tab, show in zip(tabs, VIEWS.values(), strict=True):
    if tab.open:
        with tab:
            show(result, found)
