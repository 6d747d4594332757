"""What the answers on the Findings page share."""

from typing import Any

import pandas as pd
import streamlit as st

from engine.core.arrays import Ints
from engine.core.wording import counted
from engine.findings.findings import Findings
from engine.findings.statistics import Marks
from engine.project.findings_choices import set_findings
from engine.project.result import Result
from pages.shared import say
from pages.shared.controls import bound, kept
from pages.shared.session import act

MAX_IN_A_CHART = 30
MAX_READ = 2000


def setting(name: str, value: Any) -> dict[str, Any]:
    """Arguments for a widget that shows and changes one of the findings' settings."""

    def store(new: Any) -> None:
        act(set_findings, **{name: tuple(new) if isinstance(new, list) else new})

    return bound(f"findings {name}", value, store)


def lacking(what: str, box: str, has_options: bool) -> None:
    """In place of an answer whose column is missing."""
    if has_options:
        st.info(f"This needs {what}. Choose it under **{box}**, at the top of the page.")
    else:
        st.info(f"This needs {what}, and the file has none.")
        st.page_link("pages/corpus.py", label="Choose another file")


def charted(found: Findings, marked: Marks | None = None) -> list[int]:
    """The clusters that a chart has room for, unless the person asks for all."""
    if len(found.order) > MAX_IN_A_CHART:
        label = f"Show all {len(found.order):,} {found.noun}s"
        if not st.toggle(label, **kept("chart all", False)):
            return found.foremost(MAX_IN_A_CHART, marked)
    return found.order


def pick(found: Findings, place: str, order: list[int]) -> int:
    return st.selectbox(
        found.noun.capitalize(),
        order,
        format_func=found.names.__getitem__,
        width=340,
        **kept(f"findings {place} {hash(found.names)}", order[0], order),
    )


def read_button(result: Result, found: Findings, about: str, documents: Ints, key: str) -> None:
    label = f"Read {counted(len(documents), 'document')}"
    if st.button(label, key=f"read {key}", icon=":material/list:", disabled=not len(documents)):
        _documents(result, found, about, documents)


@st.dialog("The documents", width="large")
def _documents(result: Result, found: Findings, about: str, documents: Ints) -> None:
    corpus, shown = result.corpus, documents[:MAX_READ]
    used = (part.column for part in (found.score, found.crosstab, found.trend) if part)
    columns = list(dict.fromkeys([*corpus.text_columns, *used]))
    table = corpus.table.frame.iloc[corpus.rows[shown]][columns]
    say.small(about)
    st.dataframe(
        table.set_axis(pd.Index(corpus.rows[shown] + 1, name="Row")),
        row_height=56,
        height=min(520, 40 + 56 * len(table)),
        column_config={
            name: st.column_config.TextColumn(
                corpus.table.title(name), width=620 if name in corpus.text_columns else None
            )
            for name in columns
        },
    )
    more = f" Only the first {MAX_READ:,} are listed." if len(documents) > MAX_READ else ""
    st.caption(f"Double-click a text to read all of it.{more}")
