"""The editable table of seeds, and other ways to fill it."""

from dataclasses import dataclass, field, replace
from uuid import uuid4

import streamlit as st

from engine.project import choices
from engine.project.coding.choices import type_codebook
from engine.settings import (
    Codebook,
    Seed,
    codebook_frame,
    from_rows,
    guiding_seeds,
    parse_codebook,
    seeds_json,
)
from engine.stages import count_phrases
from engine.views.search import seeds_from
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
    drawn: Codebook
    """What the widget was given. Giving it anything else would drop the cell being typed in."""
    holds: tuple[Codebook, int]
    """The table that it stands for, and after how many reviews."""
    typed: Codebook
    """Its cells as last seen. They lack the ids that the project's codebook has."""
    key: str = field(default_factory=lambda: f"seed table {uuid4().hex}")


def edit() -> None:
    """Draw the table, and keep what is typed into it."""
    coding, editor = project().coding, st.session_state.get(EDITOR)
    now = coding.codebook, len(coding.reviews)
    if editor is None or editor.holds != now or editor.key not in st.session_state:
        editor = st.session_state[EDITOR] = Editor(coding.codebook, now, coding.codebook)
    drawn = codebook_frame(editor.drawn or BLANK).rename(columns=str.title)
    edited = st.data_editor(
        drawn,
        key=editor.key,
        num_rows="dynamic",
        hide_index=True,
        placeholder="",
        column_order=("Name", "Keywords", "Parent", "Description"),
        column_config={
            "Name": st.column_config.TextColumn(width=150),
            "Keywords": st.column_config.TextColumn("Keywords, divided by commas", width=300),
        },
    ).fillna("")
    typed = editor.drawn if edited.equals(drawn) else _typed(edited.to_numpy().tolist())
    if typed == editor.typed:
        return
    with say.refusals():
        update(type_codebook(project(), typed, _renamed(editor, edited.to_numpy().tolist())))
        editor.holds, editor.typed = (project().coding.codebook, len(coding.reviews)), typed
        if project().is_coding:
            st.rerun()  # what is drawn above the table rests on it


def _typed(rows: list[list[str]]) -> Codebook:
    """Return the codebook of the rows. A row with no name takes its first keyword."""
    themes = (theme for theme in from_rows(rows) if theme.name or theme.keywords)
    return tuple(replace(theme, name=theme.name or theme.keywords[0]) for theme in themes)


def _renamed(editor: Editor, rows: list[list[str]]) -> dict[str, str]:
    """Return the new name of each row that was drawn under another, or "" if it is gone."""
    deleted = set(st.session_state[editor.key]["deleted_rows"])
    now = (next((theme.name for theme in _typed([row])), "") for row in rows)
    names = {old.name: "" if i in deleted else next(now) for i, old in enumerate(editor.drawn)}
    return {old: new for old, new in names.items() if old != new}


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
    """Offer other ways to fill the table, and its download."""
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
        seeds_json(guiding_seeds(setup.seeds)),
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
    act(lambda now: choices.fill_seeds(now, parse_codebook(data, name), name))
