"""Take the result away, and bring new rows to it."""

from dataclasses import replace
from functools import partial

import numpy as np
import streamlit as st

from engine import TextstrataError
from engine.analysis.maps import document_map
from engine.export.report import report_html
from engine.export.tables import frame_bytes, why_not_xlsx
from engine.project.assign import assign_texts, assigned_result, new_corpus
from engine.project.result import Result
from engine.project.store import project_bytes
from engine.runtime import limits
from pages.shared import say, sources
from pages.shared.controls import kept
from pages.shared.documents import document_list, file_stem
from pages.shared.edits import other_result
from pages.shared.work import ready, recall, request
from pages.shared.workspace import workspace

from .html import named

FORMATS = {"CSV": ".csv", "Excel": ".xlsx", "Parquet": ".parquet"}
NEW_ROWS, REFUSAL = "new rows", "new rows refusal"
download = partial(st.download_button, on_click="ignore", icon=":material/download:")


def show(result: Result) -> None:
    assert result.space
    stem, other, vectors = file_stem(result.corpus), other_result(result), result.space.vectors
    points = ready(document_map, vectors)

    def mapped() -> Result:
        return replace(result, points=points or document_map.peek(vectors))

    with st.container(border=True):
        st.markdown(
            "**The rows.** All your rows and columns, each with its cluster and confidence."
        )
        _rows(result, f"{stem}-clusters")
    with st.container(border=True):
        st.markdown(
            "**A report** for someone without the app: the clusters, examples, charts, and how it "
            "was made. It is one file, needs no network, and quotes your texts."
        )
        download(
            "Download the report",
            lambda: report_html(mapped()).encode("utf-8", "replace"),
            f"{stem}-report.html",
            "text/html",
        )
        if points is None:
            st.caption("It will include the map once the Map tab has drawn it.")
    with st.container(border=True):
        st.markdown(
            "**The project.** Your whole file, the results and your corrections. Upload it on the "
            "Corpus page to carry on, here or on another machine."
        )
        download(
            "Save the project",
            lambda: project_bytes([mapped(), other] if other else [mapped()]),
            f"{stem}.strata",
            "application/octet-stream",
        )


def _rows(result: Result, stem: str) -> None:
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
                partial(lambda suffix: frame_bytes(result.to_frame(), suffix, exact), suffix),
                stem + suffix,
                "application/octet-stream",
                disabled=suffix == ".xlsx" and bool(obstacle),
            )
    if obstacle:
        say.small(obstacle)


def assign_rows(result: Result) -> None:
    """The clusters stay as they are; the new rows leave as a file of their own."""
    st.write("Put the rows of another file into these clusters, as you have corrected them.")
    most = sources.upload_limits().bytes // 10**6
    st.file_uploader("A file of new rows", max_upload_size=most, key="new file", on_change=_read)
    if refusal := st.session_state.pop(REFUSAL, None):
        say.error(refusal)
    if (table := workspace().choices.get(NEW_ROWS)) is None:
        return
    try:
        guess = recall(
            "new text", (table, result.corpus), lambda: new_corpus(result, table).text_columns
        )
    except TextstrataError:
        guess = ()
    text = st.multiselect(
        "Its text columns", table.columns, **kept(f"new text {table.digest}", list(guess))
    )
    if not text:
        st.info("Choose the column that holds the text.")
        return
    corpus = recall("new corpus", (table, text, result), lambda: new_corpus(result, table, text))
    limits.check_size(len(corpus))
    limits.check_model(result.encoder.model)
    if (clustering := request("assign", assign_texts, result, corpus.texts)) is None:
        return
    assigned = assigned_result(result, corpus, clustering)
    for warning in assigned.warnings:
        say.warning(warning)
    clusters, sizes = np.unique(clustering.labels, return_counts=True)
    counts = "".join(
        f"<span>{named(clustering, clusters[i])} <strong>{sizes[i]:,}</strong></span>"
        for i in np.argsort(-sizes, kind="stable")[:30]
    )
    st.html(f'<div class="ts-figures">{counts}</div>')
    document_list(corpus, clustering, np.arange(len(corpus)))
    _rows(assigned, f"{file_stem(corpus)}-assigned")


def _read() -> None:
    if (file := st.session_state["new file"]) is not None:
        try:
            workspace().choices[NEW_ROWS] = sources.read_upload(file)
        except TextstrataError as error:
            st.session_state[REFUSAL] = str(error)
