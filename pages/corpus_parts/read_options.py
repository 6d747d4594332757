"""Show how a file was read, and let each guess be overridden."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import streamlit as st

from engine.corpus.decode import ENCODINGS
from engine.corpus.table import DELIMITERS, ReadOptions, Table
from pages.shared.controls import bound

FORMAT_TITLES = {
    "table": "A table",
    "lines": "A document on each line",
    "json": "JSON",
    "records": "Records of papers",
    "document": "One document for each file",
}
DELIMITER_TITLES = {name: name.capitalize() for name in DELIMITERS} | {"none": "None: one column"}


def options_panel(
    given: ReadOptions, table: Table | None, change: Callable[[ReadOptions], None]
) -> None:
    """Show a control for each guess that applies. If reading failed, there is no table: all do."""
    guessed = table.options if table else ReadOptions()

    def applies(name: str) -> bool:
        return table is None or (getattr(guessed, name), getattr(given, name)) != (None, None)

    def control(name: str) -> dict[str, Any]:
        key = f"read {name} {table is None}"
        return bound(key, getattr(given, name), lambda new: change(replace(given, **{name: new})))

    def choose(name: str, label: str, titles: dict[str, str]) -> None:
        used = getattr(guessed, name)
        st.selectbox(
            label,
            titles,
            index=None,
            format_func=lambda option: titles.get(option, option),
            placeholder=f"Guessed: {titles.get(used, used)}" if used else "Guess",
            width=250,
            **control(name),
        )

    def count(name: str, label: str, help: str) -> None:
        used = getattr(guessed, name)
        st.number_input(
            label,
            min_value=0,
            step=1,
            value=None,
            placeholder="Guess" if used is None else f"Guessed: {used}",
            help=help,
            width=165,
            **control(name),
        )

    sheets = [*(table.sheets if table else ()), *filter(None, [given.sheet])]
    with st.container(horizontal=True):
        if len(sheets) > 1 or given.sheet:
            choose("sheet", "Sheet or file", {sheet: sheet for sheet in sheets})
        for name, label, titles in (
            ("format", "Read as", FORMAT_TITLES),
            ("encoding", "Encoding", ENCODINGS),
            ("delimiter", "Delimiter", DELIMITER_TITLES),
        ):
            if applies(name):
                choose(name, label, titles)
        if applies("header"):
            count("header", "Header line", "The line with the column names. 0 if there is none.")
        if applies("skip"):
            count("skip", "Rows to skip", "Rows under the header, such as question texts.")
    if table and guessed == given == ReadOptions():
        st.caption("This format leaves nothing to guess.")
