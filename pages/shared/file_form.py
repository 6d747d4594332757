"""Show how a file was read, and let each guess be overridden."""

import re

import streamlit as st

from engine.corpus.decode import ENCODINGS
from engine.corpus.options import DELIMITERS, ReadOptions
from engine.corpus.table import Table

from .controls import kept
from .workspace import workspace

FORMAT_TITLES = {
    "table": "A table",
    "lines": "A document on each line",
    "json": "JSON",
    "document": "One document for each file",
}
DELIMITER_TITLES = {name: name.capitalize() for name in DELIMITERS} | {"none": "None: one column"}


def without_flags(message: str) -> str:
    """The reader's messages name flags of the command line, for which the page has controls."""
    return re.sub(r" \(--[a-z]+( [\w/.-]+)?\)", "", message)


def chosen_form(key: str) -> ReadOptions:
    """The overrides for the file with this key."""
    choices = workspace().choices
    return ReadOptions(**{name: choices.get(f"{name} {key}") for name in vars(ReadOptions())})


def form_panel(key: str, table: Table | None) -> None:
    """A control for each guess that applies. With no table, since reading failed, all do."""
    found, said = table.form if table else ReadOptions(), chosen_form(key)

    def applies(name: str) -> bool:
        return table is None or (getattr(found, name), getattr(said, name)) != (None, None)

    def choose(name: str, label: str, titles: dict[str, str]) -> None:
        used = getattr(found, name)
        st.selectbox(
            label,
            titles,
            index=None,
            format_func=lambda option: titles.get(option, option),
            placeholder=f"Guessed: {titles.get(used, used)}" if used else "Guess",
            width=250,
            **kept(f"{name} {key}", None),
        )

    def count(name: str, label: str, help: str) -> None:
        used = getattr(found, name)
        st.number_input(
            label,
            min_value=0,
            step=1,
            value=None,
            placeholder="Guess" if used is None else f"Guessed: {used}",
            help=help,
            width=165,
            **kept(f"{name} {key}", None),
        )

    sheets = table.sheets if table else ()
    with st.container(horizontal=True):
        if len(sheets) > 1 or said.sheet:
            known = workspace().choices.setdefault(f"sheets {key}", sheets)
            choose("sheet", "Sheet or file", {sheet: sheet for sheet in known})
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
    if table and found == said == ReadOptions():
        st.caption("This format leaves nothing to guess.")
