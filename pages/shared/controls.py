"""Widgets whose values live in the workspace, and the ensemble's settings."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from engine.ensemble.settings import LARGEST_SEED, PAPER_RANGE

from .workspace import workspace

K_MODES = ("Estimate it", "I know it", "Within a range")


def bound(key: str, value: Any, store: Callable[[Any], object]) -> dict[str, Any]:
    """Arguments for a widget that shows `value` and hands a new one to `store`."""
    st.session_state[key] = value
    return {"key": key, "on_change": lambda: store(st.session_state[key])}


def kept(key: str, default: Any, allowed: Any = None) -> dict[str, Any]:
    """Arguments for a widget that remembers its value for as long as that is in `allowed`."""
    choices = workspace().choices
    value = choices.get(key, default)
    parts = value if isinstance(value, list) else [value]
    if allowed is not None and not all(part in allowed for part in parts):
        value = default
    return bound(key, value, lambda new: choices.update({key: new}))


def ensemble_settings() -> None:
    """The number of clusters in a row, with the rarer settings behind a button."""
    space = workspace()
    settings = space.settings
    mode = K_MODES[1 if settings.k else 2 if settings.k_range else 0]

    def set_mode(new: str) -> None:
        k = min(5, space.corpus.texts.n_distinct) if new == K_MODES[1] else None
        space.change(k=k, k_range=PAPER_RANGE if new == K_MODES[2] else None, tau=None)

    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.selectbox("Number of clusters", K_MODES, width=170, **bound("k mode", mode, set_mode))
        if settings.k:
            set_k = bound("k", settings.k, lambda k: space.change(k=k, tau=None))
            st.number_input("k", min_value=1, step=1, width=130, **set_k)
        if settings.k_range:
            _range(*settings.k_range)
        with st.popover("More settings"):
            set_seed = bound("seed", settings.seed, lambda seed: space.change(seed=seed, tau=None))
            st.number_input("Random seed", 0, LARGEST_SEED, step=1, **set_seed)
            st.number_input(
                "d′, the dimensions that whitening keeps",
                min_value=1,
                step=10,
                value=None,
                placeholder="Automatic",
                help="The paper keeps 100. That fails on a small corpus: try it and see.",
                **bound("d", settings.dimensions, lambda d: space.change(dimensions=d, tau=None)),
            )


def _range(low: int, high: int) -> None:
    space = workspace()

    def set_range(low: int, high: int) -> None:
        space.change(k_range=(min(low, high), max(low, high)), tau=None)

    low_end = bound("k low", max(2, low), lambda new: set_range(new, high))
    high_end = bound("k high", high, lambda new: set_range(low, new))
    st.number_input("From", min_value=2, step=1, width=130, **low_end)
    st.number_input("To", min_value=2, step=1, width=130, **high_end)
    if (classes := len(space.corpus.class_sizes)) > 1:
        around = max(2, classes - 5), classes + 5
        st.button(
            f"Centre on the {classes} classes",
            help="As the paper does. This is a hint from the labels, so the estimate is not blind.",
            on_click=set_range,
            args=around,
        )
