"""Another file's rows in these clusters: what fits nothing, and which shares have moved."""

from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd
import streamlit as st

from engine import TextstrataError
from engine.core.digests import digest, fingerprint
from engine.core.wording import counted
from engine.corpus.read import parse_tables
from engine.corpus.table import Table
from engine.export.drawing import short
from engine.findings.findings import Findings
from engine.findings.headlines import percent
from engine.findings.novelty import FALSE_ALARMS
from engine.project.assign import Assignment, Candidate, new_corpus
from engine.project.findings import findings_of
from engine.project.findings_choices import adopt, drop_adopted
from engine.project.grouping import EditedRun
from engine.project.novelty import adoption, assign_new, compare_batches
from engine.project.quotes import examples
from engine.runtime import limits
from pages.findings_parts.parts import read_button
from pages.shared import say
from pages.shared.controls import kept
from pages.shared.session import act
from pages.shared.uploads import Files, upload_limits, uploader
from pages.shared.work import perform, recall, waiting

from .export import download_rows, download_workbook

SLOT = "new rows"  # among what the tab has built, so that it goes with the project
MAX_CANDIDATES = 12


def show(result: EditedRun) -> None:
    st.write(
        "Put the rows of another file into these clusters, as you have corrected them, and see "
        "which fit none."
    )
    uploader("A file of new rows", receive)
    _adopted(result)
    table = waiting().uploads.get(SLOT)
    if isinstance(table, str):
        say.error(table)
    elif table is not None and (assigned := _assign(result, table)):
        assigned = recall(
            "assigned", (assigned, result), lambda: replace(assigned, findings=result.findings)
        )
        found = recall("new findings", assigned, lambda: findings_of(assigned))
        say.warnings(assigned.notices)
        _novel(assigned, found)
        _shares(assigned, found)
        say.notes(assigned.notices)
        st.subheader("The new rows, with their clusters")
        download_rows(assigned, "assigned")
        download_workbook(assigned, "Download their findings")


def receive(files: Files) -> None:
    """A file that is refused still takes the place of the one before."""
    try:
        waiting().uploads[SLOT] = parse_tables(files, limits=upload_limits())
    except TextstrataError as error:
        waiting().uploads[SLOT] = error.message


def _assign(result: EditedRun, table: Table) -> Assignment | None:
    try:
        guess = recall(
            "new text", (table, result.corpus), lambda: new_corpus(result, table).text_columns
        )
    except TextstrataError:
        guess = ()
    say.small(f"{table.name}, {counted(len(table), 'row')}")
    text = st.multiselect(
        "Its text columns",
        table.columns,
        format_func=table.title,
        **kept(f"new text {table.digest}", list(guess)),
    )
    if not text:
        st.info("Choose the column that holds the text.")
        return None
    corpus = recall("new corpus", (table, text, result), lambda: new_corpus(result, table, text))
    limits.check_size(len(corpus))
    limits.check_model(result.run.encoder.model)
    state = result.digest, fingerprint(result.adopted), table.name, table.digest
    key = digest(waiting().owner, *state, *text)
    return perform("assign", key, partial(assign_new, result, corpus, novel=True))


def _adopted(result: EditedRun) -> None:
    for i, theme in enumerate(result.adopted):
        with st.container(horizontal=True, vertical_alignment="center"):
            examples = counted(len(theme.texts), "text")
            say.small(f"Adopted: “{theme.name}”. New rows like its {examples} go there.")
            st.button("Drop it", key=f"drop {i}", on_click=act, args=(drop_adopted, theme.name))


def _novel(assigned: Assignment, found: Findings) -> None:
    assert assigned.novel is not None
    novel, n = np.flatnonzero(assigned.novel), len(assigned.corpus)
    st.subheader(f"{len(novel):,} of {counted(n, 'row')} fit no {found.noun}")
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption(
            f"That is {percent(len(novel) / n)}. Of rows just like the earlier ones, about "
            f"{FALSE_ALARMS:.0%} would be flagged."
            + (
                " They form no theme of their own."
                if len(novel) and not assigned.candidates
                else ""
            )
        )
        read_button(assigned, found, "The rows that fit nothing", novel, "novel")
    for i, candidate in enumerate(assigned.candidates[:MAX_CANDIDATES]):
        key = f"candidate {fingerprint(candidate)}"

        with st.container(border=True, gap="small"):
            with st.container(horizontal=True, vertical_alignment="bottom"):
                st.text_input("A candidate theme", candidate.name, key=key, width=300)
                st.button(
                    "Adopt it", key=f"adopt {key}", on_click=_adopt, args=(assigned, candidate, key)
                )
                read_button(assigned, found, candidate.name, candidate.documents, f"new {i}")
            texts = examples(assigned, candidate.documents)
            st.html(
                "".join(f'<div class="ts-quote" dir="auto">{short(t, 200)}</div>' for t in texts)
            )
    if (more := len(assigned.candidates) - MAX_CANDIDATES) > 0:
        st.caption(f"{counted(more, 'smaller candidate')} will show as you adopt these.")


def _adopt(assigned: Assignment, candidate: Candidate, name_key: str) -> None:
    act(adopt, adoption(assigned, candidate, st.session_state[name_key]))


def _shares(assigned: Assignment, found: Findings) -> None:
    if not found.total:
        return
    before = compare_batches(assigned, found)
    change = found.shares - before.shares
    shown = [c for c in np.argsort(-change, kind="stable") if found.counts[c] or before.counts[c]]
    table = {
        "Name": [found.names[c] for c in shown],
        "Documents": found.counts[shown],
        "Now": 100 * found.shares[shown],
        "Earlier": 100 * before.shares[shown],
        "Marked": np.where(before.marked, np.where(change > 0, "▲ higher", "▼ lower"), "")[shown],
    }
    share = st.column_config.NumberColumn(format="%.1f%%")
    st.subheader("Beside the earlier batch")
    st.dataframe(
        pd.DataFrame(table), hide_index=True, column_config={"Now": share, "Earlier": share}
    )
    st.caption(
        f"Shares of the {counted(found.total, 'new row')} that fit, and of the {before.total:,} "
        "earlier ones. A mark survives a correction for the number of comparisons."
    )
