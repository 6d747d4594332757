"""What is said most, by whom, at what cost, and what is changing."""

import streamlit as st

from engine.findings.summary import summarise
from pages.explore_parts import export, html, new_rows
from pages.findings_parts import controls, sections
from pages.shared import say
from pages.shared.controls import kept
from pages.shared.history import undo_buttons
from pages.shared.runs import need_result
from pages.shared.work import recall

NEW, EXPORT = "What is new", "Export"

st.html(html.STYLE + sections.STYLE)
with st.container(horizontal=True, vertical_alignment="center", key="heading"):
    st.title("What do the texts say?", width="content")
    with st.container(horizontal=True, horizontal_alignment="right", vertical_alignment="center"):
        undo_buttons()
result = need_result()
findings = controls.load_findings(result)
summary = recall("summary", findings, lambda: summarise(findings))
with st.container():
    say.small(f"“{result.corpus.title}”: " + "\n".join(findings.scope))
    controls.columns(result, findings)
    sections.headlines(result, findings, summary.headlines, "leading")
    if summary.nothing:
        say.note(summary.nothing)
    say.notes(findings.notices)

by_title = {section.title: section for section in summary.sections}
titles = list(dict.fromkeys([*by_title, controls.TONE, NEW, EXPORT]))
for title, tab in zip(
    titles, st.tabs(titles, **kept("findings view", titles[0], titles)), strict=True
):
    if not tab.open:
        continue
    with tab:
        if title == NEW:
            new_rows.show(result)
        elif title == EXPORT:
            export.findings_files(result)
        elif title in by_title:
            sections.show(result, findings, by_title[title])
        if title in controls.BY_SECTION:
            controls.BY_SECTION[title](result, findings)
