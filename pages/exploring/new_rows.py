"""Put another file's rows into the clusters. They leave as a file of their own."""

from functools import partial

import numpy as np
import streamlit as st

from engine import TextstrataError
from engine.core.digests import digest
from engine.corpus.read import parse_tables
from engine.corpus.table import Table
from engine.project.assign import assign_rows, new_corpus
from engine.project.grouping import EditedRun
from engine.runtime import limits
from pages.shared import say
from pages.shared.controls import kept
from pages.shared.documents import document_list, file_stem
from pages.shared.uploads import Files, upload_limits, uploader
from pages.shared.work import perform, recall, waiting

from .export import download_rows
from .html import named

SLOT = "new rows"  # among what the tab has built, so that it goes with the project
MAX_COUNTS = 30


def show(result: EditedRun) -> None:
    st.write("Put the rows of another file into these clusters, as you have corrected them.")
    uploader("A file of new rows", receive)
    table = waiting().recent.get(SLOT, (None, None))[1]
    if isinstance(table, str):
        say.error(table)
    elif table is not None:
        _assign(result, table)


def receive(files: Files) -> None:
    """A file that is refused still takes the place of the one before."""
    try:
        waiting().recent[SLOT] = None, parse_tables(files, limits=upload_limits())
    except TextstrataError as error:
        waiting().recent[SLOT] = None, error.message


def _assign(result: EditedRun, table: Table) -> None:
    try:
        guess = recall(
            "new text", (table, result.corpus), lambda: new_corpus(result, table).text_columns
        )
    except TextstrataError:
        guess = ()
    say.small(f"{table.name}, {len(table):,} rows")
    text = st.multiselect(
        "Its text columns", table.columns, **kept(f"new text {table.digest}", list(guess))
    )
    if not text:
        st.info("Choose the column that holds the text.")
        return
    corpus = recall("new corpus", (table, text, result), lambda: new_corpus(result, table, text))
    limits.check_size(len(corpus))
    limits.check_model(result.run.encoder.model)
    key = digest(waiting().owner, result.digest, table.name, table.digest, *text)
    if (assigned := perform("assign", key, partial(assign_rows, result, corpus))) is None:
        return
    for notice in assigned.notices:
        say.notice(notice)
    clusters, sizes = np.unique(assigned.labels, return_counts=True)
    counts = "".join(
        f"<span>{named(assigned.clustering, clusters[i])} <strong>{sizes[i]:,}</strong></span>"
        for i in np.argsort(-sizes, kind="stable")[:MAX_COUNTS]
    )
    st.html(f'<div class="ts-figures">{counts}</div>')
    document_list(corpus, assigned.clustering, np.arange(len(corpus)))
    download_rows(assigned, f"{file_stem(corpus)}-assigned")
