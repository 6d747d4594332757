"""Have a language model write the names. It shows what would be sent, and where, until asked."""

from dataclasses import dataclass, field
from functools import partial
from uuid import uuid4

import streamlit as st

from engine.core.wording import counted
from engine.naming import chat
from engine.project import model_names
from engine.project.result import Result
from engine.runtime import limits
from pages.shared import say
from pages.shared.controls import kept
from pages.shared.session import project, update
from pages.shared.work import perform, recall

ASKING, SAID = "asking the language model", "said of the language model"


@dataclass(frozen=True)
class Asking:
    model: chat.LanguageModel
    prompts: dict[int, str]
    key: str = field(default_factory=lambda: uuid4().hex)


def show(result: Result) -> None:
    if limits.is_shared() and not chat.configured()[0]:
        return
    with st.container():
        _wait(result)
    if st.toggle("Have a language model write them", **kept("language model", False)):
        with say.refusals():
            _offer(result)


def _offer(result: Result) -> None:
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
    if model:
        say.small(
            f"Each prompt holds texts and keywords of one cluster, and goes to {model.url}. "
            "Your own names and descriptions stay, and Undo takes back the model's."
        )
    st.button(
        "Send them",
        type="primary",
        disabled=not (model and prompts),
        on_click=lambda: st.session_state.update({ASKING: model and Asking(model, prompts)}),
    )


def _wait(result: Result) -> None:
    state = st.session_state
    if notice := state.pop(SAID, None):
        say.notice(notice)
    if not (asking := state.get(ASKING)):
        return
    work = partial(model_names.ask, asking.model, asking.prompts)
    if replies := perform(ASKING, asking.key, work):
        del state[ASKING]
        with say.refusals():
            edit, state[SAID] = model_names.adopt(result, replies)
            update(project().correct(result, edit))
            st.rerun()
