"""Export the result: its rows, its findings, or the whole project."""

from dataclasses import replace
from functools import partial

import streamlit as st

from engine.export.downloads import download_name
from engine.export.report import report_html
from engine.export.tables import frame_bytes, result_frame, why_not_xlsx
from engine.export.themes import passages_bytes
from engine.export.workbook import workbook_bytes
from engine.project.project import Project
from engine.project.result import Result
from engine.stages import estimate_polarity
from engine.storage.files import file_bytes
from pages.findings_parts.controls import setting
from pages.shared import say
from pages.shared.controls import kept
from pages.shared.session import project
from pages.shared.work import recall

FORMATS = {"CSV": ".csv", "Excel": ".xlsx", "Parquet": ".parquet"}

download = partial(st.download_button, on_click="ignore", icon=":material/download:")


def show(result: Result) -> None:
    with st.container(border=True):
        st.markdown(
            "**The rows.** All your rows and columns, each with its "
            + ("themes." if result.has_themes else "cluster and confidence.")
        )
        download_rows(result, "themes" if result.has_themes else "clusters")
        if result.has_themes:
            name = download_name(result, "passages", ".jsonl")
            download("The passages", partial(passages_bytes, result), name, "application/jsonl")
    findings_files(result)


def findings_files(result: Result) -> None:
    """Offer the workbook and the report, and the project that makes them again."""
    chosen, now = result.findings, project()
    with st.container(border=True):
        st.markdown(
            "**The findings,** for someone without the app. The report is one file that prints "
            "well and needs no network. The workbook has every table, and your rows."
        )
        with st.container(horizontal=True):
            download(
                "Download the report",
                lambda: report_html(_as_shown(now)).encode("utf-8", "replace"),
                download_name(result, "report", ".html", chosen, now.revision),
                "text/html",
            )
            download(
                "Download the workbook",
                lambda: workbook_bytes(_as_shown(now)),
                download_name(result, "findings", ".xlsx", chosen, now.revision),
                "application/octet-stream",
            )
        if len(now.questions) > 1:
            st.caption(f"Both cover all {len(now.questions)} questions of this project.")
        st.checkbox("Include the texts", **setting("texts", chosen.texts))
        st.checkbox(
            "Mask addresses and long numbers in the workbook's rows too",
            help="In the report and in quotes they always are. People's names are not masked.",
            **setting("mask", chosen.mask),
        )
        if result.run.map is None:
            st.caption("The report will include the map once Explore has drawn it.")
    with st.container(border=True):
        st.markdown(
            "**The project.** Your whole file, the results and your corrections. Upload it on the "
            "Corpus page to carry on, here or on another machine."
        )
        download(
            "Save the project",
            partial(file_bytes, now),
            download_name(result, "project", ".strata", chosen),
            "application/octet-stream",
        )


def _as_shown(now: Project) -> list[Result]:
    """List each question's result. A download starts no model, so it has only ready estimates."""
    return [
        replace(result, findings=replace(result.findings, sentiment=False))
        if result.findings.sentiment and not estimate_polarity.peek(result.units.texts)
        else result
        for result in now.all_results()
    ]


def download_rows(result: Result, content: str) -> None:
    table = result.corpus.table
    obstacle = recall("xlsx", table, lambda: why_not_xlsx(table.frame))
    buttons = st.container(horizontal=True)
    exact = st.checkbox(
        "Keep every cell exact",
        help="Otherwise the CSV guards with an apostrophe what a spreadsheet would run.",
        **kept("exact cells", False),
    )
    count = len(result.tree.levels)
    levels = count > 1 and st.checkbox(
        f"Add columns for all {count} levels of the tree",
        help=f"The column of clusters is that of the level in view, level {result.level + 1}.",
        **kept("all levels", False),
    )

    def rows(suffix: str) -> bytes:
        return frame_bytes(result_frame(result, levels=levels), suffix, exact)

    for name, suffix in FORMATS.items():
        with buttons:
            download(
                name,
                partial(rows, suffix),
                download_name(result, content, suffix, exact and suffix == ".csv", levels),
                "application/octet-stream",
                disabled=suffix == ".xlsx" and bool(obstacle),
            )
    if obstacle:
        say.small(obstacle)
