"""What does it cost?"""

import streamlit as st

from engine.corpus.selection import common_values
from engine.export.handover import Handover
from engine.export.method import score_reading
from engine.export.sheets import figures_frame
from engine.findings.findings import Findings
from engine.project.findings import columns_of, in_use
from engine.project.result import Result
from pages.charts.findings import cost_chart
from pages.charts.style import draw
from pages.shared import say
from pages.shared.work import recall

from .parts import charted, lacking, pick, read_button, setting

ENDS = {"high": "High is best", "low": "Low is best"}


def show(result: Result, found: Findings) -> None:
    corpus = result.corpus
    if score := found.score:
        say.small(score_reading(found, score))
        caption = (
            "On the left, a dot is a mean, its whisker a 95% interval, and the line the overall "
            "mean. A hollow dot could differ from the rest by chance. On the right is the impact."
        )
        draw(
            cost_chart(found, score, charted(found, score.effects.marked)),
            caption,
            "impact",
            numbers=figures_frame(Handover(result, found)),
        )
    else:
        lacking("a column of scores", "Score", bool(columns_of(corpus).options["score"]))
    chosen = in_use(corpus, result.findings)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        if score:
            c = pick(found, "cost", found.ranked(score.harm) or found.order)
            read_button(result, found, found.names[c], found.documents(c), "cost")
            st.segmented_control(
                "The good end", ENDS, format_func=ENDS.__getitem__, **setting("best", score.best)
            )
        if column := chosen.score:
            table = corpus.table
            values = recall("score values", (table, column), lambda: common_values(table, column))
            st.multiselect(
                "Values that are no score",
                list(dict.fromkeys([*values, *chosen.not_scores])),
                help="Such as a code for “don't know”.",
                width=220,
                **setting("not_scores", list(chosen.not_scores)),
            )
