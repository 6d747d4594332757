"""The heatmap of the Consensus page, its zoom, and the documents in view."""

from dataclasses import replace
from functools import partial

import streamlit as st

from engine.pipeline.views import heatmap
from engine.project.result import Result
from engine.views.blocks import Nesting, Zoom
from engine.views.heatmap import DOCUMENTS_PER_BIN, Heatmap, nested_order
from pages.charts.heatmap import heatmap_chart, heatmap_numbers
from pages.charts.style import draw
from pages.shared.controls import bound, tau_slider
from pages.shared.linked import hold_for, linked, store, value
from pages.shared.units import unit_list
from pages.shared.work import need, recall

MAX_OFFERED = 300
STYLE = """<style>
.st-key-votes [data-testid=stColumn] {min-width: 280px; position: relative}
.st-key-votes [data-testid=stColumn]:has(.stPlotlyChart) {min-width: min(100%, 640px)}
.st-key-back {position: absolute; top: 0; z-index: 1}
</style>"""


def show_heatmap(result: Result) -> Heatmap:
    """Returns the whole matrix, whatever part of it is in view."""
    consensus, tree, noun = result.run.consensus, result.unedited_tree, result.unit_noun
    hold_for(result.run.key, "block")
    order = recall("nested order", result.run, lambda: nested_order(consensus, tree.levels))
    everything = Nesting(tree, order)
    view = replace(everything, zoom=value("block", (), everything))
    whole = need("heatmap", heatmap, consensus, order)
    binned = need("block", heatmap, consensus, view.order) if view.zoom else whole

    st.html(STYLE)
    picture, side = st.container(key="votes").columns([7, 3], gap="small")
    with side:
        _choose_block(everything, view)
        tau, is_cut = consensus.tau, False
        if tau is not None:
            is_cut = st.toggle("Blank the pairs below τ", **linked("cut", False))
            tau_slider(tau, len(consensus.members), whole.removed(tau))
        named = tree.levels[view.named[0].level if view.zoom else result.run.tree.default]
        unit_list(result, named, view.order, "block", 600 if tau is None else 390, is_narrow=True)
    with picture:
        values = binned.after if is_cut else binned.before
        colours = [result.unedited_colours(level) for level in range(len(tree.levels))]
        draw(
            heatmap_chart(binned, values, view, colours, noun),
            _caption(binned, view, noun),
            "heatmap",
            numbers=heatmap_numbers(binned, values, view, result.rows),
            on_click=lambda zoom: store("block", tuple(zoom)),
        )
        if view.zoom:
            back = partial(store, "block", view.outer)
            st.button("Back", key="back", type="primary", icon=":material/zoom_out:", on_click=back)
    return whole


def _choose_block(everything: Nesting, view: Nesting) -> None:
    titles: dict[Zoom, str] = {(): "The whole matrix"}
    for block in everything.outline(MAX_OFFERED):
        titles[block[:2]] = f"{'· ' * block.level}{view.name(block[:2])} ({block.size:,})"
    if view.zoom not in titles:
        titles[view.zoom] = f"{view.name(view.zoom)} ({len(view.order):,})"
    chosen = bound("block", view.zoom, lambda zoom: store("block", zoom))
    st.selectbox("In view", titles, format_func=titles.__getitem__, **chosen)


def _caption(binned: Heatmap, view: Nesting, noun: str) -> str:
    said = [f"A cell is a pair of {noun}s: the stronger it is, the more members put them together."]
    if len(binned.before) < len(view.order):
        of = (
            f"{DOCUMENTS_PER_BIN} × {DOCUMENTS_PER_BIN} of its pairs" if binned.sampled else "a few"
        )
        said.append(f"Here it is the mean of {of}.")
    if len(view.blocks) > 1:
        said.append("Strips and frames show the tree's levels, the broadest outermost.")
    if view.named[0].level > view.tree.default:
        said.append("The votes are for a broader level than the one named, so only frames part it.")
    said.append(
        "A solid block is one that the members agree on. **Click a block to zoom in.**"
        if len(view.named) > 1
        else f"The surest {noun}s come first, here and in the list."
    )
    return " ".join(said)
