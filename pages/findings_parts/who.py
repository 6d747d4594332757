"""Who says it?"""

import streamlit as st

from engine.export.handover import Handover
from engine.export.method import segment_reading
from engine.export.sheets import crosstab_frame
from engine.findings.findings import Findings
from engine.findings.statistics import any_in_row
from engine.project.findings import columns_of, value_counts
from engine.project.findings_choices import group_values
from engine.project.result import Result
from pages.charts.findings import crosstab_chart
from pages.charts.style import draw
from pages.shared import say
from pages.shared.controls import kept
from pages.shared.session import act
from pages.shared.work import recall

from .parts import charted, lacking, pick, read_button

MAX_OFFERED = 1000


def show(result: Result, found: Findings) -> None:
    if not (table := found.crosstab):
        has_options = bool(columns_of(result.corpus).options["by"])
        return lacking("a column such as a region or a product", "Segment", has_options)
    noun = found.noun
    ways = {"segment": "% of each segment", "cluster": f"% of each {noun}", "count": "Documents"}
    with st.container(horizontal=True, vertical_alignment="center"):
        way = st.segmented_control(
            "Show",
            ways,
            format_func=ways.__getitem__,
            required=True,
            label_visibility="collapsed",
            **kept("crosstab way", "segment", ways),
        )
        with st.popover("Group values"):
            _grouping(result, table.column)
        shown = charted(found, any_in_row(table.marked))
    readings = {
        "segment": f"Read down: the share of a segment's documents that fall under each {noun}.",
        "cluster": f"Read across: the share of a {noun}'s documents that come from each segment.",
        "count": f"The documents of each {noun} in each segment.",
    }
    caption = f"{readings[way]} {segment_reading(found)}"
    draw(
        crosstab_chart(found, table, shown, way),
        caption,
        "crosstab",
        numbers=crosstab_frame(Handover(result, found)),
    )
    with st.container(horizontal=True, vertical_alignment="bottom"):
        c, names = pick(found, "who", found.order), table.segments.names
        j = st.selectbox("In", range(len(names)), format_func=names.__getitem__, width=240)
        about = f"{found.names[c]}, in {names[j]}"
        read_button(result, found, about, table.segments.among(found.documents(c), j), "who")


def _grouping(result: Result, column: str) -> None:
    corpus, state = result.corpus, st.session_state
    counts = recall("values", (corpus, column), lambda: value_counts(corpus, column))
    groups = result.findings.groups_of(column)
    this = hash((column, *groups.items()))  # so that the form empties once it is used

    def group() -> None:
        values = state[f"values {this}"]
        act(
            group_values,
            column,
            dict.fromkeys(values, state[f"group {this}"].strip() or " + ".join(values)),
        )

    with st.form(f"grouping {this}", border=False, width=360):
        st.multiselect(
            "Count these values",
            list(counts)[:MAX_OFFERED],
            format_func=lambda value: f"{value} ({counts[value]:,})",
            key=f"values {this}",
        )
        st.text_input("Under the name", max_chars=80, key=f"group {this}")
        st.form_submit_button("Group them", type="primary", on_click=group)
    for i, name in enumerate(dict.fromkeys(groups.values())):
        own = [value for value in groups if groups[value] == name]
        with st.container(horizontal=True, vertical_alignment="center", width=360):
            say.small(f"{name}: {', '.join(own)}")
            freed = group_values, column, dict.fromkeys(own, "")
            st.button("Ungroup", key=f"ungroup {i} {this}", on_click=act, args=freed)
