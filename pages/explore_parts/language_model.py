"""Have a language model write the names. The page first says what is downloaded or sent."""

from dataclasses import dataclass, field
from functools import partial
from uuid import uuid4

import streamlit as st

from engine.core.wording import counted
from engine.models import LocalModel, chat
from engine.project import model_names
from engine.project.result import Result
from engine.runtime import limits
from pages.shared import say
from pages.shared.controls import kept
from pages.shared.session import project, update
from pages.shared.work import perform, recall

ASKING, NOTICE = "asking the language model", "notice of the language model"
KEPT = "Your own names and descriptions stay, and Undo takes back the model's."


@dataclass(frozen=True)
class Asking:
    model: chat.LanguageModel
    result: Result
    received: dict[str, str] = field(default_factory=dict)
    key: str = field(default_factory=lambda: uuid4().hex)


def show(result: Result) -> None:
    address, is_shared = chat.configured()[0], limits.is_shared()
    if address == chat.LOCAL or not is_shared:
        _offer_local(result)
    with st.container():
        _wait(result)
    if is_shared and address in ("", chat.LOCAL):
        return
    if st.toggle("Have a language model on a server write them", **kept("language model", False)):
        with say.refusals():
            _offer_server(result)


def _start(model: chat.LanguageModel, result: Result) -> None:
    st.session_state[ASKING] = Asking(model, result)


def _offer_local(result: Result) -> None:
    model = model_names.visitors_model(chat.LOCAL, "", "")
    assert isinstance(model, LocalModel)
    st.button("Write names on this machine", on_click=_start, args=(model, result))
    say.small(
        "A small language model writes a name and a sentence for each, and no text leaves this "
        f"machine. {model.download_notice()} {KEPT}"
    )


def _offer_server(result: Result) -> None:
    (address, name), key = chat.configured(), ""
    if not limits.is_shared():
        st.caption(
            "For a server that you run or have a key to: Ollama, llama.cpp, or any with OpenAI's "
            "interface. The address and the key are not saved."
        )
        with st.container(horizontal=True):
            hint = "http://localhost:11434/v1"
            address = st.text_input("Address", placeholder=hint, **kept("llm address", address))
            name = st.text_input("Model", placeholder="Its name there", **kept("llm model", name))
            key = st.text_input("Key, if it needs one", type="password", autocomplete="off")
    prompts = recall("prompts", result, lambda: model_names.prompts(result))
    with st.expander(f"What would be sent: {counted(len(prompts), 'prompt')}"):
        st.code(model_names.preview(prompts), None, wrap_lines=True, height=320)
    model = model_names.visitors_model(address, name, key) if address.strip() else None
    if isinstance(model, LocalModel):
        say.small(f"{model.download_notice()} {KEPT}")
    elif model:
        where = f"Each prompt holds texts and keywords of one cluster, and goes to {model.url}."
        say.small(f"{where} {KEPT}")
    is_ready = bool(model and prompts)
    st.button(
        "Send them", type="primary", disabled=not is_ready, on_click=_start, args=(model, result)
    )


def _wait(result: Result) -> None:
    state = st.session_state
    if notice := state.pop(NOTICE, None):
        say.notice(notice)
    if not (asking := state.get(ASKING)):
        return
    work = partial(model_names.ask, asking.model, asking.result, received=asking.received)
    if replies := perform(ASKING, asking.key, work):
        del state[ASKING]
        with say.refusals():
            edit, state[NOTICE] = model_names.adopt(result, replies)
            update(project().correct(result, edit))
            st.rerun()
