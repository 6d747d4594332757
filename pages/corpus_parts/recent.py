"""The visitor's saved projects, to open or delete."""

from collections.abc import Callable
from datetime import datetime

import streamlit as st

from engine.core.wording import counted
from engine.runtime import limits
from engine.storage.stores import Entry
from pages.shared import say, session

MAX_LISTED = 30


def recent_projects() -> None:
    entries, folder = session.entries(), session.store().folder
    if not entries:
        return
    with st.expander(f"Your recent projects ({len(entries)})", key="recent projects"):
        everything = len(entries) > MAX_LISTED and st.toggle("Show all")
        for entry in entries if everything else entries[:MAX_LISTED]:
            _row(entry)
        if folder is None:
            st.caption(
                "This server keeps them in memory only, and forgets them when it stops. To keep "
                "one, save it under Export and save on the Explore page."
            )
        elif limits.is_shared():
            st.caption(
                "They are saved on this server as you work, and only this browser sees them."
            )
        else:
            say.small(f"They are saved as you work, in {folder}. Only this browser lists them.")


def _row(entry: Entry) -> None:
    is_open = entry.id == session.opened().id
    when = f"{datetime.fromtimestamp(entry.saved):%d %b %Y, %H:%M}".lstrip("0")
    counts = f"{counted(entry.documents, 'document')}, {counted(entry.corrections, 'correction')}"
    with st.container(horizontal=True, vertical_alignment="center"):
        st.text(f"{entry.name} · {counts} · {when}", width="stretch")
        st.button(
            "In use" if is_open else "Open",
            key=f"open {entry.id}",
            disabled=is_open,
            on_click=_guarded,
            args=(session.open_saved, entry),
        )
        with st.popover("Delete", key=f"delete {entry.id}"):
            st.caption("Its runs and corrections go for good. Your own file is not touched.")
            st.button(
                "Delete the project",
                key=f"confirm {entry.id}",
                type="primary",
                on_click=_guarded,
                args=(session.delete, entry.id),
            )


def _guarded(action: Callable[..., None], argument: object) -> None:
    with session.refusing():
        action(argument)
