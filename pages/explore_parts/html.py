"""What the parts of the Explore page share. All of a user's text is escaped here."""

from collections.abc import Callable, Iterable
from html import escape

import streamlit as st

from engine.core.clustering import ASIDE
from engine.export.drawing import short
from engine.export.greyed import excerpt
from engine.project.result import Result
from pages.shared.session import widgets

from .passages import in_context

VIEW = "explore view"
STYLE = """<style>
.st-key-heading {padding-top: 1rem}
.st-key-explore > div:has(> .st-key-side) {flex: 1 1 290px !important; min-width: 0}
.st-key-explore > div:has(> .st-key-view) {flex: 3 1 560px !important; min-width: 0}
.st-key-overview {max-height: 760px; overflow-y: auto; gap: .25rem; padding: 2px}
.st-key-overview > div {flex-shrink: 0}
[class*=st-key-card-] {position: relative; gap: 0; border-radius: .5rem}
[class*=st-key-card-]:hover {background: rgba(128,128,128,.1)}
[class*=st-key-card-]:has(:focus-visible) {outline: 2px solid}
[class*=st-key-open-] {position: absolute; inset: 0; opacity: 0; width: 100% !important}
[class*=st-key-fold-] {position: absolute; inset: 0 auto 0 0; opacity: 0; z-index: 1;
  width: calc(1.3rem + var(--depth, 0) * .8rem) !important; overflow: hidden}
:is([class*=st-key-open-], [class*=st-key-fold-]) * {width: 100% !important;
  height: 100% !important; min-height: 0}
[class*=st-key-fold-1] {--depth: 1} [class*=st-key-fold-2] {--depth: 2}
[class*=st-key-fold-3] {--depth: 3} [class*=st-key-fold-4] {--depth: 4}
.ts-branch {display: flex; align-items: center} .ts-branch > div {flex: 1; min-width: 0}
.ts-branch b {margin-right: auto}
.ts-arrow {flex: none; width: 1.2rem; text-align: center; font-style: normal; opacity: .7}
.ts-parent {padding: .25rem .8rem .1rem 0; border-bottom: 2px solid var(--c)}
.ts-child {padding: 0 .8rem 0 .5rem; border-left: .25rem solid var(--c); font-size: .88rem}
.ts-child b, .ts-low b {font-weight: 400}
.ts-card {border: 1px solid rgba(128,128,128,.25); border-left: .35rem solid var(--c);
  border-radius: .5rem; padding: .45rem .75rem .55rem}
.ts-card.ts-low {padding: .1rem .75rem .1rem .55rem; font-size: .92rem}
.ts-card.ts-chosen {border-color: var(--c);
  background: color-mix(in srgb, var(--c) 10%, transparent)}
.ts-row {display: flex; gap: .6rem; justify-content: space-between; align-items: center}
.ts-line {white-space: nowrap; overflow: hidden; text-overflow: ellipsis; min-width: 0}
.ts-quiet {font-size: .82rem; opacity: .72}
.ts-fixed {flex: none; white-space: nowrap; font-variant-numeric: tabular-nums}
.ts-track {flex: 1; height: .3rem; border-radius: 1rem; background: rgba(128,128,128,.15)}
.ts-track div {height: 100%; min-width: 2px; border-radius: 1rem; background: var(--c)}
.ts-dot {display: inline-block; width: .65em; height: .65em; border-radius: 50%;
  margin: 0 .35em 0 .15em; background: var(--c)}
.ts-words {display: flex; flex-wrap: wrap; gap: .35rem}
.ts-words span {padding: .1rem .7rem; border-radius: 1rem; font-size: .92rem;
  background: color-mix(in srgb, var(--c) 16%, transparent)}
.ts-quote {background: rgba(128,128,128,.08); border-radius: .5rem; padding: .55rem .8rem;
  margin-bottom: .5rem; overflow-wrap: anywhere; font-size: .95rem}
.ts-whole {white-space: pre-wrap; max-height: 22rem; overflow-y: auto; margin: .3rem 0}
.ts-pair {display: grid; grid-template-columns: repeat(auto-fit, minmax(270px, 1fr));
  gap: .5rem 1.2rem}
.ts-pair > div {min-width: 0} .ts-head {margin-bottom: .45rem}
.ts-figures {display: flex; flex-wrap: wrap; gap: .2rem 1.6rem; align-items: baseline}
.ts-figures b {font-size: 1.45rem; font-weight: 600; margin-right: .15rem}
@media (max-width: 1180px) {
  .st-key-overview {max-height: 335px; gap: .25rem}
  .ts-card {padding: .2rem .75rem} .ts-card > :not(:first-child) {display: none}}
</style>"""


def own(result: Result, name: str) -> str:
    """The key of a choice that means something only for this run's clusters, at this level.

    Levels count from the finest, since a correction adds one only above the level in view.
    """
    return f"{name} {len(result.tree.levels) - result.level} {result.run.key}"


def go(view: str, choices: dict[str, object]) -> None:
    """A callback that opens a view with these choices made."""
    widgets().update({VIEW: view, **choices})


def describer(result: Result) -> Callable[[int], str]:
    """A cluster as an option of a select box."""
    aside = (result.labels == ASIDE).sum()
    return lambda c: f"{result.clustering.name(c)} ({result.counts[c] if c >= 0 else aside:,})"


def named(result: Result, cluster: int) -> str:
    dot = f'<i class="ts-dot" style="--c:{result.colour(cluster)}"></i>'
    return dot + short(result.clustering.name(cluster), 120)


def quote(result: Result, unit: int, remark: str = "", most: int = 260) -> str:
    """The start of a document, or a passage in its context. `remark` is HTML."""
    text = (
        in_context(result, unit, most)
        if result.has_themes
        else excerpt(result.corpus.texts[unit], result.units.cleaner, most)
    )
    return (
        f'<div class="ts-quote"><div dir="auto">{text}</div>'
        f'<div class="ts-quiet ts-line">Row {result.rows[unit] + 1:,}{remark}</div></div>'
    )


def section(title: str, explanation: str, parts: Iterable[str]) -> str:
    """Nothing if there are no parts, which are HTML."""
    head = f'<b>{escape(title)}</b><div class="ts-quiet">{escape(explanation)}</div>'
    body = "".join(parts)
    return f'<div><div class="ts-head">{head}</div>{body}</div>' if body else ""


def side_by_side(*sections: str) -> None:
    st.html(f'<div class="ts-pair">{"".join(sections)}</div>')
