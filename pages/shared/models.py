"""Choose a model."""

import streamlit as st

from engine.embedding.catalog import OFFERS, offer
from engine.embedding.layers import Reading

from .controls import kept
from .workspace import workspace

OTHER = "Another model, by name or folder"


def describe(name: str) -> str:
    known = offer(name)
    if not known:
        return name
    cost = "the fastest" if known.cost == 1 else f"{known.cost:.0f}× the time"
    return f"{known.title} · {known.download_mb:,} MB download · {cost}"


def choose_reading() -> Reading:
    """The model for the next run."""
    current = workspace().settings.reading
    known = offer(current.model)
    names = [*(model.name for model in OFFERS), OTHER]
    start = kept("model", known.name if known else OTHER, names)
    name = st.selectbox("Model", names, format_func=describe, width=440, **start)
    if name == OTHER:
        other = kept("other model", "" if known else current.model)
        name = st.text_input("Hugging Face name, or a folder", width=300, **other).strip()
    return Reading(name or current.model)
