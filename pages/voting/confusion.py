"""The consensus against the known classes, another column or one member (Figure 3)."""

import numpy as np
import streamlit as st

from engine.analysis.scores import confusion, score
from engine.project.grouping import EditedRun
from engine.project.runs import EnsembleRun
from engine.teaching.verdict import searched
from pages.charts.confusion import confusion_chart, confusion_numbers
from pages.charts.style import draw
from pages.shared.documents import score_metrics
from pages.shared.linked import hold_for, linked

MAX_CLUSTERS_SHOWN = 200


def show_confusion(result: EditedRun[EnsembleRun]) -> None:
    corpus, clustering, run = result.unit_corpus, result.found, result.run
    columns = [c for c in corpus.category_columns if c not in corpus.text_columns]
    titles = [*(f"Column {c}" for c in columns), *(member.name for member in run.consensus.members)]
    places = range(len(titles))
    first = columns.index(corpus.label_column) if corpus.label_column in columns else len(columns)
    hold_for((corpus.label_column, *titles), "against")
    row = st.container(horizontal=True, vertical_alignment="center", gap="medium")
    against = linked("against", first, places)
    other = row.selectbox(
        "Compare with", places, format_func=titles.__getitem__, width=200, **against
    )
    if other < len(columns):
        name, classes = columns[other], corpus.categories(columns[other])
    else:
        member = run.consensus.members[other - len(columns)]
        name, classes = member.name, np.char.add("Group ", (member.labels + 1).astype(str)).tolist()
    k_range = searched(run.settings, run.consensus)
    with row:
        st.metric("Clusters found, k̂", clustering.k, width="content")
        known = "Known classes, k" if name == corpus.label_column else "Its groups, k"
        st.metric(known, len(set(classes) - {""}), width="content")
        st.metric(
            "Range searched",
            "{} to {}".format(*k_range) if k_range else "None",
            help="The numbers of clusters that were tried. With a given k, there is no search.",
            width="content",
        )
        score_metrics(score(classes, clustering.labels))
    if clustering.k > MAX_CLUSTERS_SHOWN:
        st.info(f"{clustering.k:,} clusters are too many for a table. Lower τ or k.")
        return
    table, colour = confusion(classes, clustering.labels), result.found_colours()
    draw(
        confusion_chart(table, clustering.names, name, colour),
        f"A cell counts the {result.unit_noun}s of one row's group in one cluster. Columns are "
        "matched to rows, so agreement lies on the diagonal.",
        "confusion",
        numbers=confusion_numbers(table, clustering.names, name),
    )
