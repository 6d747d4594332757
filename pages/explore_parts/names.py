"""All names and descriptions in one table, with other names to pick from."""

from uuid import uuid4

import numpy as np
import pandas as pd
import streamlit as st

from engine.project import naming
from engine.project.corrections import MAX_NAME_LENGTH
from engine.project.result import Result
from pages.shared.runs import correct
from pages.shared.session import project
from pages.shared.work import recall

from . import language_model

TABLE, PICKED, APPLIED = "table of names", "picked name", "applied edits of names"
NAME, DESCRIPTION = "Name", "Description"
AUTHORS = {"keywords": "Texts", "seed": "Seed", "person": "You", "model": "Model"}
HEADER_HEIGHT, ROW_HEIGHT, MAX_ROWS = 38, 65, 9  # in a lower row, Streamlit would not wrap text


def show(result: Result) -> None:
    if result.coded:
        st.caption("These themes are your codebook's, which holds their names and descriptions.")
        st.page_link("pages/review.py", label="Edit the codebook", icon=":material/edit:")
        return
    table = recall("names", result, lambda: _table(result))
    st.caption(
        "Double-click a name or a description to write your own, or pick another name from its "
        "row's menu. Empty a cell to have it taken from the texts again."
    )
    key = _key(result, table)

    def picked() -> None:
        click = st.session_state[PICKED]
        correct(result, naming.reword, {int(table.index[click.row]): click.label}, {})

    columns = st.column_config
    room = 185 if "Part of" in table else 285  # what a page of 1280 pixels leaves a description
    st.data_editor(
        table,
        key=key,
        on_change=_apply_edits,
        args=(result, key),
        hide_index=True,
        row_height=ROW_HEIGHT,
        height=HEADER_HEIGHT + ROW_HEIGHT * min(len(table), MAX_ROWS),
        disabled=[column for column in table if column not in (NAME, DESCRIPTION)],
        column_config={
            NAME: columns.TextColumn(width=165, max_chars=MAX_NAME_LENGTH),
            "Others": columns.ButtonColumn(
                width=65,
                type="tertiary",
                help="Other names that its texts support.",
                key=PICKED,
                on_click=picked,
            ),
            "Size": columns.NumberColumn(width=55, format="localized"),
            "By": columns.TextColumn(width=55, help="Where the name comes from."),
            DESCRIPTION: columns.TextColumn(width=room, max_chars=naming.MAX_DESCRIPTION),
            "Part of": columns.TextColumn(width=100),
        },
    )
    language_model.show(result)


def _table(result: Result) -> pd.DataFrame:
    others, parents = naming.alternatives(result), result.tree.parents(result.level)
    rows = {
        one.cluster: {
            NAME: one.name,
            # Streamlit draws a menu of one entry as a clipped button, so the name joins it.
            "Others": [*others[one.cluster], *[one.name] * (len(others[one.cluster]) == 1)],
            "Size": result.counts[one.cluster],
            "By": AUTHORS[result.clustering.author(one.cluster)],
            DESCRIPTION: one.description,
        }
        for one in naming.profiles(result)
    }
    table = pd.DataFrame.from_dict(rows, orient="index")
    if parents:
        above = result.tree.levels[result.level - 1].names
        table["Part of"] = [above[parents[c]] for c in table.index]
    return table


def _edits(key: str) -> dict[int, dict[str, str | None]]:
    rows = st.session_state.get(key, {}).get("edited_rows", {})
    return {row: dict(cells) for row, cells in rows.items()}


def _apply_edits(result: Result, key: str) -> None:
    # The next cell is often typed before the page has been drawn again for the last one.
    latest = project().result()
    if not (latest and np.array_equal(latest.labels, result.labels)):
        latest = result  # which `correct` refuses
    shown = recall("names", latest, lambda: _table(latest))
    names, lines = (_changed(shown, key, column) for column in (NAME, DESCRIPTION))
    if names or lines:
        correct(latest, naming.reword, names, lines)
    st.session_state[APPLIED] = key, _edits(key)


def _changed(table: pd.DataFrame, key: str, column: str) -> dict[int, str]:
    """Return, by cluster, what the widget shows in place of the project's own words."""
    edits = _edits(key)
    typed = {
        int(table.index[row]): new[column] or "" for row, new in edits.items() if column in new
    }
    return {c: text for c, text in typed.items() if " ".join(text.split()) != table.at[c, column]}


def _key(result: Result, table: pd.DataFrame) -> str:
    """Return the widget's key, which holds while what was typed does. After Undo it is new."""
    rows = result.run.key, result.level, table.index.tolist()
    drawn, key = st.session_state.get(TABLE, (None, ""))
    if drawn == rows and _edits(key) and st.session_state.get(APPLIED) != (key, _edits(key)):
        # A rerun cut the callback short, and Streamlit does not call it again for the same edits.
        _apply_edits(result, key)
        st.rerun()
    if drawn != rows or _changed(table, key, NAME) or _changed(table, key, DESCRIPTION):
        key = f"{TABLE} {uuid4().hex}"
        st.session_state[TABLE] = rows, key
    return key
