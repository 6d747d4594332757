"""How well each layer groups the texts on its own: Figure 2 of the ensemble paper."""

from dataclasses import replace

import numpy as np
import streamlit as st

from engine.analysis.scores import score
from engine.core.catalog import MODELS, title
from engine.project.pipeline.ensemble import run_ensemble
from engine.project.pipeline.views import layer_map
from engine.runtime import limits
from engine.teaching.curves import SEEDS, agreement, curves, layer_trials, trial_settings
from pages.charts.layers import agreement_chart, curves_chart
from pages.charts.maps import hovers, map_chart
from pages.charts.style import draw
from pages.shared.controls import describe_model, ensemble_settings, kept
from pages.shared.documents import ARI_HELP, NMI_HELP
from pages.shared.runs import need_ensemble
from pages.shared.work import need, recall, request, withdraw

st.title("Which layers know the groups?")
st.write(
    "A Transformer reads a text in layers, and each layer gives it a vector. Here each layer is "
    "clustered on its own: **raw**; **whitened**, which keeps the main directions of the vectors "
    "and gives them equal weight; and **refined**, where each text is first drawn toward its "
    "neighbours, which all the layers help to find."
)
ensemble_settings("paper", switch=True)
result = need_ensemble()
corpus, settings, consensus = result.corpus, result.run.settings, result.run.consensus
clustering = result.found
scores = score(corpus.labels, clustering.labels)
reference = corpus.labels if scores and corpus.labels else clustering.labels

charts = st.container()
usable = limits.allowed_models() or [model.name for model in MODELS]
offered = [name for name in usable if title(name) != title(settings.encoder.model)]
others = st.multiselect(
    "Overlay other models", offered, format_func=describe_model, **kept("overlay", [], offered)
)
withdraw(f"overlay {kind} {m}" for m in offered if m not in others for kind in ("curves", "line"))

limits.check_model(settings.encoder.model)
asked = corpus.texts, trial_settings(settings, clustering.k)
early = layer_trials.peek(*asked, SEEDS) or need("one seed", layer_trials, *asked, 1)
with charts:
    complete = request("layers", layer_trials, *asked, SEEDS)
trials = complete or early
own = recall("curves", (trials, corpus, consensus), lambda: curves(trials, reference))
tables = {title(settings.encoder.model): own}
lines = {title(settings.encoder.model): scores} if scores else {}
for model in others:
    theirs = replace(
        settings, encoder=replace(settings.encoder, model=model, backend=None), tau=None
    )
    alone = trial_settings(theirs, clustering.k)
    if found := request(f"overlay curves {model}", layer_trials, corpus.texts, alone, SEEDS):
        tables[title(model)] = curves(found, reference)
        agreed = scores and request(f"overlay line {model}", run_ensemble, corpus.texts, theirs)
        if agreed and (their_scores := score(corpus.labels, agreed.partition.labels)):
            lines[title(model)] = their_scores

with charts:
    st.subheader("Agreement with the " + ("known classes" if scores else "consensus"))
    metrics = {"NMI": NMI_HELP, "ARI": ARI_HELP}
    for column, (metric, meaning) in zip(st.columns(2), metrics.items(), strict=True):
        with column:
            levels = {model: getattr(line, metric.lower()) for model, line in lines.items()}
            draw(curves_chart(tables, levels, metric), meaning, metric)
    sampled = len(trials.documents) < len(corpus)
    st.caption(
        "Higher is better. "
        + (f"Bands span {SEEDS} random seeds" if complete else "So far this is one random seed")
        + (f", on a sample of {len(trials.documents):,} documents. " if sampled else ". ")
        + (f"The grey line is the consensus of the {settings.method} method. " if scores else "")
        + f"Whitening keeps d′ = {trials.dimensions} dimensions"
        + ("." if settings.dimensions else "; the paper's 100 is lowered for a small corpus.")
    )

left, right = st.columns(2)
with left:
    st.subheader("Do the layers agree?")
    forms = {trial.form: trial.members for trial in reversed(trials.trials)}
    form = st.selectbox("Vectors", sorted(forms), **kept("form", "whitened", forms))
    partitions = [member.labels for member in forms[form]]
    matrix = recall("agreement", (trials, form), lambda: agreement(partitions))
    draw(
        agreement_chart(matrix, [str(member.layer) for member in forms[form]], "Layer"),
        "A strong cell is two layers that group the texts alike.",
        "agreement",
    )
with right:
    st.subheader("What does a layer see?")
    numbers = range(1, consensus.n_layers + 1)
    with st.container(horizontal=True):
        layer = st.selectbox("Layer", numbers, **kept("layer", numbers[-1], numbers))
        by_class = scores and st.selectbox("Colour by", ["Cluster", "Class"]) == "Class"
    points = need("layer map", layer_map, corpus.texts, settings.encoder, layer)
    names, groups = list(clustering.names), clustering.labels
    if by_class and corpus.labels:
        classes, groups = np.unique(np.array(corpus.labels, dtype=object), return_inverse=True)
        names = [name or "No label" for name in classes]
    sampled = len(points.documents) < len(corpus)
    tips = recall("layer hovers", (corpus, points), lambda: hovers(corpus.texts, points))
    draw(
        map_chart(points, tips, groups, names),
        "UMAP puts texts close together when this layer finds them alike."
        + (f" It shows a sample of {len(points.documents):,}." if sampled else ""),
        "layer map",
    )
