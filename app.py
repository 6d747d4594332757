"""The router: navigation and the shared frame."""

import streamlit as st
from starlette.middleware import Middleware

from engine.runtime import interpreter
from pages.shared.visitors import VisitorCookie


def main() -> None:
    from pages.shared import frame

    st.set_page_config(
        page_title="textstrata", page_icon="🗂️", layout="wide", initial_sidebar_state=220
    )
    page = st.navigation(
        {
            "Find groups": [
                st.Page("pages/corpus.py", title="Corpus", default=True),
                st.Page("pages/explore.py", title="Explore", url_path="explore"),
                st.Page("pages/review.py", title="Review", url_path="review"),
                st.Page("pages/findings.py", title="Findings", url_path="findings"),
            ],
            "The layer ensemble": [
                st.Page("pages/layers.py", title="Layers", url_path="layers"),
                st.Page("pages/consensus.py", title="Consensus", url_path="consensus"),
                st.Page("pages/compare.py", title="Compare", url_path="compare"),
                st.Page("pages/papers.py", title="The paper's corpora", url_path="papers"),
            ],
            "Guided by keywords": [
                st.Page("pages/seeds.py", title="Seeds", url_path="seeds"),
                st.Page("pages/attention.py", title="Attention", url_path="attention"),
            ],
            "Learn": [
                st.Page("pages/how_it_works.py", title="How it works", url_path="how-it-works"),
            ],
        },
        expanded=True,
    )
    frame.show(page)


interpreter.tune()
app = st.App(main, middleware=[Middleware(VisitorCookie)])
