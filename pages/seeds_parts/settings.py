"""The attentive model's rarer settings, which wait behind a button until Train is pressed."""

from dataclasses import replace
from typing import Any

import streamlit as st

from engine.project import choices
from engine.runtime.limits import is_shared
from engine.settings import MAX_CLUSTERS, MAX_SEED, PRESETS, GuideSettings, guiding_seeds
from pages.shared.controls import bind_in_popover
from pages.shared.session import project, widgets

KEYWORDS, KMEANS = STARTS = ("The keywords", "k-means++, with no keywords")
METHODS = {"stable": "Stable", "literal": "Literal: the paper as written"}
UPDATES = {
    "gradient": "The gradient (paper)",
    "words": "The most attended words (paper)",
    "documents": "The gradient and the surest documents",
}


def _untrained() -> dict[str, Any]:
    """Return what the person has changed since the settings in use were trained."""
    guide = project().setup.guide
    since, changed = widgets().get("untrained", (None, {}))
    widgets()["untrained"] = guide, (changed if since == guide else {})
    return widgets()["untrained"][1]


def wanted_settings() -> GuideSettings:
    """Return the table, with settings that begin as those in use."""
    setup, changed = project().setup, _untrained()
    now = setup.guide or GuideSettings()
    if changed.setdefault("seeds", setup.seeds) != setup.seeds:  # new keywords are meant to be used
        changed |= {"seeds": setup.seeds, "start": KEYWORDS}

    def control(name: str, default: Any) -> dict[str, Any]:
        value = changed.get(name, default)
        return bind_in_popover(f"guide {name}", value, lambda new: changed.update({name: new}))

    used = "stable" if now.recipe.balanced else "literal"
    with st.popover("More settings"):
        by_k = now.k and choices.seeds_when_trained(project()) == setup.seeds
        start = st.selectbox("Start from", STARTS, **control("start", KMEANS if by_k else KEYWORDS))
        k = None
        if start == KMEANS:
            first = control("k", now.k or min(max(2, len(setup.seeds)), MAX_CLUSTERS))
            k = st.number_input("Number of clusters", 2, MAX_CLUSTERS, **first)
        preset = st.selectbox(
            "Method",
            list(PRESETS),
            format_func=METHODS.__getitem__,
            help="Built as written, the model collapses into one cluster. Try it and see.",
            **control("preset", used),
        )
        update = st.selectbox(
            "Centroids follow",
            list(UPDATES),
            format_func=UPDATES.__getitem__,
            **control("update", now.recipe.update),
        )
        seed = st.number_input("Random seed", 0, MAX_SEED, **control("seed", now.seed))
        vectors = ""
        if not is_shared():
            vectors = st.text_input(
                "Path of a GloVe file",
                placeholder="None: use the model's word vectors",
                **control("vectors", now.vectors or ""),
            ).strip()
    recipe = replace(now.recipe if preset == used else PRESETS[preset], update=update)  # type: ignore[arg-type]
    settings = choices.guide_settings(
        None, k, vectors or None, seed, setup.ensemble.encoder, recipe
    )
    return settings if k else replace(settings, seeds=guiding_seeds(setup.seeds))
