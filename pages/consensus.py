"""How the members' votes become one clustering: Algorithm 1 and Figure 3 of the ensemble paper."""

import streamlit as st

from engine.core.metrics import score
from engine.core.wording import counted
from engine.pipeline.views import community_graph
from pages.charts.consensus import (
    MAX_NAMED,
    community_chart,
    community_numbers,
    evidence_chart,
    mixed_pairs_chart,
    null_chart,
)
from pages.charts.style import draw
from pages.consensus_parts.confusion import show_confusion
from pages.consensus_parts.heatmap import show_heatmap
from pages.shared import say
from pages.shared.controls import ensemble_settings, other_ks
from pages.shared.documents import download_rows
from pages.shared.runs import evidence_for, need_ensemble, note_corrections
from pages.shared.work import need

MEMBERS = {
    "paper": "one layer's clustering",
    "refined": "one clustering of a resample of the texts, as a layer or their words see them",
}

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
