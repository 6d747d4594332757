"""The texts behind a part of a chart: a block, a band or a cell."""

import streamlit as st

from engine.core.arrays import Ints
from engine.core.clustering import Clustering
from engine.core.wording import counted
from engine.export.downloads import download_name
from engine.export.tables import csv_bytes
from engine.project.grouping import Grouping

from .documents import COLUMNS, document_table

MAX_LISTED = 10_000
LETTERS_LISTED = 2_000_000  # in all, since the browser is sent the whole list
HEADER, ROW = 38, 66  # pixels; in a lower row Streamlit does not wrap a text


def unit_list(
    result: Grouping,
    clustering: Clustering,
    units: Ints,
    key: str,
    rows: int = 5,
    is_narrow: bool = False,
) -> None:
    """A list that shows so many rows at once, and a file of it in which nothing is cut short."""
    corpus, listed = result.unit_corpus, units[:MAX_LISTED]
    letters = min(2000, LETTERS_LISTED // max(1, len(listed)))
    text = st.column_config.TextColumn(width=280 if is_narrow else 560)
    st.dataframe(
        document_table(corpus, clustering, listed, len(listed), letters),
        hide_index=True,
        height=HEADER + ROW * min(rows, len(listed)),
        row_height=ROW,
        column_config=COLUMNS | {"Text": text},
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
