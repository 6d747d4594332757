"""The tree of clusters, with a card for each of the level in view. It is also the map's legend."""

from html import escape

import streamlit as st

from engine.core.clustering import ASIDE, ASIDE_NAME
from engine.core.outline import Branch, Row, outline
from engine.core.palette import GREY
from engine.core.wording import counted
from engine.export.drawing import short
from engine.naming.profiles import Profile
from engine.project.naming import profiles
from engine.project.project import Project
from engine.project.result import Result
from pages.shared.controls import bound_level
from pages.shared.session import act, widgets
from pages.shared.work import recall

from .html import VIEW, go, own

MAX_SHOWN = 120
MAX_TALL = 12  # with more clusters than this, a card has one line
INDENT_REM = 0.8


def profiles_of(result: Result) -> list[Profile]:
    return recall("profiles", result, lambda: profiles(result))


def choices(result: Result) -> list[int]:
    """What can be read: the clusters, and then the documents set aside."""
    in_use = result.clustering.in_use
    return [*in_use, ASIDE] if (result.labels == ASIDE).any() else in_use


def read(result: Result, level: int, cluster: int) -> None:
    """A callback that opens a cluster of any level, and turns to that level."""
    act(Project.show_level, level)
    go("Read", {own(result.at_level(level), "cluster"): cluster})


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
    found, made = {p.cluster: p for p in profiles_of(result)}, widgets()
    chosen = made.get(own(result, "cluster"))
    chosen = chosen if chosen in choices(result) else choices(result)[0]
    chosen = chosen if made.get(VIEW) == "Read" else None
    opened = made.setdefault(own(result, "opened"), {})
    rows = outline(result.branches, result.level, opened, chosen)
    for row in rows[:MAX_SHOWN]:
        branch = row.branch
        if branch.level != result.level:
            html = _other_level(result, row)
        else:
            html = _card(result, found[branch.cluster], branch.cluster == chosen)
        _row(result, row, html, opened)
    if aside := int((result.labels == ASIDE).sum()):
        mark = " ts-chosen" if chosen == ASIDE else ""
        name = "Passages with no theme" if result.coded else ASIDE_NAME
        html = f'<div class="ts-card{mark}">{_title(name, aside)}</div>'
        branch = Branch(result.level, ASIDE, name, aside, aside, GREY, ())
        _row(result, Row(branch, 0, None), html, opened)
    if len(rows) > MAX_SHOWN:
        st.caption(f"{len(rows) - MAX_SHOWN:,} more are listed under Read.")


def _title(name: str, size: int, remark: str = "") -> str:
    return (
        f'<div class="ts-row"><b class="ts-line" dir="auto">{short(name, 120)}</b>{remark}'
        f'<span class="ts-fixed">{size:,}</span></div>'
    )


def _remark(text: str) -> str:
    return f'<small class="ts-quiet ts-fixed">{text}</small>'


def _card(result: Result, p: Profile, is_chosen: bool) -> str:
    mark, size = " ts-chosen" if is_chosen else "", result.counts[p.cluster]
    share = size / len(result.corpus) if result.has_themes else p.share
    remark = _remark(result.marks[p.cluster].title) if p.cluster in result.marks else ""
    if len(result.clustering.in_use) > MAX_TALL:
        loose = _remark(p.firmness) if p.firmness == "loose" else ""
        return f'<div class="ts-card ts-low{mark}">{_title(p.name, size, remark or loose)}</div>'
    words = " · ".join(word for word in p.keywords if word.casefold() not in p.name.casefold())
    firmness = "" if p.comes_back is None else f" · {p.firmness}"
    return (
        f'<div class="ts-card{mark}">{_title(p.name, size, remark)}'
        f'<div class="ts-line ts-quiet" dir="auto">{escape(words)}</div><div class="ts-row">'
        f'<div class="ts-track"><div style="width:{size / result.counts.max():.1%}"></div></div>'
        '<span class="ts-quiet ts-fixed" style="width:7.2em;text-align:right">'
        f"{share:.0%}{firmness}</span></div></div>"
    )


def _other_level(result: Result, row: Row) -> str:
    branch = row.branch
    if branch.level > result.level:
        return f'<div class="ts-child">{_title(branch.name, branch.size)}</div>'
    inside = "" if row.is_open else _remark(counted(len(branch.at(result.level)), "cluster"))
    return f'<div class="ts-parent">{_title(branch.name, branch.size, inside)}</div>'


def _row(result: Result, row: Row, html: str, opened: dict[str, bool]) -> None:
    """Its buttons are invisible: one as large as the row, and one over the arrow."""
    branch, arrow = row.branch, {None: "", False: "▸", True: "▾"}[row.is_open]
    name = f"cluster {branch.cluster}" if branch.cluster != ASIDE else "what is set aside"
    name += "" if branch.level == result.level else f" of level {branch.level + 1}"
    with st.container(key=f"card-{branch.key}"):
        margin = f'<i class="ts-arrow">{arrow}</i>' if len(result.tree.levels) > 1 else ""
        st.html(
            f'<div class="ts-branch" style="--c:{branch.colour};'
            f'padding-left:{row.depth * INDENT_REM:.1f}rem">{margin}{html}</div>'
        )
        arguments = result, branch.level, branch.cluster
        st.button(f"Read {name}", key=f"open-{branch.key}", on_click=read, args=arguments)
        if row.is_open is not None:
            st.button(
                f"{'Close' if row.is_open else 'Open'} {name}",
                key=f"fold-{row.depth}-{branch.key}",
                on_click=opened.update,
                args=({branch.key: not row.is_open},),
            )
