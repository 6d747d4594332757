"""The top of the Findings page: the columns in use, and the findings in sentences."""

from html import escape
from typing import Any

import streamlit as st

from engine.core.wording import counted
from engine.embedding import sentiment
from engine.embedding.checkpoint import local
from engine.export.handover import Handover
from engine.export.method import scope
from engine.findings.findings import Findings
from engine.findings.headlines import headlines, nothing_found
from engine.pipeline.sentiment import estimate_polarity
from engine.project.findings import columns_of, findings_of, in_use
from engine.project.findings_choices import set_findings
from engine.project.result import Result
from engine.runtime import limits
from pages.shared import say
from pages.shared.controls import bound_level
from pages.shared.session import act, widgets
from pages.shared.work import recall, request, withdraw

from .parts import read_button, setting

AGREED = "sentiment download"  # among the widgets, so that an opened project downloads nothing
BOXES = {
    "score": ("Score", "A rating: stars, 0 to 10, or words such as “Strongly agree”."),
    "by": ("Segment", "Who says it: a region, a product, a service, or a list such as tags."),
    "date": ("Date", "Dates or years."),
}
STYLE = """<style>
.st-key-headlines {gap: .55rem}
.st-key-headlines button {width: 12.5rem}
.st-key-headlines div:has(> .stHtml) {flex: 1 1 0 !important; min-width: 0}
.ts-finding {border-left: .35rem solid var(--c); padding: 0 0 .1rem .85rem; font-size: 1.04rem;
  line-height: 1.4; overflow-wrap: anywhere}
.ts-finding b {display: block; font-size: .78rem; opacity: .7}
</style>"""


def findings(result: Result) -> Findings:
    """Without the sentiment model's estimate until that is ready."""
    polarity = None
    with st.container():
        may_run = limits.may_use(sentiment.MODEL) and (
            widgets().get(AGREED) or local(sentiment.MODEL)
        )
        if result.findings.sentiment and may_run:
            polarity = request("sentiment", estimate_polarity, result.units.texts)
        else:
            withdraw(["sentiment"])
    return recall("findings", (result, polarity), lambda: findings_of(result, polarity))


def show(result: Result, found: Findings) -> None:
    say.small(f"“{result.corpus.title}”: {scope(Handover(result, found))}")
    _columns(result)
    every = (*result.notices, *found.notices)
    if warnings := [notice.message for notice in every if notice.severity == "warning"]:
        say.warning("\n".join(warnings))
    _remedies(result, found)
    with st.container(key="headlines"):
        for i, one in enumerate(recall("headlines", found, lambda: headlines(found))):
            with st.container(horizontal=True, vertical_alignment="center", wrap=False):
                st.html(
                    f'<div class="ts-finding" style="--c:{found.colour(one.cluster)}">'
                    f"<b>{one.topic}</b>{escape(one.sentence)}</div>"
                )
                read_button(result, found, one.sentence, one.documents, f"headline {i}")
    if nothing := nothing_found(found):
        say.note(nothing)
    say.notes(found.notices)


def _remedies(result: Result, found: Findings) -> None:
    changes: dict[str, dict[str, Any]] = {}
    if any("skip-non-answers" in notice.options for notice in found.notices):
        changes["Leave the non-answers out"] = {"non_answers": False}
    if (score := found.score) and score.suspects:
        not_scores = *result.findings.not_scores, *score.suspects
        changes["Leave those marks out of the score"] = {"not_scores": not_scores}
    if changes:
        with st.container(horizontal=True):
            for label, change in changes.items():
                st.button(label, type="primary", on_click=act, args=(set_findings,), kwargs=change)


def _columns(result: Result) -> None:
    corpus = result.corpus
    chosen, options = in_use(corpus, result.findings), columns_of(corpus).options
    with st.container(horizontal=True, vertical_alignment="bottom"):
        for role, (label, help) in BOXES.items():
            st.selectbox(
                label,
                ["", *options[role]],
                format_func=lambda name: corpus.table.title(name) if name else "(none)",
                help=help,
                disabled=not options[role],
                **setting(role, getattr(chosen, role)),
            )
        if len(levels := result.tree.levels) > 1:
            noun = "theme" if result.has_themes else "cluster"
            st.selectbox(
                "Level",
                range(len(levels)),
                format_func=lambda level: counted(len(levels[level].in_use), noun),
                help="From a few broad groups to many specific ones.",
                **bound_level(result),
            )
