"""Decide the themes of a few texts, and let the rest follow."""

import streamlit as st

from pages.review_parts import codebook, desk, progress
from pages.shared.controls import kept
from pages.shared.documents import download_rows
from pages.shared.history import undo_buttons
from pages.shared.runs import need_result
from pages.shared.session import project, update

VIEWS = {"Each theme": progress.by_theme, "Codebook": codebook.edit, "Reviewed": progress.decisions}

st.html("<style>.st-key-heading {padding-top: 1rem}</style>")
with st.container(horizontal=True, vertical_alignment="center", key="heading"):
    st.title("Which themes does this text have?", width="stretch")
    undo_buttons()
if project().is_coding and project().kind != "ensemble":
    update(project().show(kind="ensemble"))
if not (project().is_coding and (coded := need_result().coded)):
    codebook.start()
    st.stop()

desk.show(coded)
progress.figures(coded)
tabs = st.tabs(list(VIEWS), **kept("review view", "Each theme", VIEWS))
for tab, show in zip(tabs, VIEWS.values(), strict=True):
    if tab.open:
        with tab:
            show(coded)
with st.container(horizontal=True, vertical_alignment="center"):
    download_rows(project().finished())
    st.page_link("pages/explore.py", label="Explore the themes", icon=":material/arrow_forward:")
