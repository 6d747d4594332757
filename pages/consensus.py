"""How the members' votes become one clustering: Algorithm 1 and Figure 3 of the ensemble paper."""

import numpy as np
import streamlit as st

from engine.analysis.heatmap import DOCUMENTS_PER_BIN
from engine.analysis.scores import confusion, score
from engine.project.pipeline.views import community_graph, heatmap
from pages.charts.confusion import confusion_chart
from pages.charts.consensus import community_chart, evidence_chart, heatmap_chart, null_chart
from pages.charts.style import draw
from pages.shared import say
from pages.shared.controls import ensemble_settings, kept, other_ks, tau_slider
from pages.shared.documents import document_list, download_rows, score_metrics
from pages.shared.runs import evidence_for, need_ensemble, note_corrections
from pages.shared.work import need

MAX_CLUSTERS_SHOWN = 200

st.title("Where do the layers agree?")
st.write(
    "Each member of the ensemble clusters the texts, and so votes on every pair. The "
    "**co-association** of two texts is the number of members that put them together."
)
ensemble_settings(switch=True)
result = need_ensemble()
say.warnings(result.run.notices)
note_corrections(result)
corpus, consensus = result.corpus, result.run.consensus
clustering, b = result.found, len(consensus.members)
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
say.notes(result.run.notices)

tau, evidence = consensus.tau, evidence_for(result)
blocks = "Strong blocks on the diagonal are firm clusters."
pictures = [(binned.before, blocks if tau is None else f"**Before τ.** {blocks}")]
if tau is not None:
    pictures.append((binned.after, "**After τ.** Pairs with fewer than τ votes are set to zero."))
panels, cells = st.container(horizontal=True, key="panels"), []
for i, (values, caption) in enumerate(pictures):
    with panels.container():
        chart = heatmap_chart(binned, values, clustering)
        if chosen := draw(chart, caption, f"heatmap {i} {consensus.digest}", selectable=True):
            say.note("The documents of your choice are listed below.")
            cells += chosen
with panels.container():
    use = "is what chance gives" if tau is None else "is the paper's τ"
    caption = f"**The null model** shuffles each member. Its mean, {binned.null_mean:.2f}, {use}."
    draw(null_chart(binned, tau), caption, "null")
if evidence:
    with panels.container():
        draw(
            evidence_chart(evidence, clustering.k),
            "**Support** is high where the members agree and neighbours share a cluster.",
            "evidence",
        )
other_ks(evidence)
if binned.sampled:
    st.caption(f"A cell is the mean over {DOCUMENTS_PER_BIN} × {DOCUMENTS_PER_BIN} of its pairs.")
if tau is not None:
    tau_slider(tau, b, binned.removed(tau))

st.subheader("The documents behind the picture")
if cells:
    st.caption("The rows and columns of the cells that you chose. Double-click the chart to clear.")
    documents = binned.documents(sorted({place for cell in cells for place in cell}))
else:
    block = st.selectbox(
        "Choose a block here, or click a cell of a heatmap",
        range(clustering.k),
        format_func=lambda c: f"{clustering.names[c]} ({clustering.sizes[c]:,})",
    )
    documents = binned.order[clustering.labels[binned.order] == block]
document_list(corpus, clustering, documents, height=250)
download_rows(result)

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
    if clustering.k > MAX_CLUSTERS_SHOWN:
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
