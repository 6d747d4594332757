"""Read the clusters, correct them, and take the result away."""

import streamlit as st

from pages.exploring import columns, export, header, html, map, overview, read, search
from pages.shared.controls import kept
from pages.shared.edits import is_at_hand, need_result
from pages.shared.workspace import workspace

VIEWS = {
    "Map": map.show,
    "Read": read.show,
    "Search": search.show,
    "Your columns": columns.show,
    "Export and save": export.show,
    "New rows": export.assign_rows,
}

st.html(html.STYLE)
header.title("What groups do the texts hold?")
meanwhile = st.empty()
if workspace().drafts and not is_at_hand():
    with meanwhile.container():
        header.way_back()
result = need_result()
meanwhile.empty()
header.summary(result)

with st.container(horizontal=True, gap="medium", key="explore"):
    with st.container(key="overview"):
        overview.show(result)
    with st.container(key="view"):
        tabs = st.tabs(list(VIEWS), **kept(html.VIEW, "Map", VIEWS))
        for tab, show in zip(tabs, VIEWS.values(), strict=True):
            if tab.open:
                with tab:
                    show(result)
