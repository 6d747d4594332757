"""Choose a model, and hear whether it suits the texts."""

import streamlit as st

from engine.core.catalog import MODELS, MULTILINGUAL_MODEL, offer
from engine.core.texts import Texts
from engine.embedding.layers import EncoderConfig
from engine.project.cautions import language_caution, length_caution, reads_only_english
from engine.runtime import limits
from engine.text.language import languages

from . import say
from .controls import kept
from .work import recall, request
from .workspace import workspace

OTHER = "Another model, by name or folder"


def describe(name: str) -> str:
    known = offer(name)
    if not known:
        return name
    cost = "the fastest" if known.cost == 1 else f"{known.cost:.0f}× the time"
    return f"{known.title} · {known.download_mb:,} MB download · {cost}"


def choose_encoder() -> EncoderConfig:
    """The model for the next run, and how it reads."""
    current = workspace().settings.encoder
    known = offer(current.model)
    names = limits.allowed_models() or (*(model.name for model in MODELS), OTHER)
    present = next(
        n for n in (known.name if known else current.model, OTHER, names[0]) if n in names
    )
    start = kept("model", present, names)
    name = st.selectbox("Model", names, format_func=describe, width=400, **start)
    if name == OTHER:
        other = kept("other model", "" if known else current.model)
        name = st.text_input("Hugging Face name, or a folder", width=300, **other).strip()
    limits.check_model(name or current.model)
    with st.popover("Options"):
        whole = st.checkbox(
            "Read long texts whole",
            help="A model reads a few hundred words at once. This reads on, in chunks.",
            **kept("whole", current.whole),
        )
        exact = st.checkbox(
            "Exact arithmetic",
            help="Run the model in 32-bit numbers, as the papers do. It can be slower.",
            **kept("exact", current.exact),
        )
    return EncoderConfig(name or current.model, whole=whole, exact=exact)


def suggest_encoder(texts: Texts, encoder: EncoderConfig) -> None:
    """Say when the texts are too long for the model or in another language, with the remedy."""
    if caution := recall("length", (texts.digest, encoder), lambda: length_caution(texts, encoder)):
        _offer(caution, "Read them whole", whole=True)
    found = request("language", languages, texts) if reads_only_english(encoder) else None
    if found and (caution := language_caution(found)):
        if limits.may_use(MULTILINGUAL_MODEL):
            _offer(caution, "Use the multilingual model", model=MULTILINGUAL_MODEL)
        else:
            say.warning(f"{caution} Ask whoever runs this server to offer the multilingual one.")


def _offer(caution: str, label: str, **choice: object) -> None:
    say.warning(caution)
    st.button(label, on_click=workspace().choices.update, args=(choice,))
