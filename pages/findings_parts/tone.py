"""Praise or complaint?"""

import streamlit as st

from engine.embedding import sentiment
from engine.embedding.checkpoint import local
from engine.export.handover import Handover
from engine.export.method import tone_reading
from engine.export.sheets import figures_frame
from engine.findings.findings import Findings
from engine.findings.scores import COMPLAINT, PRAISE
from engine.findings.statistics import any_in_row
from engine.pipeline.sentiment import check_language
from engine.project.findings_choices import set_findings
from engine.project.project import Project
from engine.project.result import Result
from engine.runtime import limits
from pages.charts.findings import tone_chart
from pages.charts.style import draw
from pages.shared import say
from pages.shared.session import act, widgets

from .opening import AGREED
from .parts import charted, pick, read_button


def show(result: Result, found: Findings) -> None:
    if tone := found.tone:
        (say.warning if tone.is_estimate else say.small)(tone_reading(found))
        shown = charted(found, any_in_row(tone.marked))
        caption = (
            "Complaints go to the left and praise to the right. ▲ marks a share that is higher "
            "than in the other documents, beyond chance."
        )
        draw(
            tone_chart(found, tone, shown),
            caption,
            "praise and complaint",
            numbers=figures_frame(Handover(result, found)),
        )
        with st.container(horizontal=True, vertical_alignment="bottom"):
            c = pick(found, "tone", found.ranked(tone.counts[:, COMPLAINT]))
            sides = {COMPLAINT: "Complaints", PRAISE: "Praise"}
            side = st.selectbox("Side", sides, format_func=sides.__getitem__, width=150)
            about = f"{sides[side]}: {found.names[c]}"
            read_button(result, found, about, tone.documents(c, side), "tone")
    else:
        st.info("No rating is chosen. Choose one under **Score**, or have the texts read.")
    _source(result, found)


def _source(result: Result, found: Findings) -> None:
    is_here = local(sentiment.MODEL) is not None
    if result.findings.sentiment and (is_here or widgets().get(AGREED)):
        label = "Use the rating instead" if found.score else "Leave the estimate out"
        st.button(label, on_click=act, args=(set_findings,), kwargs={"sentiment": False})
    elif not limits.may_use(sentiment.MODEL):
        st.caption("This shared server does not offer the model that estimates it from the texts.")
    else:
        with say.refusals():
            check_language(result.units.texts)
            st.button("Estimate it from the texts", on_click=act, args=(_ask,))
            download = "" if is_here else f" It is downloaded once ({sentiment.DOWNLOAD_MB} MB)."
            st.caption(f"A small English model reads each text, on this machine.{download}")


def _ask(project: Project) -> Project:
    widgets()[AGREED] = True
    return set_findings(project, sentiment=True)
