"""Choose the text and label columns, and how many rows."""

from typing import Any

import streamlit as st

from engine.corpus.guess import doubt_about, guess_text_columns, prose_columns
from engine.project import choices
from pages.shared import say
from pages.shared.controls import bound
from pages.shared.session import act, project, widgets
from pages.shared.work import recall

CLEARED = "text cleared"


def choose_columns() -> bool:
    """False while the person has taken out every text column, on the way to another."""
    setup, table = project().setup, project().table
    corpus = setup.corpus
    now: dict[str, Any] = {
        "text": list(corpus.text_columns),
        "label": corpus.label_column,
        "sample": recall("sample size", setup, lambda: choices.sample_size(corpus, setup.left_out)),
    }
    cleared = widgets().get(CLEARED) is setup

    def change(name: str, value: Any) -> None:
        widgets()[CLEARED] = setup if value == [] else None
        if value != []:
            act(choices.select, **now | {name: value})

    def control(name: str, value: Any) -> dict[str, Any]:
        return bound(f"corpus {name}", value, lambda new: change(name, new))

    def titled(column: str) -> str:
        return f"{column}: {table.questions[column][:80]}" if column in table.questions else column

    with st.container(horizontal=True):
        st.multiselect(
            "Text columns",
            table.columns,
            format_func=titled,
            help="Several columns are joined, such as a title and its body.",
            **control("text", [] if cleared else now["text"]),
        )
        st.selectbox(
            "Label column",
            table.columns,
            index=None,
            format_func=titled,
            placeholder="None",
            help="Known classes, if you have them. They score the result and never shape it.",
            **control("label", now["label"]),
        )
        st.number_input(
            "Random sample of rows",
            min_value=1,
            step=100,
            value=None,
            placeholder=f"All {len(table):,}",
            **control("sample", now["sample"]),
        )

    guess, prose = recall("guess", table, lambda: (guess_text_columns(table), prose_columns(table)))
    if set(prose) - set(guess):
        one = now["text"][0] if len(now["text"]) == 1 and now["text"][0] in prose else None
        st.selectbox(
            "Several columns hold prose. Group them one at a time",
            prose,
            index=None,
            format_func=titled,
            **bound("one column", one, lambda new: change("text", [new] if new else now["text"])),
        )
    elif corpus.text_columns == guess and (doubt := doubt_about(table, guess)):
        say.notice(doubt)
    if cleared:
        say.error("No text column is chosen. Choose one, or another file.")
    return not cleared
