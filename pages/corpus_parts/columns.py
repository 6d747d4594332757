"""Choose the text and label columns, the rows, and the types of the other columns."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import streamlit as st

from engine.corpus.corpus import Corpus
from engine.corpus.guess import doubt_about, guess_text_columns, prose_columns
from engine.corpus.scales import Scale
from engine.corpus.schema import ENDS, ORDER, TYPES, Column, describe_scale
from engine.corpus.selection import common_values, condition, signs_for
from engine.project import choices
from engine.stages import repeat_notices
from pages.shared import say
from pages.shared.controls import bound, kept
from pages.shared.session import act, project, widgets
from pages.shared.work import recall

CLEARED = "text cleared"
MAX_LISTED = 200  # columns, so that a very wide file does not hold up the page
TYPE_TITLES = {
    "id": "Identifier",
    "day first": "Date, day first",
    "month first": "Date, month first",
}
SIGNS = {
    "<=": "is at most",
    ">=": "is at least",
    "=": "is",
    "!=": "is not",
    "~": "contains",
    "!~": "does not contain",
}


def choose_columns() -> bool:
    """Return False while the person has taken out every text column, on the way to another."""
    setup = project().setup
    corpus, table = setup.corpus, setup.corpus.table
    cleared = widgets().get(CLEARED) is setup

    def set_text(text: list[str]) -> None:
        widgets()[CLEARED] = None if text else setup
        if text:
            act(choices.select, text, corpus.selection)

    def set_rows(**changes: Any) -> None:
        act(choices.select, corpus.text_columns, replace(corpus.selection, **changes))

    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.multiselect(
            "Text columns",
            table.columns,
            format_func=table.title,
            help="Several columns are joined, such as a title and its body.",
            **bound("corpus text", [] if cleared else list(corpus.text_columns), set_text),
        )
        st.selectbox(
            "Label column",
            table.columns,
            index=None,
            format_func=table.title,
            placeholder="None",
            help="Known classes, if you have them. They score the result and never shape it.",
            **bound("label", corpus.label_column, lambda new: act(choices.choose_label, new)),
        )
        st.number_input(
            "Random sample of rows",
            min_value=1,
            step=100,
            value=None,
            placeholder="All",
            width=190,
            **bound("sample", corpus.selection.sample, lambda new: set_rows(sample=new)),
        )
        _choose_rows(corpus, set_rows)
    _offer_other_prose(corpus)
    if cleared:
        say.error("No text column is chosen. Choose one, or another file.")
    return not cleared


def _offer_other_prose(corpus: Corpus) -> None:
    table, text = corpus.table, corpus.text_columns
    guess, prose = recall("guess", table, lambda: (guess_text_columns(table), prose_columns(table)))

    def turn_to(column: str | None) -> None:
        act(choices.select, [column] if column else text, corpus.selection)

    if set(prose) - set(guess):
        st.selectbox(
            "Several columns hold prose. Group them one at a time",
            prose,
            index=None,
            format_func=table.title,
            help="Each keeps its own groups and corrections, all in this project.",
            **bound(
                "one column", text[0] if len(text) == 1 and text[0] in prose else None, turn_to
            ),
        )
    elif text == guess and (doubt := doubt_about(table, guess)):
        say.notice(doubt)


def _choose_rows(corpus: Corpus, change: Callable[..., None]) -> None:
    """Show the filters. `change` takes the fields of the selection that differ."""
    where = corpus.selection.where
    label = f"Filter rows ({len(where)})" if where else "Filter rows"
    with st.popover(label, icon=":material/filter_alt:", key=f"filter {where}"):
        for i, comparison in enumerate(where):
            with st.container(horizontal=True, vertical_alignment="center"):
                st.text(comparison, width="stretch")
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


def column_types() -> None:
    """Show what each column is taken for, and let the person overrule it."""
    setup = project().setup
    corpus, table, findings = setup.corpus, setup.corpus.table, setup.findings
    names = [name for name in table.columns if name not in corpus.text_columns]
    if not names:
        return
    panel = st.expander("Types of the other columns", key="column types", on_change="rerun")
    if not panel.open:  # reading them all takes a while in a large file
        return
    schema = corpus.schema

    def describe(name: str) -> str:
        if name == (findings.score or schema.score) and schema[name].scale:
            return describe_scale(schema.scale(name, findings.best, findings.not_scores))
        return schema[name].description

    with panel:
        listed = names[:MAX_LISTED]
        overview = {
            "Column": list(map(table.title, listed)),
            "Read as": list(map(describe, listed)),
            "Remark": [schema[name].remark for name in listed],
        }
        st.dataframe(overview, hide_index=True)
        with st.container(horizontal=True, vertical_alignment="bottom"):
            default = schema.score or names[0]
            choice = kept("typed column", default, names)
            name = st.selectbox("Column", names, format_func=table.title, width=280, **choice)
            _choose_type(corpus, schema[name])


def _choose_type(corpus: Corpus, column: Column) -> None:
    name, kind = column.name, corpus.types.get(column.name)

    def change(new: str | None) -> None:
        act(choices.set_column_type, name, new)

    is_scale = bool(kind) and kind not in TYPES
    st.selectbox(
        "Type",
        TYPES,
        index=None,
        format_func=lambda option: TYPE_TITLES.get(option, option.capitalize()),
        placeholder="As guessed",
        width=200,
        **bound(f"type {name}", "score" if is_scale else kind, change),
    )
    scale = column.scale
    if column.role == "score" and scale and scale.signs is None and ORDER not in (kind or ""):
        _choose_ends(name, scale, change)
    elif column.role in ("score", "segment") and not column.is_multiple:
        order = kind.split(ORDER) if kind and is_scale and not ENDS.fullmatch(kind) else []
        with st.form(f"order {name} {kind}", border=False, width="stretch"):
            answers = st.multiselect(
                "To make it a score, pick its answers from the worst to the best",
                list(dict.fromkeys([*order, *common_values(corpus.table, name)])),
                order,
                accept_new_options=True,
                help="You can type an answer that nobody gave. Those left out are no scores.",
            )
            if st.form_submit_button("Use this order"):
                change(ORDER.join(answers) or None)
                st.rerun()


def _choose_ends(name: str, scale: Scale, change: Callable[[str], None]) -> None:
    ends = (
        scale.ends[:: -1 if scale.best == "low" else 1]
        if scale.ends and scale.best
        else (None, None)
    )
    with (
        st.form(f"ends {name} {ends}", border=False, width="content"),
        st.container(horizontal=True, vertical_alignment="bottom"),
    ):
        worst, best = (
            st.number_input(
                label, value=None if end is None else float(end), step=1.0, format="%g", width=130
            )
            for label, end in zip(("Worst score", "Best score"), ends, strict=True)
        )
        is_sent = st.form_submit_button("Use this scale", help="Other numbers are no scores.")
    if is_sent and worst is not None and best is not None:
        change(f"{worst:g} to {best:g}")
        st.rerun()
