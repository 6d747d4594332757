"""Choose the text and label columns, and the rows."""

from dataclasses import replace
from typing import Any

import streamlit as st

from engine.corpus.corpus import Corpus
from engine.corpus.guess import doubt_about, guess_text_columns, prose_columns
from engine.project import choices
from pages.shared import say
from pages.shared.controls import bound
from pages.shared.session import act, project, widgets
from pages.shared.work import recall

from .rows import choose_rows

CLEARED = "text cleared"


def choose_columns() -> bool:
    """False while the person has taken out every text column, on the way to another."""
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
        choose_rows(corpus, set_rows)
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
