"""Where a codebook comes from, and its table."""

import streamlit as st

from engine.export.downloads import download_name
from engine.export.tables import csv_bytes
from engine.project.coding import choices
from engine.project.coding.coded import Coded
from engine.settings import codebook_frame, is_usable, parse_codebook
from pages.seeds_parts import table
from pages.shared.runs import need_result
from pages.shared.session import act, project
from pages.shared.uploads import Files, uploader

FILE_HELP = (
    "A table with the columns name, parent, description and keywords, a keywords file, or a "
    "codebook from Taguette, NVivo, MAXQDA or ATLAS.ti."
)
COLUMN_HELP = "Codes joined by | ; , or #. A blank cell is not reviewed, and - has no code."


def start() -> None:
    """Offer the four ways to a first codebook."""
    setup, coding = project().setup, project().coding
    st.write(
        "Review a few texts, and the rest are coded as you would code them. It starts from a "
        "**codebook**: the list of themes that a text can have."
    )
    with st.container(horizontal=True):
        if setup.themes and project().kind == "ensemble" and project().is_requested:
            need_result()
            st.button(
                "Start from the themes found",
                type="primary",
                help="They fill the table on the Seeds page. A theme that you have described, or "
                "given to a text, stays.",
                on_click=act,
                args=(choices.with_codebook,),
            )
        else:
            arguments = choices.choose_themes, True, True
            st.button("Find the themes first", type="primary", on_click=act, args=arguments)
        st.button(
            "Go on with your codebook" if coding.reviews else "Start from the table of seeds",
            disabled=not is_usable(coding.codebook),
            on_click=act,
            args=(choices.use_codebook, coding.codebook, "the table of seeds"),
        )
    left, right = st.columns(2, gap="large")
    with left:
        _from_file("Or from a codebook in a file")
    with right:
        _from_column("Or from a column that you have partly coded")


def edit(coded: Coded) -> None:
    table.edit()
    st.caption(
        "This is also the table of seeds. Your reviews follow a theme that you rename. Themes "
        "with the same parent are counted together at a coarser level."
    )
    codebook = coded.coding.codebook
    with st.container(horizontal=True):
        st.download_button(
            "Export the codebook",
            csv_bytes(codebook_frame(codebook)),
            file_name=download_name(coded.corpus, "codebook", ".csv", codebook),
            mime="text/csv",
            on_click="ignore",
        )
        with st.popover("Import"):
            _from_file("A codebook")
        with st.popover("Take codes from a column"):
            _from_column("The column")
        st.button(
            "Back to the themes found",
            help="The codebook and your reviews are kept for later.",
            on_click=act,
            args=(choices.stop_coding,),
        )


def _from_file(label: str) -> None:
    def receive(files: Files) -> None:
        ((name, data),) = files
        act(lambda now: choices.use_codebook(now, parse_codebook(data, name), name))

    uploader(label, receive, help=FILE_HELP)


def _from_column(label: str) -> None:
    corpus = project().setup.corpus
    columns = [name for name in corpus.table.columns if name not in corpus.text_columns]
    empty = "Choose a column" if columns else "The file has no other column"
    column = st.selectbox(
        label,
        columns,
        index=None,
        format_func=corpus.table.title,
        placeholder=empty,
        help=COLUMN_HELP,
    )
    arguments = choices.use_coded_column, column
    st.button("Learn from it", disabled=column is None, on_click=act, args=arguments)
