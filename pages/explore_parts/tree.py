"""The whole tree at a glance."""

import streamlit as st

from engine.project.result import Result
from pages.charts.explore import tree_chart, tree_numbers
from pages.charts.style import draw
from pages.shared.controls import kept

from .html import level_key
from .overview import read


def show(result: Result) -> None:
    top, last = result.branches, len(result.tree.levels) - 1
    level = result.level
    if level < last:
        label = f"Down to the {len(result.tree.levels[-1].in_use):,} finest clusters"
        level = (
            last if st.toggle(label, **kept(level_key(result, "whole tree"), level == 0)) else level
        )
    draw(
        tree_chart(top, level),
        f"A box is a cluster, inside its parent. Its area shows its {result.unit_noun}s, and its "
        "number counts its documents. Click one to read it.",
        "tree",
        numbers=tree_numbers(top, level),
        on_click=lambda key: read(result, *map(int, key.split("-"))) if key else None,
    )
