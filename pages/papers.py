"""Figures 2 and 3 of the ensemble paper on its own corpora, from the benchmark's record."""

import streamlit as st

from engine.core.wording import counted
from engine.teaching.recorded import Experiment, recorded
from engine.teaching.verdict import NO_LABELS, best_layer
from pages.charts.confusion import confusion_chart, confusion_numbers
from pages.charts.layers import curve_numbers, curves_chart
from pages.charts.style import draw
from pages.layers_parts.curves import METRICS, choose_metric
from pages.shared.linked import linked

MEASURES = {
    "raw": "Mean raw layer",
    "whitened": "Mean whitened layer",
    "consensus": "Consensus",
    "estimated": "Consensus, k estimated",
}

record = recorded()
experiments = list(record.experiments.values())
first, seeds = experiments[0], range(len(experiments[0].runs))


def panels() -> list[tuple[Experiment, st.delta_generator.DeltaGenerator]]:
    """Two to a row, each under its name."""
    places = [column for _ in experiments[::2] for column in st.columns(2, gap="medium")]
    for one, place in zip(experiments, places, strict=False):
        place.write(f"**{one.corpus}, {one.model}** · {one.documents:,} documents, k = {one.k}")
    return list(zip(experiments, places, strict=False))


st.title("What do the paper's corpora show?")
gains = [one.mean("whitened") - one.mean("raw") for one in experiments]
wins = sum(one.mean("consensus") > one.mean("whitened") for one in experiments)
near = max(best_layer(one.curves(), "NMI")[2] - one.mean("consensus") for one in experiments)
st.write(
    ":violet-badge[Recorded] "
    f"**The consensus beats the average whitened layer in {wins} of {len(experiments)} cases**, "
    f"and is at worst {max(0, near):.2f} below the best layer. {NO_LABELS}. Whitening "
    f"changes the average layer's NMI by {min(gains):+.2f} to {max(gains):+.2f}."
)
st.caption(
    "These are our runs of the method of Ait-Saada, Role and Nadif (2021), "
    f"made beforehand with {counted(len(seeds), 'random seed')} and {record.arithmetic} vectors. "
    "Nothing is computed or downloaded here. The command is at the foot of the page."
)

with st.container(horizontal=True, vertical_alignment="bottom"):
    st.subheader("Figure 2: each layer on its own")
    metric = choose_metric()
for one, place in panels():
    curves, level = {one.model: one.curves()}, {one.model: one.mean("consensus", metric)}
    chart = curves_chart(curves, level, metric, "known classes").update_layout(height=360)
    form, layer, best = best_layer(one.curves(), metric)
    with place:
        draw(
            chart.update_yaxes(range=[0, record.highest(one.corpus, metric) * 1.15]),
            f"The consensus scores {level[one.model]:.2f}, and the best layer ({layer}, {form}) "
            f"{best:.2f}.",
            f"curves {one.name}",
            numbers=curve_numbers(curves, level, metric),
            name=f"figure-2_{one.name}_{metric}",
        )
st.caption(
    f"k-means on each layer's **raw** vectors, and on **whitened** ones, which keep d′ = "
    f"{first.dimensions} directions at equal weight. {METRICS[metric]} Lines are means over "
    f"{counted(len(seeds), 'random seed')}, and bands span them."
)

with st.container(horizontal=True, vertical_alignment="bottom"):
    st.subheader("Figure 3: when k is not known")
    seed = st.segmented_control("Random seed", seeds, required=True, **linked("run", 0, seeds))
for one, place in panels():
    table = one.confusion(seed)
    names = [str(c + 1) for c in table.clusters]
    with place:
        draw(
            confusion_chart(table, names, "Class").update_xaxes(tickangle=0),
            f"**k̂ = {len(names)}** for k = {one.k}, with layers given {one.k_range[0]} to "
            f"{one.k_range[1]} groups. NMI {one.runs[seed]['estimated']['NMI']:.2f}.",
            f"confusion {one.name}",
            numbers=confusion_numbers(table, names, "class"),
            name=f"figure-3_{one.name}_seed-{seed}",
        )
st.caption(
    "A cell counts the documents of one class in one cluster, and agreement lies on the diagonal. "
    "As in the paper, the range is centred on the true k, so the estimate is not blind."
)

st.subheader("Ours beside the published figures")
beside = record.beside_the_paper().rename(columns=MEASURES, level=0)
st.dataframe(beside.rename_axis(["Corpus", "Model"]).style.format(precision=2))
st.caption(
    f"NMI against the known classes. Ours is a mean over {counted(len(seeds), 'seed')}, from "
    f"**{record.arithmetic}** vectors of the first {first.tokens} tokens of each text, on "
    f"{record.hardware}. The paper's is a mean over ten runs, from unquantised vectors. Our agnews "
    "may be another extract than the paper's. The record holds scores and counts, and no texts. "
    "With the corpora in FOLDER, this makes it again:"
)
st.code(record.command, language=None, wrap_lines=True)
