"""Draw any section: its headlines, its charts with their tables, and the documents behind it."""

import numpy as np
import pandas as pd
import streamlit as st

from engine.core.arrays import Ints
from engine.core.html import snippet
from engine.core.palette import GREY
from engine.findings.findings import Findings
from engine.findings.section import MAX_ROWS, Headline, Section
from engine.project.findings import in_use
from engine.project.result import Result
from pages.charts.findings import chart_numbers, plot
from pages.charts.style import draw
from pages.shared import say
from pages.shared.controls import kept

MAX_READ = 2000  # rows that the browser lists without a pause
STYLE = """<style>
[class*=st-key-headlines] {gap: .7rem}
[class*=st-key-headlines] button {width: 11.5rem}
[class*=st-key-headlines] div:has(> .stHtml) {flex: 1 1 22rem !important; min-width: 0}
.ts-finding {border-left: .35rem solid var(--c); padding: 0 0 .1rem .85rem; font-size: 1.04rem;
  line-height: 1.4; overflow-wrap: anywhere}
.ts-finding b {display: block; font-size: .78rem; opacity: .8}
.ts-finding q {display: block; font-size: .9rem; font-style: italic; opacity: .8}
</style>"""
HEADLINE = """<div class="ts-finding" style="--c:{{ colour }}"><b>{{ headline.label }}</b>
{{ headline.sentence }}
{% if headline.quote %}<q dir="auto">{{ headline.quote.text|shorten(200) }}</q>{% endif %}</div>"""


def headlines(result: Result, findings: Findings, items: list[Headline], key: str) -> None:
    with st.container(key=f"headlines-{key}"):
        for i, headline in enumerate(items):
            colour = GREY if headline.topic is None else findings.colours[headline.topic]
            with st.container(horizontal=True, vertical_alignment="center"):
                st.html(snippet(HEADLINE, headline=headline, colour=colour))
                read_button(result, findings, headline.sentence, headline.documents, f"{key} {i}")


def show(result: Result, findings: Findings, section: Section) -> None:
    charts = {chart.title: chart for chart in section.charts}
    title = next(iter(charts))
    with st.container(horizontal=True, vertical_alignment="center"):
        if len(charts) > 1:
            state = kept(f"chart of {section.title}", title, charts)
            title = st.selectbox("Show", charts, width=320, label_visibility="collapsed", **state)
        chart, count = charts[title], len(charts[title].labels)
        has_all = count > MAX_ROWS and st.toggle(f"Show all {count:,}", **kept("chart all", False))
    if count:
        rows = chart.rows(count if has_all else MAX_ROWS)
        draw(plot(chart, rows), chart.caption, section.title, numbers=chart_numbers(chart))
    if count and chart.figures:
        with st.expander("The table"):
            table = pd.DataFrame(chart.figures, pd.Index(chart.labels, name=chart.row_title))
            st.dataframe(table)
    headlines(result, findings, section.headlines, "further")
    if chart.topics:
        _read_topic(result, findings, section, chart.topics)


def topic_key(findings: Findings, title: str) -> str:
    """Return the key of a section's choice of topic, which starts afresh with other topics."""
    return f"findings {title} {hash(findings.names)}"


def _read_topic(result: Result, findings: Findings, section: Section, topics: list[int]) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        state = kept(topic_key(findings, section.title), topics[0], topics)
        label, name_of = findings.noun.capitalize(), findings.names.__getitem__
        topic = st.selectbox(label, topics, format_func=name_of, width=340, **state)
        about, among = findings.names[topic], None
        if section.subsets:
            name = st.selectbox("Among", section.subsets, width=240)
            about, among = f"{about}: {name}", section.subsets[name]
            among = among if isinstance(among, np.ndarray) else among[:, [topic]].toarray()[:, 0]
        read_button(result, findings, about, findings.documents(topic, among), "topic")


def read_button(result: Result, findings: Findings, about: str, documents: Ints, key: str) -> None:
    label = f"Read {findings.texts(len(documents))}"
    if st.button(label, key=f"read {key}", icon=":material/list:", disabled=not len(documents)):
        _documents(result, about, documents)


@st.dialog("The texts", width="large")
def _documents(result: Result, about: str, documents: Ints) -> None:
    corpus, shown = result.corpus, documents[:MAX_READ]
    chosen = in_use(corpus, result.findings)
    used = filter(None, (chosen.score, chosen.by, chosen.date))
    columns = list(dict.fromkeys([*corpus.text_columns, *used]))
    table = corpus.table.frame.iloc[corpus.rows[shown]][columns]
    say.small(about)
    st.dataframe(
        table.set_axis(pd.Index(corpus.rows[shown] + 1, name="Row")),
        row_height=56,
        height=min(520, 40 + 56 * len(table)),
        column_config={
            name: st.column_config.TextColumn(
                corpus.table.title(name), width=620 if name in corpus.text_columns else None
            )
            for name in columns
        },
    )
    more = f" Only the first {MAX_READ:,} are listed." if len(documents) > MAX_READ else ""
    st.caption(f"Double-click a text to read all of it.{more}")
