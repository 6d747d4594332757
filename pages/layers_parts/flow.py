"""The flow chart of the Layers page, and the documents of one band."""

import numpy as np
import pandas as pd
import streamlit as st

from engine.core.wording import counted
from engine.project.result import Result
from engine.teaching.curves import LayerTrials
from engine.teaching.flow import Band, layer_flow
from pages.charts.flow import flow_chart, step_name
from pages.charts.style import draw
from pages.shared.linked import hold_for, linked, store, value
from pages.shared.units import unit_list
from pages.shared.work import recall


def show_flow(result: Result, trials: LayerTrials, form: str) -> None:
    run, names, noun = result.run, result.unedited.names, result.unit_noun
    partitions = np.stack([member.labels for member in trials.members(form)])
    levels = result.unedited_tree.levels[: run.tree.default + 1]
    *ancestors, labels = (level.labels[trials.documents] for level in levels)
    flow = recall("flow", (run, trials, form), lambda: layer_flow(partitions, labels, ancestors))
    st.write(
        f"**{flow.n_loyal:,} of {counted(len(labels), noun)} stay with one cluster** through all "
        f"{counted(len(partitions), f'{form} layer')}."
        + (" The others change sides at least once." if flow.n_loyal < len(labels) else "")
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
