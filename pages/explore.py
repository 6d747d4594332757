"""Read the clusters, correct them, and take the result away."""

import streamlit as st

from pages.exploring import (
    export,
    header,
    html,
    map,
    names,
    new_rows,
    overview,
    read,
    search,
    tree,
    unusual,
)
from pages.shared.controls import kept
from pages.shared.history import left_behind
from pages.shared.runs import need_result

VIEWS = {
    "Map": map.show,
    "Tree": tree.show,
    "Read": read.show,
    "Names": names.show,
    "Search": search.show,
    "Unusual": unusual.show,
    "Export and save": export.show,
    "New rows": new_rows.show,
}

st.html(html.STYLE)
header.title("What groups do the texts hold?")
with st.container():
    left_behind()
result = need_result()
with st.container():
    header.summary(result)

with st.container(horizontal=True, gap="medium", key="explore"):
    with st.container(key="side", gap="xsmall"):
        overview.choose_level(result)
        with st.container(key="overview"):
            overview.show(result)
    with st.container(key="view"):
        tabs = st.tabs(list(VIEWS), **kept(html.VIEW, "Map", VIEWS))
        for tab, show in zip(tabs, VIEWS.values(), strict=True):
            if tab.open:
                with tab:
                    show(result)
