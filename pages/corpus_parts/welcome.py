"""The top of the first page: what textstrata is, and three ways in."""

from contextlib import AbstractContextManager

import streamlit as st

from pages.shared.fresh import start_lesson

STYLE = """<style>
.st-key-ways [data-testid=stColumn] {min-width: 200px; &:first-child {min-width: min(100%, 340px)}}
</style>"""


def welcome() -> AbstractContextManager[None]:
    """Returns the place for the upload."""
    st.title("Find the groups in your texts")
    st.write(
        "**textstrata** reads a file of texts and shows what groups it holds, how sure each is, "
        "and why. It needs no labels, and also shows how its two published methods work."
    )
    st.html(STYLE)
    own_file, papers, lesson = st.container(key="ways").columns([5, 2, 2], border=True)
    own_file.write("**:material/upload_file: My own file**")
    with papers:
        st.write("**:material/menu_book: The papers**")
        st.caption("The layer ensemble's published figures, run again by us.")
        if st.button("See the figures"):
            st.switch_page("pages/papers.py")
    with lesson:
        st.write("**:material/school: The lesson**")
        st.caption("Both methods on twelve short texts, a step at a time, in 20 minutes.")
        if st.button("Start the lesson", on_click=start_lesson):
            st.switch_page("pages/how_it_works.py")
    return own_file
