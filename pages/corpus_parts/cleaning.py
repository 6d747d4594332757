"""What will be left out of the texts, with a switch for each kind."""

from dataclasses import replace
from functools import partial
from html import escape

import streamlit as st

from engine.core.catalog import MULTILINGUAL_MODEL
from engine.core.cleaning import IGNORED, KINDS, TITLES, Cleaning
from engine.core.units import Texts
from engine.core.wording import counted
from engine.project import choices
from engine.project.result import Result
from engine.project.setup import Setup
from engine.runtime import limits
from engine.stages import USE_MULTILINGUAL, Cleaned, Clutter, cleaned, cleaned_for
from pages.shared.controls import bind_in_popover, describe_model, kept
from pages.shared.session import act, project
from pages.shared.unread import greyed
from pages.shared.work import request

SHOWN = 420
HELP = {
    "encoding": "Text that was decoded twice is repaired: “fÃ¼r” is read as “für”.",
    "markup": "HTML, Markdown and the like. The words inside stay.",
    "quoted": "Earlier mail below a reply. A forwarded message with nothing added stays.",
    "headers": "From, To, Sent, and a form's lines for name and telephone. The subject stays.",
    "signatures": "With “Sent from my phone” and legal notices.",
    "links": "Web and e-mail addresses, and telephone numbers.",
    "mentions": "“RT” and the “@name” that a post is addressed to. Hashtags stay.",
    "boilerplate": "Notices and a form's prompts. A sentence that many people wrote stays.",
    "copies": "Texts that differ only in case, spacing or a last full stop shape the clusters "
    "once. Each still counts as a row.",
}
BOX = (
    "white-space:pre-wrap;overflow-wrap:anywhere;background:rgba(128,128,128,.08);"
    "border-radius:.5rem;padding:.5rem .75rem;font-size:.875rem;max-height:13rem;overflow-y:auto"
)


def change(cleaning: Cleaning, flip: str = "", ignore: list[str] | None = None) -> None:
    keep = [kind for kind in KINDS if (kind in cleaning.kinds) == (kind == flip)]
    act(choices.change_cleaning, keep, cleaning.ignored if ignore is None else ignore)


def choose_cleaning(setup: Setup) -> Texts | None:
    """Return the texts as the model will read them, once they are known."""
    asked = setup.configs["ensemble"]
    if not setup.ensemble.encoder.has_model:
        return asked.texts
    if request("cleaning", cleaned, asked.texts, asked.cleaning) is None:
        return None
    outcome = cleaned_for(asked)
    st.caption(_summary(outcome))
    with st.expander("What is left out", icon=":material/cleaning_services:"):
        _switches(asked.cleaning, {clutter.kind: clutter.count for clutter in outcome.clutter})
        if outcome.clutter:
            _examples(setup, outcome)
    return outcome.texts


def _summary(outcome: Cleaned) -> str:
    if not outcome.cleaner.cleaning.is_on:
        return "Cleaning is off: the model reads the texts as they are."
    kinds = [clutter for clutter in outcome.clutter if clutter.kind != "copies"]
    largest = ", ".join(TITLES[clutter.kind].lower() for clutter in sorted(kinds, key=_rarity)[:3])
    summary = "No clutter was found in these texts."
    if kinds:
        summary = (
            f"The model will not read parts of {counted(outcome.n_changed, 'document')}, mostly "
            f"{largest}. Your cells stay as they are."
        )
    if copies := sum(clutter.count for clutter in outcome.clutter if clutter.kind == "copies"):
        summary += f" {counted(copies, 'document is a near copy', 'documents are near copies')}."
    return summary


def _rarity(clutter: Clutter) -> int:
    return -clutter.count


def _switches(cleaning: Cleaning, counts: dict[str, int]) -> None:
    with st.container(horizontal=True):
        for kind, title in KINDS.items():
            is_on = kind in cleaning.kinds
            with st.container(horizontal=True, width=335, gap="small", vertical_alignment="center"):
                switch = bind_in_popover(f"clean {kind}", is_on, partial(_switch, cleaning, kind))
                st.toggle(title, help=HELP[kind], **switch)
                if is_on and kind in counts:
                    st.caption(f"{counts[kind]:,}", width="content")
    st.multiselect(
        "Words and phrases to ignore",
        cleaning.ignored,
        accept_new_options=True,
        placeholder="Type one, such as your company's name, and press Enter",
        **bind_in_popover(
            "ignored", list(cleaning.ignored), lambda new: change(cleaning, ignore=new)
        ),
    )
    if cleaning.ignored:
        st.caption(f"They occur in {counted(counts.get(IGNORED, 0), 'document')}.")


def _examples(setup: Setup, outcome: Cleaned) -> None:
    by_kind = {clutter.kind: clutter for clutter in sorted(outcome.clutter, key=_rarity)}
    kind = st.pills(
        "Examples",
        list(by_kind),
        format_func=TITLES.__getitem__,
        required=True,
        **kept("cleaning examples", next(iter(by_kind)), by_kind),
    )
    corpus, cells = setup.corpus, ["<b>Before, with the unread parts in grey</b>", "<b>After</b>"]
    for i in by_kind[kind].examples:
        after = outcome.texts[i]
        cells += [
            f'<div dir="auto" style="{BOX}">{text}</div>'
            for text in (
                greyed(corpus.texts[i], outcome.cleaner, 4 * SHOWN),
                escape(after[:SHOWN]) + ("…" if len(after) > SHOWN else ""),
            )
        ]
    grid = "display:grid;grid-template-columns:1fr 1fr;gap:.5rem 1rem"
    st.html(f'<div style="{grid}">{"".join(cells)}</div>')


def offer_multilingual(result: Result) -> None:
    """Offer the remedy for a cluster that is only a language."""
    is_offered = any(USE_MULTILINGUAL in notice.options for notice in result.notices)
    if is_offered and result.run.kind == "ensemble" and limits.may_use(MULTILINGUAL_MODEL):
        encoder = project().setup.ensemble.encoder
        other = replace(encoder, model=MULTILINGUAL_MODEL, backend=None, declared=True)
        st.button(
            "Run again with the multilingual model",
            help=f"{describe_model(MULTILINGUAL_MODEL)}. Undo leads back.",
            on_click=lambda: act(choices.change_settings, encoder=other),
        )


def _switch(cleaning: Cleaning, kind: str, _: bool) -> None:
    change(cleaning, kind)
