"""The cache, as a user sees it."""

import streamlit as st

from engine.runtime import cache, limits, memo
from pages.shared import say


def cache_panel() -> None:
    """Visitors of a shared server neither see the cache nor clear it."""
    if limits.is_shared():
        return
    panel = st.expander("Cache", key="cache panel", on_change="rerun")
    if not panel.open:
        return
    if panel.button("Clear the cache"):
        memo.forget()
        with panel, say.refusals():
            st.success(f"Freed {cache.clear() / 1e6:,.0f} MB.")
    panel.caption(
        f"Vectors and results are kept on this machine, so that nothing is computed twice. They "
        f"take {cache.size() / 1e6:,.0f} MB; past {cache.cap() / 1e9:g} GB the oldest go."
    )
