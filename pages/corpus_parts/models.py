"""Choose a model, and hear whether it suits the texts."""

from dataclasses import replace
from typing import Any

import streamlit as st

from engine.core.catalog import DEFAULT_MODEL, MODELS, MULTILINGUAL_MODEL, offer, title
from engine.core.units import Texts
from engine.project import choices
from engine.runtime import limits
from engine.settings import WINDOWS, EncoderConfig
from engine.stages import language_notice, languages, reads_only_english
from pages.shared import say
from pages.shared.controls import bind_in_popover, bound, describe_model
from pages.shared.session import act, project, widgets
from pages.shared.work import request

OTHER = "Another model, by name or folder"


def change(**changes: Any) -> None:
    """Change the encoder. The run waits for the person to start it."""
    old = project().setup.ensemble.encoder  # a stored project may read in an older way
    encoder = replace(EncoderConfig(old.model, old.max_tokens, old.whole, old.exact), **changes)
    act(choices.change_settings, start=False, encoder=encoder)


def choose_encoder() -> None:
    """Show the choice of a model for the next run, and of how it reads."""
    encoder = project().setup.ensemble.encoder
    if not encoder.has_model:
        say.small(f"{title(encoder.model)} stand in for a model.")
        st.button("Use a model instead", on_click=change, kwargs={"model": DEFAULT_MODEL})
        return
    known = offer(encoder.model)
    names = limits.allowed_models() or (*(model.name for model in MODELS), OTHER)
    wanted = OTHER if widgets().get("other model") else known.name if known else encoder.model
    present = next(name for name in (wanted, OTHER, names[0]) if name in names)

    def choose(name: str) -> None:
        widgets()["other model"] = name == OTHER
        if name != OTHER:
            change(model=name)

    menu = bound("model", present, choose)
    st.selectbox("Model", names, format_func=describe_model, width=400, **menu)
    if present == OTHER:
        typed = "" if known else encoder.model
        box = bound("model name", typed, lambda new: change(model=new.strip() or encoder.model))
        st.text_input("Hugging Face name, or a folder", width=300, **box)
    with st.popover("Options"):
        st.checkbox(
            "Read long texts whole",
            help="A model reads a few hundred words at once. Of a longer text it reads up to "
            f"{WINDOWS} such parts, spread evenly. This reads every part, which takes longer.",
            **bind_in_popover("whole", encoder.whole, lambda new: change(whole=new)),
        )
        st.checkbox(
            "Exact arithmetic",
            help="Run the model in 32-bit numbers, as the papers do. It can be slower.",
            **bind_in_popover("exact", encoder.exact, lambda new: change(exact=new)),
        )


def suggest_encoder(texts: Texts, encoder: EncoderConfig) -> None:
    """Say when the texts are in a language that the model does not read, with the remedy."""
    detected = request("language", languages, texts) if reads_only_english(encoder) else None
    if detected and (notice := language_notice(detected)):
        if limits.may_use(MULTILINGUAL_MODEL):
            say.notice(notice)
            wanted = {"model": MULTILINGUAL_MODEL}
            st.button("Use the multilingual model", on_click=change, kwargs=wanted)
        else:
            say.warning(f"{notice.message} Ask whoever runs this server to offer it.")
