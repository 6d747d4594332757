"""Widgets whose values outlast a change of page, and the ensemble's settings."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import Any
from uuid import uuid4

import streamlit as st

from engine.core.catalog import offer
from engine.project.choices import change_settings
from engine.project.project import Project
from engine.project.result import Result
from engine.settings import MAX_SEED, METHODS, PAPER_RANGE, Method
from engine.stages import Evidence

from .session import act, project, widgets

K_MODES = ("Estimate it", "I know it", "Within a range")


def bound(key: str, value: Any, store: Callable[[Any], object]) -> dict[str, Any]:
    """Return the arguments for a widget that shows `value` and hands a new one to `store`."""
    st.session_state[key] = value
    return {"key": key, "on_change": lambda: store(st.session_state[key])}


def bind_in_popover(key: str, value: Any, store: Callable[[Any], object]) -> dict[str, Any]:
    """Bind a widget that may be in a closed popover.

    There the browser misses a new value, and sends the old one with the next click as if it had
    been chosen. So a value that did not come from the widget gets a new widget.
    """
    state, latest = st.session_state, f"{key} latest"
    if state.get(state.setdefault(latest, key), value) != value:
        state[latest] = f"{key} {uuid4().hex}"
    return bound(state[latest], value, store)


def kept(key: str, default: Any, allowed: Any = None) -> dict[str, Any]:
    """Return the arguments for a widget that remembers its value while that is in `allowed`."""
    values = widgets()
    value = values.get(key, default)
    parts = value if isinstance(value, list) else [value]
    if allowed is not None and not all(part in allowed for part in parts):
        value = default
    return bound(key, value, lambda new: values.update({key: new}))


def bound_level(result: Result) -> dict[str, Any]:
    """Bind a choice among the levels, which are told apart by their sizes.

    The browser answers with a label, and after a correction that may be another level's.
    """
    sizes = [len(level.in_use) for level in result.tree.levels]
    return bound(f"level of {sizes}", result.level, lambda level: act(Project.show_level, level))


def change(**settings: Any) -> None:
    """Run the ensemble with other settings, as a callback."""
    act(change_settings, **settings)


def describe_model(name: str) -> str:
    known = offer(name)
    if not known:
        return name
    cost = "the fastest" if known.cost == 1 else f"{known.cost:.0f}× the time"
    return f"{known.title} · {known.download_mb:,} MB download · {cost}"


def ensemble_settings(
    method: Method | None = None, switch: bool = False
) -> AbstractContextManager[None]:
    """Draw a row with the number of clusters, d′ and the seed. No popover covers the figure.

    It shows the controls of `method`, by default the one in use; `switch` lets a user change that.
    """
    settings = project().setup.ensemble
    mode = K_MODES[1 if settings.k else 2 if settings.k_range else 0]

    def set_mode(new: str) -> None:
        k = min(5, project().setup.corpus.texts.n_distinct) if new == K_MODES[1] else None
        change(k=k, k_range=PAPER_RANGE if new == K_MODES[2] else None, tau=None)

    row = st.container(horizontal=True, vertical_alignment="bottom")
    with row:
        if switch:
            st.segmented_control(
                "Method",
                METHODS,
                required=True,
                help="**paper** is the published ensemble. **refined** also smooths each text "
                "over its neighbours and reads its words; it gives exactly k, or finds k itself.",
                **bind_in_popover("method", settings.method, lambda m: change(method=m, tau=None)),
            )
        st.selectbox(
            "Number of clusters", K_MODES, width=170, **bind_in_popover("k mode", mode, set_mode)
        )
        if settings.k:
            set_k = bind_in_popover("k", settings.k, lambda k: change(k=k, tau=None))
            st.number_input("k", min_value=1, step=1, width=130, **set_k)
        if settings.k_range:
            _range(*settings.k_range)
        if (method or settings.method) == "paper":
            _dimensions(settings.dimensions)
        set_seed = bind_in_popover("seed", settings.seed, lambda seed: change(seed=seed, tau=None))
        st.number_input("Random seed", 0, MAX_SEED, step=1, width=100, **set_seed)
    return row


def other_ks(evidence: Evidence | None) -> None:
    """Draw a button for each other good number of clusters, and one back to the estimate."""
    if evidence is None or not evidence.alternatives():
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption("Other good numbers of clusters:", width="content")
        for k in sorted([evidence.best, *evidence.alternatives()]):
            kind = "best" if k == evidence.best else "coarser" if k < evidence.best else "finer"
            st.button(
                f"{k} ({kind})",
                disabled=k == (project().setup.ensemble.k or evidence.best),
                on_click=change,
                kwargs={"k": k, "k_range": None, "tau": None},
            )


def tau_slider(tau: float, members: int, removed: float) -> None:
    """τ, and what it does. `removed` is the share of links that fall below it."""
    with st.container(horizontal=True, vertical_alignment="center"):
        start = bound("tau", min(round(tau, 2), float(members)), lambda new: change(tau=new))
        st.slider(
            "τ, the fewest votes that link two texts", 0.0, float(members), step=0.05, **start
        )
        st.button(
            "Back to the null mean",
            on_click=lambda: change(tau=None),
            disabled=project().setup.ensemble.tau is None,
        )
    st.caption(
        "At 1 or below, τ removes nothing, since a linked pair has at least one vote. That happens "
        "with few layers and many clusters."
        if tau <= 1
        else f"τ removes {removed:.0%} of the links. Louvain finds communities in the rest."
    )


def _dimensions(dimensions: int | None) -> None:
    st.number_input(
        "d′",
        min_value=1,
        step=10,
        value=None,
        placeholder="Automatic",
        help="The dimensions that whitening keeps. The paper's 100 fails on a small corpus.",
        width=115,
        **bind_in_popover("d", dimensions, lambda d: change(dimensions=d, tau=None)),
    )


def _range(low: int, high: int) -> None:

    def set_range(low: int, high: int) -> None:
        change(k_range=(min(low, high), max(low, high)), tau=None)

    low_end = bind_in_popover("k low", max(2, low), lambda new: set_range(new, high))
    high_end = bind_in_popover("k high", high, lambda new: set_range(low, new))
    st.number_input("From", min_value=2, step=1, width=130, **low_end)
    st.number_input("To", min_value=2, step=1, width=130, **high_end)
    if (classes := len(project().setup.corpus.class_sizes)) > 1:
        around = max(2, classes - 5), classes + 5
        st.button(
            f"Centre on the {classes} classes",
            help="As the paper does. This is a hint from the labels, so the estimate is not blind.",
            on_click=set_range,
            args=around,
        )
