"""How the members' votes become one clustering: Algorithm 1 and Figure 3 of the ensemble paper."""

import numpy as np
import streamlit as st

from engine.ensemble.views import DOCUMENTS_PER_BIN, community_graph, heatmap
from engine.results.cautions import consensus_cautions
from engine.results.scores import confusion, score
from pages.charts.confusion import confusion_chart
from pages.charts.consensus import community_chart, heatmap_chart, null_chart
from pages.charts.style import draw
from pages.shared import say
from pages.shared.controls import bound, ensemble_settings, kept
from pages.shared.documents import document_list, download_rows, score_metrics
from pages.shared.ensemble import need_consensus
from pages.shared.work import need
from pages.shared.workspace import workspace

MOST_CLUSTERS_SHOWN = 200

space = workspace()
corpus, settings = space.corpus, space.settings
st.title("Where do the layers agree?")
st.write(
    "Each member of the ensemble clusters the texts, and so votes on every pair. The "
    "**co-association** of two texts is the number of members that put them together."
)
ensemble_settings()
consensus = need_consensus()
clustering, b = consensus.clustering, len(consensus.members)
binned = need("heatmap", heatmap, consensus)
scores = score(corpus.labels, clustering.labels)

with st.container(horizontal=True):
    st.metric("Clusters found, k̂", clustering.k)
    if scores:
        st.metric("Known classes, k", len(corpus.class_sizes))
    st.metric(
        "Mean confidence",
        f"{clustering.confidence.mean():.2f}",
        help="From 0 to 1: how firmly the members keep a text with the rest of its cluster.",
    )
    score_metrics(scores)
for caution in consensus_cautions(consensus):
    say.note(caution)

tau = binned.null_mean if consensus.tau is None else consensus.tau
panels = st.container(horizontal=True, key="panels")
cells = []
for name, values, caption in (
    ("before", binned.before, "**Before τ.** Strong blocks on the diagonal are firm clusters."),
    ("after", binned.after, "**After τ.** Pairs with fewer than τ votes are set to zero."),
):
    with panels.container():
        chart = heatmap_chart(binned, values, clustering)
        cells += draw(chart, caption, f"{name} {consensus.digest}", selectable=True)
with panels.container():
    draw(
        null_chart(binned, tau),
        f"**The null model** shuffles each member. Its mean, {binned.null_mean:.2f}, is the "
        "paper's τ.",
        "null",
    )
if binned.sampled:
    st.caption(
        f"Each cell is the mean over {DOCUMENTS_PER_BIN} × {DOCUMENTS_PER_BIN} of its pairs."
    )

with st.container(horizontal=True, vertical_alignment="center"):
    set_tau = bound("tau", min(round(tau, 2), float(b)), lambda new: space.change(tau=new))
    st.slider("τ, the fewest votes that link two texts", 0.0, float(b), step=0.05, **set_tau)
    st.button(
        "Back to the null mean",
        on_click=lambda: space.change(tau=None),
        disabled=settings.tau is None,
    )
st.caption(
    "At 1 or below, τ removes nothing, since a linked pair has at least one vote. That happens "
    "with few layers and many clusters."
    if tau <= 1
    else f"τ removes {binned.removed(tau):.0%} of the links. Louvain finds communities in the rest."
)

st.subheader("The documents behind the picture")
if cells:
    st.caption("The rows and columns of the cells that you chose. Double-click the chart to clear.")
    documents = binned.documents(sorted({place for cell in cells for place in cell}))
else:
    block = st.selectbox(
        "Choose a block here, or click or drag on a heatmap",
        range(clustering.k),
        format_func=lambda c: f"{clustering.names[c]} ({clustering.sizes[c]:,})",
    )
    documents = binned.order[clustering.labels[binned.order] == block]
document_list(corpus, clustering, documents, height=250)
download_rows(corpus, clustering)

left, right = st.columns(2)
with left:
    st.subheader("The communities")
    graph = need("graph", community_graph, consensus)
    draw(
        community_chart(graph, clustering),
        "A circle is a cluster. A thick line joins two that the members often mix.",
        "graph",
    )
with right:
    st.subheader("Against another grouping")
    columns = [c for c in corpus.category_columns if c not in corpus.text_columns]
    members = {member.name: member.labels for member in consensus.members}
    options = [*(f"Column {c}" for c in columns), *members]
    first = f"Column {corpus.label_column}" if corpus.label_column in columns else options[-1]
    other = st.selectbox(
        "Compare with", options, **kept(f"against {corpus.label_column}", first, options)
    )
    if clustering.k > MOST_CLUSTERS_SHOWN:
        st.info(f"{clustering.k:,} clusters are too many for a table. Lower τ or k.")
        st.stop()
    classes = (
        np.char.add("Group ", members[other].astype(str)).tolist()
        if other in members
        else corpus.categories(other.removeprefix("Column "))
    )
    table = confusion(classes, clustering.labels)
    draw(
        confusion_chart(table, clustering.names, other),
        f"k̂ = {clustering.k} clusters against k = {len(table.classes)} groups. Columns are matched "
        "to rows, so agreement lies on the diagonal.",
        "confusion",
    )
