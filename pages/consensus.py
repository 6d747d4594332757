"""How the members' votes become one clustering: Algorithm 1 and Figure 3 of the ensemble paper."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np
import streamlit as st

from engine.core.metrics import confusion, score
from engine.core.wording import counted
from engine.project.result import Result
from engine.stages import community_graph, heatmap
from engine.teaching.curves import searched
from engine.views.heatmap import DOCUMENTS_PER_BIN, Heatmap, Nesting, Zoom, nested_order
from pages.charts.confusion import confusion_chart, confusion_numbers, offer_cells
from pages.charts.consensus import (
    MAX_NAMED,
    community_chart,
    community_numbers,
    evidence_chart,
    mixed_pairs_chart,
    null_chart,
)
from pages.charts.heatmap import heatmap_chart, heatmap_numbers
from pages.charts.style import draw
from pages.shared import say
from pages.shared.controls import bound, ensemble_settings, other_ks, tau_slider
from pages.shared.documents import download_rows, score_metrics
from pages.shared.linked import hold_for, linked, store, value
from pages.shared.runs import evidence_for, need_ensemble, note_corrections
from pages.shared.units import unit_list
from pages.shared.work import need, recall

MEMBERS = {
    "paper": "one layer's clustering",
    "refined": "one clustering of a resample of the texts, as a layer or their words see them",
}
MAX_OFFERED = 300
STYLE = """<style>
.st-key-votes [data-testid=stColumn] {min-width: 280px; position: relative}
.st-key-votes [data-testid=stColumn]:has(.stPlotlyChart) {min-width: min(100%, 640px)}
.st-key-back {position: absolute; top: 0; z-index: 1}
</style>"""
MAX_CLUSTERS_SHOWN = 300
FITS_ANY_PAGE = 20  # columns


def show_heatmap(result: Result) -> Heatmap:
    """Draw the part of the matrix that is in view, and return the whole of it."""
    consensus, tree, noun = result.run.consensus, result.unedited_tree, result.unit_noun
    hold_for(result.run.key, "block")
    order = recall("nested order", result.run, lambda: nested_order(consensus, tree.levels))
    everything = Nesting(tree, order)
    view = replace(everything, zoom=value("block", (), everything))
    whole = need("heatmap", heatmap, consensus, order)
    binned = need("block", heatmap, consensus, view.order) if view.zoom else whole

    st.html(STYLE)
    picture, side = st.container(key="votes").columns([7, 3], gap="small")
    with side:
        _choose_block(everything, view)
        tau, is_cut = consensus.tau, False
        if tau is not None:
            is_cut = st.toggle("Blank the pairs below τ", **linked("cut", False))
            tau_slider(tau, len(consensus.members), whole.removed(tau))
        named = tree.levels[view.named[0].level if view.zoom else result.run.tree.default]
        unit_list(result, named, view.order, "block", 600 if tau is None else 390, is_narrow=True)
    with picture:
        values = binned.after if is_cut else binned.before
        colours = [result.unedited_colours(level) for level in range(len(tree.levels))]
        draw(
            heatmap_chart(binned, values, view, colours, noun),
            _caption(binned, view, noun),
            "heatmap",
            numbers=heatmap_numbers(binned, values, view, result.rows),
            on_click=lambda zoom: store("block", tuple(zoom)),
        )
        if view.zoom:
            back = partial(store, "block", view.outer)
            st.button("Back", key="back", type="primary", icon=":material/zoom_out:", on_click=back)
    return whole


def _choose_block(everything: Nesting, view: Nesting) -> None:
    titles: dict[Zoom, str] = {(): "The whole matrix"}
    for block in everything.outline(MAX_OFFERED):
        titles[block[:2]] = f"{'· ' * block.level}{view.name(block[:2])} ({block.size:,})"
    if view.zoom not in titles:
        titles[view.zoom] = f"{view.name(view.zoom)} ({len(view.order):,})"
    chosen = bound("block", view.zoom, lambda zoom: store("block", zoom))
    st.selectbox("In view", titles, format_func=titles.__getitem__, **chosen)


def _caption(binned: Heatmap, view: Nesting, noun: str) -> str:
    sentences = [
        f"A cell is a pair of {noun}s: the stronger it is, the more members put them together."
    ]
    if len(binned.before) < len(view.order):
        of = (
            f"{DOCUMENTS_PER_BIN} × {DOCUMENTS_PER_BIN} of its pairs" if binned.sampled else "a few"
        )
        sentences.append(f"Here it is the mean of {of}.")
    if len(view.blocks) > 1:
        sentences.append("Strips and frames show the tree's levels, the broadest outermost.")
    if view.named[0].level > view.tree.default:
        sentences.append(
            "The votes are for a broader level than the one named, so only frames part it."
        )
    sentences.append(
        "A solid block is one that the members agree on. **Click a block to zoom in.**"
        if len(view.named) > 1
        else f"The surest {noun}s come first, here and in the list."
    )
    return " ".join(sentences)


def show_confusion(result: Result) -> None:
    run, noun = result.run, result.unit_noun
    with st.container(horizontal=True, vertical_alignment="bottom"):
        (name, classes), level = _choose_rows(result), _choose_level(result)
    clustering, k_range = result.unedited_tree.levels[level], searched(run.settings, run.consensus)
    is_default = level == run.tree.default
    with st.container(horizontal=True, gap="medium", key="figures"):
        st.metric("Clusters found, k̂" if is_default else "Clusters at this level", clustering.k)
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
    """Return the name of another grouping, and each unit's group in it."""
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
    """Return the chosen level, from 0, although a link counts from 1."""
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


