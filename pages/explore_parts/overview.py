"""The tree of clusters, with a card for each of the level in view. It is also the map's legend."""

import streamlit as st
from markupsafe import Markup

from engine.core.arrays import Floats
from engine.core.clustering import ASIDE, ASIDE_NAME
from engine.core.outline import Branch, Row, outline
from engine.core.palette import GREY
from engine.core.wording import counted, percent
from engine.project.findings import counted_documents, topic_shares
from engine.project.naming import profiles
from engine.project.project import Project
from engine.project.result import Result
from engine.stages import Profile
from pages.shared.controls import bound_level
from pages.shared.session import act, widgets
from pages.shared.work import recall

from .html import VIEW, cards, go, level_key

MAX_SHOWN = 120  # each row is several widgets, and more would slow every click
MAX_TALL = 12  # with more clusters than this, a card has one line


def profiles_of(result: Result) -> list[Profile]:
    return recall("profiles", result, lambda: profiles(result))


def shares_of(result: Result) -> Floats:
    """Return each topic's share, as the findings state it."""
    return recall("shares", result, lambda: topic_shares(result, *counted_documents(result)).share)


def choices(result: Result) -> list[int]:
    """List what can be read: the clusters, and then the documents set aside."""
    in_use = result.clustering.in_use
    return [*in_use, ASIDE] if (result.labels == ASIDE).any() else in_use


def read(result: Result, level: int, cluster: int) -> None:
    """Open a cluster of any level and turn to that level, as a callback."""
    act(Project.show_level, level)
    go("Read", {level_key(result.at_level(level), "cluster"): cluster})


def choose_level(result: Result) -> None:
    if len(levels := result.tree.levels) > 1:
        st.segmented_control(
            "Level, by its number of clusters",
            range(len(levels)),
            format_func=lambda level: f"{len(levels[level].in_use):,}",
            required=True,
            width="stretch",
            help="From a few broad groups to many specific ones. Every page and download follows "
            "the level that you choose, and your corrections hold at all of them.",
            **bound_level(result),
        )


def show(result: Result) -> None:
    by_cluster, made = {p.cluster: p for p in profiles_of(result)}, widgets()
    chosen = made.get(level_key(result, "cluster"))
    chosen = chosen if chosen in choices(result) else choices(result)[0]
    chosen = chosen if made.get(VIEW) == "Read" else None
    opened = made.setdefault(level_key(result, "opened"), {})
    rows = outline(result.branches, result.level, opened, chosen)
    for row in rows[:MAX_SHOWN]:
        branch = row.branch
        if branch.level != result.level:
            html = _other_level(result, row)
        else:
            html = _card(result, by_cluster[branch.cluster], branch.cluster == chosen)
        _row(result, row, html, opened)
    if aside := int((result.labels == ASIDE).sum()):
        mark = " ts-chosen" if chosen == ASIDE else ""
        name = "Passages with no theme" if result.coded else ASIDE_NAME
        html = cards.box(f"ts-card{mark}", cards.title(name, aside))
        branch = Branch(result.level, ASIDE, name, aside, aside, GREY, ())
        _row(result, Row(branch, 0, None), html, opened)
    if len(rows) > MAX_SHOWN:
        st.caption(f"{len(rows) - MAX_SHOWN:,} more are listed under Read.")


def _card(result: Result, profile: Profile, is_chosen: bool) -> Markup:
    classes, c = "ts-card ts-chosen" if is_chosen else "ts-card", profile.cluster
    size, remark = int(result.counts[c]), result.marks[c].title if c in result.marks else ""
    if len(result.clustering.in_use) > MAX_TALL:
        remark = remark or (profile.firmness if profile.firmness == "loose" else "")
        return cards.box(f"{classes} ts-low", cards.title(profile.name, size, remark))
    words = [word for word in profile.keywords if word.casefold() not in profile.name.casefold()]
    figures = [percent(shares_of(result)[c])]
    figures += [] if profile.comes_back is None else [profile.firmness]
    title = cards.title(profile.name, size, remark)
    return cards.card(classes, title, words, size / result.counts.max(), figures)


def _other_level(result: Result, row: Row) -> Markup:
    branch = row.branch
    if branch.level > result.level:
        return cards.box("ts-child", cards.title(branch.name, branch.size))
    inside = "" if row.is_open else counted(len(branch.at(result.level)), "cluster")
    return cards.box("ts-parent", cards.title(branch.name, branch.size, inside))


def _row(result: Result, row: Row, html: Markup, opened: dict[str, bool]) -> None:
    """Draw a row. Its buttons are invisible: one as large as the row, and one over the arrow."""
    branch, arrow = row.branch, {None: "", False: "▸", True: "▾"}[row.is_open]
    name = f"cluster {branch.cluster}" if branch.cluster != ASIDE else "what is set aside"
    name += "" if branch.level == result.level else f" of level {branch.level + 1}"
    with st.container(key=f"card-{branch.key}"):
        margin = arrow if len(result.tree.levels) > 1 else None
        st.html(cards.branch(branch.colour, row.depth, margin, html))
        arguments = result, branch.level, branch.cluster
        st.button(f"Read {name}", key=f"open-{branch.key}", on_click=read, args=arguments)
        if row.is_open is not None:
            st.button(
                f"{'Close' if row.is_open else 'Open'} {name}",
                key=f"fold-{row.depth}-{branch.key}",
                on_click=opened.update,
                args=({branch.key: not row.is_open},),
            )
