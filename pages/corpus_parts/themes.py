"""One group for each text, or several themes."""

import streamlit as st

from engine.project.coding.choices import choose_themes
from engine.stages import suggest
from pages.shared.controls import bound
from pages.shared.session import act, project
from pages.shared.work import recall

WAYS = {False: "One group", True: "Several themes"}


def choose_way() -> None:
    setup = project().setup
    st.segmented_control(
        "For each text",
        WAYS,
        format_func=WAYS.__getitem__,
        required=True,
        help="“Great sound, but it drops the Wi-Fi” has two themes. To find them, texts are cut "
        "into passages, and a text counts in the theme of each.",
        **bound("corpus way", setup.themes, lambda themes: act(choose_themes, themes)),
    )


def suggest_way() -> None:
    texts = project().setup.corpus.texts
    suggestion = recall("suggested way", texts.digest, lambda: suggest(texts))
    st.caption(
        f"We suggest **{WAYS[suggestion.themes].lower()}** for each text: {suggestion.reason}."
    )
