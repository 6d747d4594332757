"""The papers' experiments on their own corpora, from the benchmark's records."""

import streamlit as st

from engine.core.wording import counted
from engine.teaching import recorded
from engine.teaching.curves import NO_LABELS, best_layer
from engine.teaching.recorded import CONSENSUS, ESTIMATED, Experiment
from pages.charts.confusion import confusion_chart, confusion_numbers
from pages.charts.heatmap import recorded_heatmap_chart, recorded_heatmap_numbers
from pages.charts.layers import curve_numbers, curves_chart
from pages.charts.style import draw
from pages.layers_parts.curves import METRICS, choose_metric
from pages.shared.linked import linked

OLDER = "† marks a figure from an earlier version of our k-means, which drew other starts."


def show_curves(cell: Experiment, metric: str) -> None:
    st.subheader("Figure 2: each layer on its own")
    curves, level = {cell.model: cell.curves()}, {cell.model: cell.consensus_score(metric)}
    form, layer, best = best_layer(curves[cell.model], metric)
    chart = curves_chart(curves, level, metric, "known classes")
    if metric == "NMI":
        published = cell.published[CONSENSUS]
        low, high = chart.layout.yaxis.range
        chart.add_scatter(
            x=chart.layout.xaxis.range,
            y=[published] * 2,
            name="consensus, as published",
            mode="lines",
            line={"color": "#888888", "dash": "dot", "width": 2},
        ).update_yaxes(range=[min(low, published - 0.02), max(high, published + 0.02)])
    draw(
        chart,
        f"The consensus scores {level[cell.model]:.2f}, and the best layer ({layer}, {form}) "
        f"{best:.2f}. {NO_LABELS}. Each point is k-means on a layer's **raw** vectors, or on "
        f"**whitened** ones, which keep 100 directions at equal weight. {METRICS[metric]} Bands "
        "span the random seeds.",
        f"curves {cell.name}",
        numbers=curve_numbers(curves, level, metric),
        name=f"figure-2_{cell.name}_{metric}",
    )


def show_heatmap(cell: Experiment) -> None:
    st.subheader("How often the layers agree")
    if not cell.heatmap:
        st.caption("This run was recorded without its heatmap.")
        return
    votes, sizes = cell.heatmap["votes"], cell.heatmap["sizes"]
    draw(
        recorded_heatmap_chart(votes, sizes, len(cell.layers["whitened"][0])),
        "A cell counts the layers that put two documents together, averaged over a bin, with k "
        "given and the first seed. A solid block is a cluster that the layers agree on.",
        f"heatmap {cell.name}",
        numbers=recorded_heatmap_numbers(votes),
        name=f"co-association_{cell.name}",
    )


def show_confusion(cell: Experiment, seed: int) -> None:
    st.subheader("Figure 3: when k is not known")
    table, run = cell.confusion(seed), cell.estimated[seed]
    names = [str(cluster + 1) for cluster in table.clusters]
    draw(
        confusion_chart(table, names, "Class").update_xaxes(tickangle=0),
        f"**k̂ = {len(names)}** for k = {len(table.classes)}, with an NMI of {run['NMI']:.2f} "
        f"(published: {cell.published[ESTIMATED]:.2f}). A cell counts the documents of one class "
        f"in one cluster. The layers were given {run['k_range'][0]} to {run['k_range'][1]} "
        "groups: as in the paper, a range centred on the true k, so the estimate is not blind.",
        f"confusion {cell.name}",
        numbers=confusion_numbers(table, names, "class"),
        name=f"figure-3_{cell.name}_seed-{seed}",
    )


cells = recorded.experiments()
st.title("What do the paper's corpora show?")
st.write(
    f":violet-badge[Recorded] **Our consensus is within {recorded.TOLERANCE} of the published NMI "
    f"in {sum(cell.matches_the_paper for cell in cells.values())} of {len(cells)} cases.** "
    "These are our runs of the method of Ait-Saada, Role and Nadif (2021), made beforehand. "
    "Nothing is computed or downloaded here."
)
with st.container(horizontal=True, vertical_alignment="bottom"):
    name = st.selectbox(
        "Corpus and model",
        cells,
        format_func=lambda name: f"{cells[name].corpus}, {cells[name].model}",
        width=300,
        **linked("experiment", next(iter(cells)), cells),
    )
    cell = cells[name]
    if seeds := range(len(cell.estimated)):
        metric = choose_metric()
        seed = st.segmented_control(
            "Seed of Figure 3", seeds, required=True, **linked("run", 0, seeds)
        )
st.caption(
    f"{cell.documents:,} documents, the first 512 tokens of each, in {cell.arithmetic}, with "
    f"{counted(cell.scores[CONSENSUS]['seeds'], 'random seed')}."
)
if seeds:
    show_curves(cell, metric)
    left, right = st.columns(2, gap="large")
    with left:
        show_heatmap(cell)
    with right:
        show_confusion(cell, seed)
with st.expander("Every method on this corpus and model", expanded=not seeds):
    st.dataframe(
        cell.methods().style.format(precision=2),
        height="content",
        placeholder="",
        column_config={"_index": st.column_config.TextColumn("Method", width=240)},
    )
    st.caption(f"NMI, but for the rows that say otherwise. {OLDER}")

st.subheader("Ours, with the published figure in brackets")
st.dataframe(recorded.headline_table(cells), hide_index=True, height="content")
st.caption(
    "NMI against the known classes; for layers, that of the average layer. **refined** is "
    "textstrata's default method on the same vectors, and a dash is a run not made. The paper's "
    "figures are means of ten runs on unquantised vectors, and its agnews may be another extract. "
    f"{OLDER}"
)

st.subheader("The second paper: attention, guided by keywords")
st.write(
    "Hatefi and Drewes (2020) describe their model and **publish no results**, so there is no "
    "figure to match. These are ours, on two of the three corpora that they propose."
)
st.dataframe(recorded.attentive_table().style.format(precision=2, thousands=","), hide_index=True)
st.caption(
    "The share of documents put in their known class, with each class's name as its only keyword, "
    "MiniLM and one seed. The baselines use a document's mean word vector. The records hold scores "
    "and counts, and no texts; the manual's page on benchmarks says how to make them again."
)
