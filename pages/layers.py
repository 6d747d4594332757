"""How well each layer groups the texts on its own: Figure 2 of the ensemble paper."""

import streamlit as st

from engine.core.palette import value_colours
from engine.pipeline.views import layer_map
from engine.runtime import limits
from engine.teaching.curves import FORMS, agreement
from engine.teaching.verdict import VOTERS
from engine.views.columns import category_codes
from pages.charts.layers import (
    agreement_chart,
    agreement_numbers,
    layer_map_chart,
    layer_map_numbers,
)
from pages.charts.maps import hovers
from pages.charts.style import draw
from pages.layers_parts.curves import show_curves
from pages.layers_parts.flow import show_flow
from pages.shared import say
from pages.shared.controls import ensemble_settings
from pages.shared.linked import hold_for, linked
from pages.shared.runs import need_ensemble, note_corrections
from pages.shared.session import project
from pages.shared.work import need, recall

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
