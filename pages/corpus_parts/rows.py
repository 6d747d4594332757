"""Keep only some rows, and count repeated ones once."""

from collections.abc import Callable

import streamlit as st

from engine.corpus.corpus import Corpus
from engine.corpus.selection import common_values, condition, signs_for
from engine.pipeline.notices import repeat_notices
from pages.shared.controls import bound
from pages.shared.work import recall

SIGNS = {
    "<=": "is at most",
    ">=": "is at least",
    "=": "is",
    "!=": "is not",
    "~": "contains",
    "!~": "does not contain",
}


def choose_rows(corpus: Corpus, change: Callable[..., None]) -> None:
    """`change` takes the fields of the selection that differ."""
    where = corpus.selection.where
    label = f"Filter rows ({len(where)})" if where else "Filter rows"
    with st.popover(label, icon=":material/filter_alt:", key=f"filter {where}"):
        for i, one in enumerate(where):
            with st.container(horizontal=True, vertical_alignment="center"):
                st.text(one, width="stretch")
                rest = {"where": where[:i] + where[i + 1 :]}
                st.button("Remove", key=f"unfilter {i} {where}", on_click=change, kwargs=rest)
        _add_condition(corpus, change)
    if corpus.selection.once or repeat_notices(corpus):
        once = bound("once", corpus.selection.once, lambda new: change(once=new))
        st.toggle("Count repeats once", help="Rows that are the same in every column.", **once)


def _add_condition(corpus: Corpus, change: Callable[..., None]) -> None:
    table, where = corpus.table, corpus.selection.where
    columns = sorted(table.columns, key=corpus.text_columns.__contains__)
    column = st.selectbox("Keep the rows where", columns, format_func=table.title, width=360)
    signs, offered = recall(
        "filter", (table, column), lambda: (signs_for(table, column), common_values(table, column))
    )
    sign = st.selectbox("Comparison", signs, format_func=SIGNS.__getitem__, width=360)
    values = st.multiselect(
        "Value",
        offered,
        accept_new_options=True,
        max_selections=1 if sign in ("<=", ">=") else None,
        placeholder="Choose or type",
        width=360,
        key=f"filter values {column} {sign} {where}",
    )
    st.button(
        "Add the filter",
        type="primary",
        disabled=not values,
        on_click=change,
        kwargs={"where": (*where, condition(column, sign, values))},
    )
