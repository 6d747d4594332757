"""The editable table of seeds, and other ways to fill it."""

from dataclasses import dataclass, field
from uuid import uuid4

import pandas as pd
import streamlit as st

from engine.analysis.browse import seeds_from
from engine.attentive.seeds import Seed, make_seeds, parse_seeds, seeds_json
from engine.project import choices
from engine.project.pipeline.text import count_phrases
from pages.shared import say
from pages.shared.documents import file_stem
from pages.shared.runs import request_run
from pages.shared.session import act, project, update, widgets
from pages.shared.uploads import Files, uploader
from pages.shared.work import request

BLANK = (Seed("", ()),) * 3
EDITOR, BORROWING = "seed editor", "borrowing seeds"


@dataclass
class Editor:
    drawn: tuple[Seed, ...]
    """What the widget was given. Giving it anything else would drop the cell being typed in."""
    holds: tuple[Seed, ...]
    key: str = field(default_factory=lambda: f"seed table {uuid4().hex}")


def edit() -> None:
    """Draw the table, and keep what is typed into it."""
    seeds, editor = project().setup.seeds, st.session_state.get(EDITOR)
    if editor is None or editor.holds != seeds or editor.key not in st.session_state:
        editor = st.session_state[EDITOR] = Editor(seeds, seeds)
    rows = [[seed.name, ", ".join(seed.keywords)] for seed in editor.drawn or BLANK]
    edited = st.data_editor(
        pd.DataFrame(rows, columns=["Name", "Keywords"]),
        key=editor.key,
        num_rows="dynamic",
        hide_index=True,
        placeholder="",
        column_config={
            "Name": st.column_config.TextColumn(width=150),
            "Keywords": st.column_config.TextColumn("Keywords, divided by commas", width=300),
        },
    )
    typed = edited.fillna("").to_numpy().tolist()
    editor.holds = editor.drawn if typed == rows else _seeds(typed)
    update(choices.type_seeds(project(), editor.holds))


def _seeds(rows: list[tuple[str, str]]) -> tuple[Seed, ...]:
    """A row with only a name, or only keywords, supplies the one from the other."""
    return tuple(
        Seed(seed.name or seed.keywords[0], seed.keywords or (seed.name,))
        for seed in make_seeds(rows)
        if seed.name or seed.keywords
    )


def borrow() -> None:
    """Fill the table from the ensemble's clusters, once that has run."""
    if not widgets().get(BORROWING) or not (result := request_run("ensemble")):
        return
    if phrases := request("phrases", count_phrases, result.units.texts):
        widgets()[BORROWING] = False
        if seeds := seeds_from(phrases, result.clustering):
            update(choices.fill_seeds(project(), seeds, "the ensemble"))
        else:
            say.error("The clusters have no distinctive words to offer.")


def sources() -> None:
    """Other ways to fill the table, and its download."""
    setup = project().setup
    st.button(
        "Fill from the ensemble",
        help="Replace the table with the distinctive words of the ensemble's clusters. "
        "Undo brings yours back.",
        on_click=_start_borrowing,
    )
    with st.popover("Import"):
        uploader("A keywords file", _import)
        st.code('{"Sport": ["match", "coach"],\n "Health": ["patients", "doctor"]}', "json")
    st.download_button(
        "Export",
        seeds_json(setup.seeds),
        file_name=f"{file_stem(setup.corpus)}.keywords.json",
        mime="application/json",
        on_click="ignore",
        disabled=not setup.seeds,
    )


def _start_borrowing() -> None:
    widgets()[BORROWING] = True
    act(choices.start, turn=False)


def _import(files: Files) -> None:
    ((name, data),) = files
    act(lambda now: choices.fill_seeds(now, parse_seeds(data, name), name))
