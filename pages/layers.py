"""How well each layer groups the texts on its own: Figure 2 of the ensemble paper."""

import pandas as pd
import streamlit as st

from engine.core.palette import value_colours
from engine.core.wording import counted
from engine.project.result import Result
from engine.runtime import limits
from engine.stages import layer_map
from engine.teaching.curves import FORMS, VOTERS, LayerTrials, agreement
from engine.teaching.flow import Band, trial_flow
from engine.views.maps import category_codes
from pages.charts.explore import hovers
from pages.charts.layers import (
    agreement_chart,
    agreement_numbers,
    flow_chart,
    layer_map_chart,
    layer_map_numbers,
    step_name,
)
from pages.charts.style import draw
from pages.layers_parts.curves import show_curves
from pages.shared import say
from pages.shared.controls import ensemble_settings
from pages.shared.linked import hold_for, linked, store, value
from pages.shared.runs import need_ensemble, note_corrections
from pages.shared.session import project
from pages.shared.units import unit_list
from pages.shared.work import need, recall


def show_flow(result: Result, trials: LayerTrials, form: str) -> None:
    run, names, noun = result.run, result.unedited.names, result.unit_noun
    flow = recall("flow", (run, trials, form), lambda: trial_flow(trials, form, run.tree))
    n_layers, n_units = len(flow.groups) - 1, len(trials.documents)
    st.write(
        f"**{flow.n_stable:,} of {counted(n_units, noun)} stay with one cluster** through all "
        f"{counted(n_layers, f'{form} layer')}."
        + (" The others change sides at least once." if flow.n_stable < n_units else "")
    )
    moves_first = sorted(flow.bands, key=lambda band: (not flow.is_move(band), -band.size))
    bands = {band.key: band for band in moves_first}
    hold_for((run.key, form), "band")
    chosen = value("band", None, bands)

    def ends(band: Band) -> tuple[str, str]:
        before, after = flow.clusters[band.step : band.step + 2]
        return names[before[band.source]], names[after[band.target]]

    def describe(key: tuple[int, int, int]) -> str:
        route = " → ".join(dict.fromkeys(ends(bands[key])))
        return f"{counted(bands[key].size, noun)}, {step_name(flow, key[0])}: {route}"

    caption = (
        "A bar is one of a layer's groups, and a band is the texts that two bars share. Each has "
        "the colour of the cluster that most of it ends in, and strong bands are texts that change "
        "sides. **Click a band to read them.**"
    )
    if flow.share_drawn < 1:
        caption += f" The thinnest bands, {1 - flow.share_drawn:.0%} of the flow, are left out."
    numbers = pd.DataFrame(
        [(b.step + 1, b.source + 1, b.target + 1, *ends(b), b.size) for b in flow.bands],
        columns=["from layer", "from group", "to group", "from mostly", "to mostly", f"{noun}s"],
    )
    draw(
        flow_chart(flow, names, result.unedited_colours(), chosen, noun),
        caption,
        "flow",
        numbers=numbers,
        on_click=lambda key: store("band", None if tuple(key) == chosen else tuple(key)),
    )
    st.selectbox(
        "Band",
        bands,
        index=None,
        format_func=describe,
        placeholder="Click a band, or choose one here",
        label_visibility="collapsed",
        **linked("band", None, bands),
    )
    if chosen:
        units = trials.documents[flow.members(*chosen)]
        unit_list(result, result.unedited, units, "band")


with st.container(horizontal=True, vertical_alignment="center", key="heading"):
    st.title("Which layers know the groups?")
    st.page_link("pages/papers.py", label="The paper's corpora", icon=":material/menu_book:")
hold_for(project().setup.corpus.texts.digest, "overlay")
ensemble_settings("paper", switch=True)
result = need_ensemble()
say.warnings(result.run.notices)
note_corrections(result)
corpus, run, clustering = result.unit_corpus, result.run, result.unedited
limits.check_model(run.settings.encoder.model)
trials = show_curves(result)

with st.container(horizontal=True, vertical_alignment="bottom"):
    st.subheader("Where do texts go from layer to layer?")
    voting = linked("vectors", VOTERS[run.settings.method])
    form = st.segmented_control("Vectors", FORMS, required=True, **voting)
show_flow(result, trials, form)

left, right = st.columns(2, gap="medium")
with left:
    st.subheader("Do the layers agree?")
    members = trials.members(form)
    matrix = recall("agreement", (trials, form), lambda: agreement([m.labels for m in members]))
    numbered = [str(member.layer) for member in members]
    draw(
        agreement_chart(matrix, numbered, "Layer"),
        f"A strong cell is two {form} layers that group the texts alike.",
        "layer agreement",
        numbers=agreement_numbers(matrix, numbered, "Layer"),
    )
with right:
    st.subheader("What does a layer see?")
    numbers = range(1, run.consensus.n_layers + 1)
    ways = ["Cluster", "Class"] if corpus.label_column else ["Cluster"]
    with st.container(horizontal=True):
        layer = st.selectbox("Layer", numbers, **linked("layer", numbers[-1], numbers))
        way = st.selectbox("Colour by", ways, **linked("colour", "Cluster", ways))
    points = need("layer map", layer_map, run.units.texts, run.settings.encoder, layer)
    names, groups = clustering.names, clustering.labels
    colour = result.unedited_colours()
    if way == "Class" and corpus.label_column:
        codes, names, ordered = category_codes(corpus, corpus.label_column)
        colour = value_colours(names, ordered, bool((codes < 0).any())).__getitem__
        groups = codes % len(names)
    sampled = len(points.documents) < len(corpus)
    tips = recall("layer hovers", (run, points), lambda: hovers(corpus.texts, points))
    draw(
        layer_map_chart(points, tips, groups, names, colour),
        "UMAP puts texts close together when this layer finds them alike."
        + (f" It shows a sample of {len(points.documents):,}." if sampled else ""),
        "layer map",
        numbers=layer_map_numbers(points, result.rows, groups, names),
    )
