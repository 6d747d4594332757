"""Small, tight groups, and texts that resemble nothing else."""

import streamlit as st

from engine.core.wording import counted
from engine.project import corrections
from engine.project.result import Result
from engine.project.unusual import SmallGroup, loners, small_groups, unusual_units
from pages.shared.runs import correct
from pages.shared.work import recall, request

from . import listing
from .html import cards, quote, side_by_side, topic

MAX_GROUPS, MAX_QUOTED = 15, 6  # more would bury the lone texts below them


def show(result: Result) -> None:
    if (unusual := request("unusual", unusual_units, result.vectors)) is None:
        return
    if unusual.searched:
        st.caption(f"A random {unusual.searched:,} of the distinct texts were searched.")
    groups = recall("small groups", (result, unusual), lambda: small_groups(result, unusual))
    st.markdown(f"**{counted(len(groups), 'small, tight group')}**")
    st.caption(
        "A few texts that are much alike, and unlike all the rest. A large cluster can hide them."
        + (f" The {MAX_GROUPS} most distinct are shown." if len(groups) > MAX_GROUPS else "")
    )
    for number, group in enumerate(groups[:MAX_GROUPS]):
        _group(result, group, f"{number} {result.clustering.digest}")
    lonely = loners(result, unusual)
    st.markdown(f"**{counted(len(lonely), 'text')} like no other**")
    st.caption(
        "Even their nearest neighbours say something else, so their cluster says little about "
        "them. The loneliest come first."
    )
    if len(lonely):
        listing.show(result, lonely, "loners")


def _group(result: Result, group: SmallGroup, key: str) -> None:
    place = "a cluster of its own" if group.is_cluster else "in " + topic(result, group.cluster)
    with st.container(border=True, gap="xsmall"):
        with st.container(horizontal=True, vertical_alignment="center"):
            size = counted(len(group.units), result.unit_noun)
            st.html(cards.section(group.name, "", [cards.line([size, place], ", ")]))
            if not group.is_cluster:
                st.button(
                    "Make it a cluster",
                    key=f"keep apart {key}",
                    on_click=correct,
                    args=(result, corrections.move, group.units, group.name),
                )
        shown = group.examples[:MAX_QUOTED]
        side_by_side(*(quote(result, i, length=150) for i in shown))
