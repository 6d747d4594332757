"""Read the clusters, correct them, and take the result away."""

import streamlit as st

from pages.explore_parts import (
    export,
    header,
    html,
    map,
    names,
    new_rows,
    overview,
    preview,
    read,
    search,
    together,
    tree,
    unusual,
)
from pages.shared.controls import kept
from pages.shared.history import left_behind
from pages.shared.runs import need_result
from pages.shared.session import project

VIEWS = {
    "Map": map.show,
    "Tree": tree.show,
    "Read": read.show,
    "Together": together.show,
    "Names": names.show,
    "Search": search.show,
    "Unusual": unusual.show,
    "Export and save": export.show,
    "New rows": new_rows.show,
}

st.html(html.STYLE)
header.title(f"What {'themes' if project().setup.themes else 'groups'} do the texts hold?")
with st.container():
    left_behind()
result = need_result(preview.show)
with st.container():
    header.summary(result)

with st.container(horizontal=True, gap="medium", key="explore"):
    with st.container(key="side", gap="xsmall"):
        overview.choose_level(result)
        with st.container(key="overview"):
            overview.show(result)
    with st.container(key="view"):
        views = {
            name: show for name, show in VIEWS.items() if result.has_themes or name != "Together"
        }
        tabs = st.tabs(list(views), **kept(html.VIEW, "Map", views))
        for tab, show in zip(tabs, views.values(), strict=True):
            if tab.open:
                with tab:
                    show(result)
