"""A card for each cluster. It is also the map's legend."""

from html import escape

import streamlit as st

from engine.analysis.palette import colour
from engine.analysis.profiles import Profile
from engine.core.clustering import ASIDE, ASIDE_NAME
from engine.export.drawing import short
from engine.project.grouping import EditedRun
from engine.project.naming import profiles
from pages.shared.session import widgets
from pages.shared.work import recall

from .html import VIEW, go, own

MAX_CARDS = 40


def profiles_of(result: EditedRun) -> list[Profile]:
    return recall("profiles", result, lambda: profiles(result))


def choices(result: EditedRun) -> list[int]:
    """What can be read: the clusters, and then the documents set aside."""
    in_use = result.clustering.in_use
    return [*in_use, ASIDE] if (result.labels == ASIDE).any() else in_use


def show(result: EditedRun) -> None:
    found, made = profiles_of(result), widgets()
    chosen = made.get(own(result, "cluster"))
    chosen = chosen if chosen in choices(result) else found[0].cluster
    opened = chosen if made.get(VIEW) == "Read" else None
    for p in found[:MAX_CARDS]:
        words = " · ".join(word for word in p.keywords if word.lower() not in p.name.lower())
        lines = (
            f'<div class="ts-line ts-quiet" dir="auto">{escape(words)}</div><div class="ts-row">'
            f'<div class="ts-track"><div style="width:{p.size / found[0].size:.1%}"></div></div>'
            f'<span class="ts-quiet ts-fixed" style="width:7.2em;text-align:right">'
            f"{p.share:.0%} · {p.firmness}</span></div>"
        )
        _card(result, p.cluster, p.name, p.size, lines, p.cluster == opened)
    if aside := int((result.labels == ASIDE).sum()):
        _card(result, ASIDE, ASIDE_NAME, aside, "", opened == ASIDE)
    if len(found) > MAX_CARDS:
        st.caption(f"{len(found) - MAX_CARDS:,} smaller clusters are listed under Read.")


def _card(result: EditedRun, cluster: int, name: str, size: int, lines: str, chosen: bool) -> None:
    mark = " ts-chosen" if chosen else ""
    with st.container(key=f"card-{cluster}"):
        st.html(
            f'<div class="ts-card{mark}" style="--c:{colour(cluster)}">'
            f'<div class="ts-row"><b class="ts-line" dir="auto">{short(name, 120)}</b>'
            f'<span class="ts-fixed">{size:,}</span></div>{lines}</div>'
        )
        st.button(  # invisible, and as large as the card
            f"Read cluster {cluster}" if cluster != ASIDE else "Read what is set aside",
            key=f"open-{cluster}",
            on_click=go,
            args=("Read", {own(result, "cluster"): cluster}),
        )
