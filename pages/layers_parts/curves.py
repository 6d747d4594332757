"""The curves of the Layers page, with other models laid over them."""

from dataclasses import replace

import pandas as pd
import streamlit as st

from engine.core.catalog import MODELS, title
from engine.core.metrics import Labels, Scores, score
from engine.core.units import Texts
from engine.project.result import Result
from engine.runtime import limits
from engine.settings import PAPER_DIMENSIONS, Settings
from engine.stages import run_ensemble
from engine.teaching.curves import (
    SEEDS,
    LayerTrials,
    Standing,
    curves,
    layer_trials,
    trial_settings,
    trials_so_far,
    verdict,
    why_below,
)
from pages.charts.layers import curve_numbers, curves_chart
from pages.charts.style import draw
from pages.shared.controls import describe_model
from pages.shared.documents import ARI_HELP, NMI_HELP
from pages.shared.linked import linked
from pages.shared.work import recall, request, withdraw

METRICS = {"NMI": NMI_HELP, "ARI": ARI_HELP}
FORMS_HELP = (
    "A Transformer reads a text in **layers**, and each gives it a vector. Here each layer is "
    "clustered on its own: **raw**; **whitened**, which keeps the main directions of the vectors "
    "and gives them equal weight; and **refined**, where each text is first drawn toward its "
    "neighbours in a resample."
)


def choose_metric() -> str:
    return st.segmented_control("Score", list(METRICS), required=True, **linked("metric", "NMI"))


def show_curves(result: Result) -> LayerTrials:
    """Draw the curves, and return their partitions. The first seed shows while others run."""
    settings, clustering, texts = result.run.settings, result.unedited, result.units.texts
    classes = None if result.has_themes else result.corpus.labels
    scores = score(classes, clustering.labels)
    reference = classes if scores and classes else clustering.labels
    against = "known classes" if scores else "consensus"
    chart = st.container()
    with st.container(horizontal=True):
        metric, others = choose_metric(), _choose_overlay(result)

    alone = trial_settings(settings, clustering.k)
    with chart:
        early = layer_trials.peek(texts, alone, SEEDS)
        early = early or request("one seed", layer_trials, texts, alone, 1)
        if early is None:
            _watch(texts, alone, reference, metric, against)
            st.stop()
        complete = request("layers", layer_trials, texts, alone, SEEDS)
    trials = complete or early
    table = recall("curves", (trials, result.corpus, result.run), lambda: curves(trials, reference))
    tables: dict[str, pd.DataFrame] = {title(settings.encoder.model): table}
    lines: dict[str, Scores | None] = {title(settings.encoder.model): scores}
    for model in others:
        encoder = replace(settings.encoder, model=model, backend=None)
        other_settings, slot = (
            replace(settings, encoder=encoder, tau=None),
            f"overlay curves {model}",
        )
        if overlaid := request(slot, layer_trials, texts, replace(alone, encoder=encoder), SEEDS):
            tables[title(model)] = curves(overlaid, reference)
            if scores and (
                agreed := request(f"overlay line {model}", run_ensemble, texts, other_settings)
            ):
                lines[title(model)] = score(classes, agreed.partition.labels)

    levels = {model: getattr(line, metric.lower()) for model, line in lines.items() if line}
    standing = Standing(
        settings.method,
        k=alone.k or 1,
        k_given=bool(settings.k),
        k_found=clustering.k,
        score=levels.get(title(settings.encoder.model)),
        k_classes=len(result.corpus.class_sizes) if scores else None,
    )
    spread = f"Bands span {SEEDS} random seeds" if complete else "So far this is one random seed"
    if len(trials.documents) < len(texts):
        spread += f", on a sample of {len(trials.documents):,} {result.unit_noun}s"
    is_lowered = not settings.dimensions and (trials.dimensions or 0) < PAPER_DIMENSIONS
    lowered = "; the paper's 100 is lowered for a small corpus" if is_lowered else ""
    with chart:
        st.write(verdict(table, metric, standing))
        draw(
            curves_chart(tables, levels, metric, against),
            f"{FORMS_HELP} {METRICS[metric]} {spread}. Whitening keeps d′ = {trials.dimensions} "
            f"dimensions{lowered}.",
            "layer curves",
            numbers=curve_numbers(tables, levels, metric),
        )
        if why := why_below(table, metric, standing):
            st.write(why)
    return trials


@st.fragment(run_every=1)
def _watch(texts: Texts, settings: Settings, reference: Labels, metric: str, against: str) -> None:
    """Draw each layer's point as soon as it is scored."""
    if trials := trials_so_far(texts, settings, 1):
        table = recall("curves so far", (trials, against), lambda: curves(trials, reference))
        chart = curves_chart({title(settings.encoder.model): table}, {}, metric, against)
        draw(chart, "The layers that have been clustered so far.", "curves so far")


def _choose_overlay(result: Result) -> list[str]:
    usable = limits.allowed_models() or [model.name for model in MODELS]
    offered = [name for name in usable if title(name) != title(result.run.settings.encoder.model)]
    chosen = linked("overlay", [], offered)
    others = st.multiselect("Overlay other models", offered, format_func=describe_model, **chosen)
    dropped = (model for model in offered if model not in others)
    withdraw(f"overlay {kind} {model}" for model in dropped for kind in ("curves", "line"))
    return others
