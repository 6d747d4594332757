"""The consensus against the known classes, another column or one member (Figure 3)."""

from collections.abc import Sequence

import numpy as np
import streamlit as st

from engine.core.metrics import confusion, score
from engine.project.result import Result
from engine.teaching.verdict import searched
from pages.charts.confusion import confusion_chart, confusion_numbers, offer_cells
from pages.charts.style import draw
from pages.shared import say
from pages.shared.documents import score_metrics
from pages.shared.linked import hold_for, linked, store, value
from pages.shared.units import unit_list

MAX_CLUSTERS_SHOWN = 300
FITS_ANY_PAGE = 20  # columns


def show_confusion(result: Result) -> None:
    run, noun = result.run, result.unit_noun
    with st.container(horizontal=True, vertical_alignment="bottom"):
        (name, classes), level = _choose_rows(result), _choose_level(result)
    clustering, k_range = result.unedited_tree.levels[level], searched(run.settings, run.consensus)
    is_own = level == run.tree.default
    with st.container(horizontal=True, gap="medium", key="figures"):
        st.metric("Clusters found, k̂" if is_own else "Clusters at this level", clustering.k)
        known = "Known classes, k" if name == result.corpus.label_column else "Its groups, k"
        st.metric(known, len(set(classes) - {""}))
        st.metric(
            "Range searched",
            "{} to {}".format(*k_range) if k_range else "k was given",
            help="The numbers of clusters that were tried. With a given k, there is no search.",
        )
        score_metrics(score(classes, clustering.labels))
    if clustering.k > MAX_CLUSTERS_SHOWN:
        st.info(f"{clustering.k:,} clusters are too many for a table. Lower τ, k or the level.")
        return
    table, names = confusion(classes, clustering.labels), clustering.names
    hold_for((run.key, name, level), "cell")
    cell = value("cell", None, set(map(tuple, np.argwhere(table.counts).tolist())))
    chart = confusion_chart(table, names, name, result.unedited_colours(level))
    if len(table.clusters) > FITS_ANY_PAGE:
        st.caption(f"On a narrow page, scroll right to see all {len(table.clusters)} columns.")
    draw(
        offer_cells(chart, table, names, cell),
        f"A cell counts the {noun}s of one row's group in one cluster. Columns are matched to "
        "rows, so agreement lies on the diagonal. **Click a cell to read its texts.**",
        "confusion",
        numbers=confusion_numbers(table, names, name),
        on_click=lambda clicked: store("cell", None if tuple(clicked) == cell else tuple(clicked)),
    )
    if cell:
        group, cluster = table.classes[cell[0]], table.clusters[cell[1]]
        members = clustering.members(cluster)
        units = members[[classes[i] == group for i in members]]
        say.small(f"{name} “{group}”, in the cluster “{names[cluster]}”")
        unit_list(result, clustering, units, "cell")


def _choose_rows(result: Result) -> tuple[str, Sequence[str]]:
    """The name of another grouping, and each unit's group in it."""
    corpus, members = result.unit_corpus, result.run.consensus.members
    columns = [c for c in corpus.category_columns if c not in corpus.text_columns]
    titles = [
        *(f"Column {corpus.table.title(c)}" for c in columns),
        *(member.name for member in members),
    ]
    places = range(len(titles))
    first = columns.index(corpus.label_column) if corpus.label_column in columns else len(columns)
    hold_for((corpus.label_column, *titles), "against")
    against = linked("against", first, places)
    other = st.selectbox(
        "Compare with", places, format_func=titles.__getitem__, width=240, **against
    )
    if other < len(columns):
        return columns[other], corpus.categories(columns[other])
    member = members[other - len(columns)]
    digits = len(str(member.labels.max() + 1))  # so that the rows sort as numbers do
    return member.name, [f"Group {group + 1:0{digits}}" for group in member.labels.tolist()]


def _choose_level(result: Result) -> int:
    """From 0, although a link counts from 1."""
    tree = result.run.tree
    if len(tree.levels) == 1:
        return 0
    hold_for(result.run.key, "depth")
    depths = range(1, len(tree.levels) + 1)
    depth = st.segmented_control(
        "Level of the tree",
        depths,
        format_func=lambda depth: f"{tree.levels[depth - 1].k:,} clusters",
        required=True,
        **linked("depth", tree.default + 1, depths),
    )
    return depth - 1
