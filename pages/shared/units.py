"""The texts behind a part of a chart: a block, a band or a cell."""

import streamlit as st

from engine.core.arrays import Ints
from engine.core.clustering import Clustering
from engine.core.wording import counted
from engine.export.downloads import download_name
from engine.export.tables import csv_bytes
from engine.project.result import Result

from .documents import COLUMNS, document_table

MAX_LISTED = 10_000
LETTERS_LISTED = 2_000_000  # in all, since the browser is sent the whole list
HEADER, ROW, WRAPPED_ROW, LETTER = 38, 35, 66, 7  # pixels


def unit_list(
    result: Result,
    clustering: Clustering,
    units: Ints,
    key: str,
    height: int = 370,
    is_narrow: bool = False,
) -> None:
    """Draw a list of at most this height, and offer a file of it in which nothing is cut."""
    corpus, listed = result.unit_corpus, units[:MAX_LISTED]
    letters = min(2000, LETTERS_LISTED // max(1, len(listed)))
    table = document_table(corpus, clustering, listed, len(listed), letters)
    width = 280 if is_narrow else 560
    usual, long = table["Text"].str.len().quantile([0.7, 0.9]) * LETTER / width  # in lines
    row = WRAPPED_ROW if long > 1 and usual <= 3 else ROW  # longer texts would run into one another
    st.dataframe(
        table,
        hide_index=True,
        height=min(height, HEADER + row * len(listed)),
        row_height=row,
        column_config=COLUMNS | {"Text": st.column_config.TextColumn(width=width)},
    )
    more = f", of which the first {MAX_LISTED:,} are listed" if len(units) > len(listed) else ""
    count = counted(len(units), result.unit_noun)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption(f"{count}{more}. Double-click a text to read it.")
        st.download_button(
            "Save the list",
            lambda: csv_bytes(document_table(corpus, clustering, units, len(units), None)),
            download_name(corpus, key, ".csv", units, clustering.digest),
            "text/csv",
            key=f"list {key}",
            on_click="ignore",
        )
