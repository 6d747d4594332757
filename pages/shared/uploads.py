"""A box to drop files into."""

from collections.abc import Callable

import streamlit as st
from streamlit.typing import UploadedFile

from engine.corpus.context import LIMITS, Limits
from engine.runtime.limits import max_upload_bytes

Files = list[tuple[str, bytes]]


def upload_limits() -> Limits:
    return LIMITS.within(max_upload_bytes())


def uploader(
    label: str, receive: Callable[[Files], object], several: bool = False, help: str | None = None
) -> None:
    """Hands each drop to `receive` and is renewed, so that it never shows a file that is gone."""
    turn = st.session_state.get(f"{label} turn", 0)
    key = f"{label} {turn}"

    def hand_over() -> None:
        held = st.session_state.get(key)
        # A click that comes just after a drop can leave a DeletedFile here.
        files = [f for f in (held if isinstance(held, list) else [held]) if type(f) is UploadedFile]
        if not files:
            return
        st.session_state[f"{label} turn"] = turn + 1
        receive([(file.name, file.getvalue()) for file in files])

    st.file_uploader(  # type: ignore[call-overload]
        label,
        accept_multiple_files=several,
        max_upload_size=upload_limits().bytes // 10**6,
        help=help,
        key=key,
        on_change=hand_over,
    )