st.title("Where do the layers agree?")
ensemble_settings(switch=True)
result = need_ensemble()
say.warnings(result.run.notices)
note_corrections(result)
run, clustering = result.run, result.unedited
consensus = run.consensus
scores = None if result.has_themes else score(result.corpus.labels, clustering.labels)
members = counted(len(consensus.members), "member")
units = counted(len(run.units), result.unit_noun)
st.write(
    f"**{members} voted {units} into {counted(clustering.k, 'cluster')}**, with a mean confidence "
    f"of {clustering.confidence.mean():.2f}"
    + (f" and an **NMI of {scores.nmi:.2f}** against the known classes. " if scores else ". ")
    + f"A member is {MEMBERS[run.settings.method]}. The **co-association** of two texts is the "
    "number of members that put them together."
)
whole = show_heatmap(result)

st.subheader("Do the clusters match another grouping?")
show_confusion(result)
say.notes(run.notices)

tau, evidence = consensus.tau, evidence_for(result)
left, right = st.columns(2, gap="medium")
with left:
    st.subheader("Is it more than chance?")
    use = "is what chance gives" if tau is None else "is the paper's τ"
    caption = f"**The null model** shuffles each member. Its mean, {whole.null_mean:.2f}, {use}."
    draw(null_chart(whole, tau), caption, "null model")
with right:
    st.subheader("Which clusters get mixed?")
    graph = need("graph", community_graph, consensus)
    if clustering.k <= MAX_NAMED:
        chart = community_chart(graph, clustering, result.unedited_colours())
        caption = "A circle is a cluster. A thick line joins two that the members often mix."
    else:
        chart = mixed_pairs_chart(graph, clustering)
        caption = "A bar is two clusters, and how often a member joins a text of each."
    draw(chart, caption, "communities", numbers=community_numbers(graph, clustering))
if evidence:
    st.subheader("How many clusters?")
    draw(
        evidence_chart(evidence, clustering.k),
        "**Support** is high where the members agree and neighbours share a cluster. The dashed "
        "line is the k in view. The estimate counts the clusters that hold across all well "
        "supported k, so it need not be at the peak.",
        "evidence",
    )
    other_ks(evidence)
download_rows(result)
