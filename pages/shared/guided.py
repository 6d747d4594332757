"""The attentive model's run, as pages ask for it."""

from collections.abc import Sequence

import streamlit as st

from engine.project.result import Result
from engine.settings import Config, GuideSettings
from engine.stages import Epoch, cleaned, training_so_far, units_of
from pages.charts.attention import loss_chart, moved_chart, sizes_chart
from pages.charts.style import draw

from .runs import request_run
from .session import project
from .work import waiting


def need_guided(settings: GuideSettings) -> Result:
    """Return the guided result. Until it is ready, the page ends with the course of training."""
    if request_run("guided") and (result := project().fitted("guided")):
        return result
    if (job := waiting().jobs.get("guided")) and job.state == "running":
        _watch(project().setup.configs["guided"], settings)
    st.stop()


@st.fragment(run_every=1)
def _watch(config: Config, settings: GuideSettings) -> None:
    if config.cleaning.is_on and not cleaned.peek(config.texts, config.cleaning):
        return
    if history := training_so_far(units_of(config).texts, settings):
        names = [seed.name for seed in settings.seeds]
        numbered = [f"Cluster {j}" for j in range(settings.n_clusters)]
        training_charts(history, names or numbered, "live")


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
