"""The attentive model's settings and result, as pages ask for them."""

from collections.abc import Sequence
from dataclasses import replace

import streamlit as st

from engine.attentive.guided import Guided
from engine.attentive.history import Epoch, so_far
from engine.attentive.settings import GuideSettings, sample_settings
from engine.corpus.samples import SAMPLES
from engine.project.pipeline.attentive import run_guided
from pages.charts.style import draw
from pages.charts.training import loss_chart, moved_chart, sizes_chart

from .work import request
from .workspace import workspace


def guide_in_use() -> GuideSettings | None:
    """What the visitor has trained or, on a sample, the sample's own keywords."""
    space = workspace()
    if space.guide is None and space.sample:
        own = sample_settings(SAMPLES[space.sample])
        space.guide = replace(own, encoder=space.settings.encoder)
    return space.guide


def need_guided(settings: GuideSettings) -> Guided:
    """The trained model. Until it is ready, the page ends with the course of the training."""
    space = workspace()
    guided = request("guided", run_guided, space.corpus.texts, settings)
    if guided is None:
        if (job := space.jobs.get("guided")) and job.state == "running":
            names = [seed.name for seed in settings.seeds]
            _watch(job.key, names or [f"Cluster {j}" for j in range(settings.n_clusters)])
        st.stop()
    return guided


@st.fragment(run_every=1)
def _watch(key: str, names: Sequence[str]) -> None:
    if history := so_far(key):
        training_charts(history, names, "live")


def training_charts(history: Sequence[Epoch], names: Sequence[str], key: str) -> None:
    panels = st.container(horizontal=True, key="panels")
    charts = (
        (
            sizes_chart(history, names),
            "**Cluster sizes.** Epoch 0 is the keywords alone. One colour filling a bar is a "
            "collapse.",
        ),
        (
            loss_chart(history),
            "**The loss** is the model's doubt about the documents that it learns from. These "
            "grow harder each epoch, so it need not fall.",
        ),
        (
            moved_chart(history),
            "**Documents that changed cluster.** Training ends when few do. It never sees a label.",
        ),
    )
    for number, (chart, caption) in enumerate(charts if len(history) > 1 else charts[:1]):
        with panels.container():
            draw(chart, caption, f"{key} {number}")
