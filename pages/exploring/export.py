"""Take the result away: its rows, a report, or the whole project."""

from functools import partial

import streamlit as st

from engine.export.report import report_html
from engine.export.tables import frame_bytes, result_frame, why_not_xlsx
from engine.project.files import file_bytes
from engine.project.grouping import EditedRun, Grouping
from pages.shared import say
from pages.shared.controls import kept
from pages.shared.documents import file_stem
from pages.shared.session import project
from pages.shared.work import recall

FORMATS = {"CSV": ".csv", "Excel": ".xlsx", "Parquet": ".parquet"}

download = partial(st.download_button, on_click="ignore", icon=":material/download:")


def show(result: EditedRun) -> None:
    stem = file_stem(result.corpus)
    with st.container(border=True):
        st.markdown(
            "**The rows.** All your rows and columns, each with its cluster and confidence."
        )
        download_rows(result, f"{stem}-clusters")
    with st.container(border=True):
        st.markdown(
            "**A report** for someone without the app: the clusters, examples, charts, and how it "
            "was made. It is one file, needs no network, and quotes your texts."
        )
        download(
            "Download the report",
            lambda: report_html(result).encode("utf-8", "replace"),
            f"{stem}-report.html",
            "text/html",
        )
        if result.run.map is None:
            st.caption("It will include the map once the Map tab has drawn it.")
    with st.container(border=True):
        st.markdown(
            "**The project.** Your whole file, the results and your corrections. Upload it on the "
            "Corpus page to carry on, here or on another machine."
        )
        download(
            "Save the project",
            partial(file_bytes, project()),
            f"{stem}.strata",
            "application/octet-stream",
        )


def download_rows(result: Grouping, stem: str) -> None:
    table = result.corpus.table
    obstacle = recall("xlsx", table, lambda: why_not_xlsx(table.frame))
    buttons = st.container(horizontal=True)
    exact = st.checkbox(
        "Keep every cell exact",
        help="Otherwise the CSV guards with an apostrophe what a spreadsheet would run.",
        **kept("exact cells", False),
    )
    for name, suffix in FORMATS.items():
        with buttons:
            download(
                name,
                partial(lambda suffix: frame_bytes(result_frame(result), suffix, exact), suffix),
                stem + suffix,
                "application/octet-stream",
                disabled=suffix == ".xlsx" and bool(obstacle),
            )
    if obstacle:
        say.small(obstacle)
