"""One HTML file for someone without the app. It has no script, and may load nothing."""

from dataclasses import replace
from html import escape
from pathlib import Path

import numpy as np

from ..core.clustering import make_topics
from ..core.progress import Progress, silent
from ..core.wording import counted
from ..findings.headlines import percent
from ..pipeline.views import document_map
from ..project.findings import counted_documents
from ..project.quotes import Quote, quotable
from ..project.result import Result
from ..project.unusual import small_groups, unusual_units
from ..runtime.files import atomic
from . import command, drawing, method
from .drawing import quiet, short, together
from .greyed import greyed
from .handover import Handover, hand_over
from .report_findings import MAX_SECTIONS, sections
from .report_style import STYLE

MAX_KEYWORDS = 8
MAX_LEAVES = 120
MAX_SMALL_GROUPS = 5
POLICY = "default-src 'none'; style-src 'unsafe-inline'"


def write_report(result: Result, path: Path, progress: Progress = silent) -> None:
    """With a map, which is drawn now if the run has none."""
    run = result.run.with_space(progress)
    points = run.map or document_map(run.vectors().vectors, progress=progress)
    text = report_html(replace(result, run=replace(run, map=points)), progress)
    with atomic(path) as file:
        file.write(text.encode("utf-8", "replace"))


def report_html(result: Result, progress: Progress = silent) -> str:
    """It has a map if the result has one."""
    handover, corpus = hand_over(result, progress), result.corpus
    title = f"Findings from {short(corpus.table.name, 120)}"
    parts = [
        f"<h1>{title}</h1>",
        f"<p>“{escape(corpus.title)}”: {escape(method.scope(handover))}</p>",
        *sections(handover),
        *_levels(handover),
        *_clusters(handover),
        *_small_groups(handover, result, progress),
        *_map(handover, result),
        *_method(handover, result),
    ]
    return (
        '<!doctype html><html lang="en"><head><meta charset="utf-8">'
        f'<meta http-equiv="Content-Security-Policy" content="{POLICY}">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f"<title>{title}</title><style>{STYLE}</style></head><body>{chr(10).join(parts)}</body></html>"
    )


def _levels(handover: Handover) -> list[str]:
    """The tree down to the level below the one in view, or as far as there is room."""
    result, tree, noun = handover.result, handover.result.tree, handover.found.noun
    depths = range(min(len(tree.levels), result.level + 2))
    views = [
        result.at_level(d) for d in depths if d < 2 or len(tree.levels[d].in_use) <= MAX_LEAVES
    ]
    if len(views) < 2:
        return []
    counts = [counted_documents(view)[0].sum(axis=0) for view in views]
    parents = [tree.parents(depth) for depth in range(len(views))]

    def branch(depth: int, parent: int | None) -> str:
        view, sizes = views[depth], counts[depth]
        own = [c for c in view.clustering.in_use if parents[depth].get(c) == parent]
        if parent is not None and [view.names[c] for c in own] == [views[depth - 1].names[parent]]:
            return branch(depth + 1, own[0]) if depth + 1 < len(views) else ""
        items = (
            f"<li>{drawing.swatch(view.colour(c), handover.safe(view.names[c]))} "
            f'<span class="quiet">{sizes[c]:,}</span>'
            f"{branch(depth + 1, c) if depth + 1 < len(views) else ''}</li>"
            for c in sorted(own, key=lambda c: -sizes[c])
        )
        return f"<ul>{''.join(items)}</ul>"

    once = (
        " A document counts once in each, so the parts may add up to more."
        if result.has_themes
        else ""
    )
    return [
        f"<h2>How the {noun}s fit together</h2>",
        quiet(f"From broad to specific, with their documents.{once}"),
        f'<div class="tree">{branch(0, None)}</div>',
    ]


def _clusters(handover: Handover) -> list[str]:
    found = handover.found
    parts = [f"<h2>Each {found.noun}{' in its own words' if handover.has_texts else ''}</h2>"]
    if len(found.order) > MAX_SECTIONS:
        parts.append(quiet(f"The {MAX_SECTIONS} largest. The workbook has all."))
    parts.append('<div class="cards">')
    for c in found.order[:MAX_SECTIONS]:
        facts = [f"{counted(found.counts[c], 'document')} ({percent(found.shares[c])})"]
        if c in handover.result.marks:
            facts.append(handover.result.marks[c].title)
        if c in handover.parents:
            facts.append(f"part of “{handover.parents[c]}”")
        profile, own = handover.profiles.get(c), handover.quotes(c)
        if profile and profile.keywords:
            facts.append(", ".join(profile.keywords[:MAX_KEYWORDS]))
        is_written = c in handover.result.clustering.descriptions  # else it is one more quote
        line = f'<p dir="auto">{escape(profile.description)}</p>' if profile and is_written else ""
        quotes = "".join(_quotation(one.text, one.row, _as_written(handover, one)) for one in own)
        parts.append(
            f'<section id="cluster-{c}" style="border-color:{found.colour(c)}">'
            f"<h3>{escape(found.names[c])}</h3>{quiet(' · '.join(facts))}{line}{quotes}</section>"
        )
    return [*parts, "</div>"]


def _small_groups(handover: Handover, result: Result, progress: Progress) -> list[str]:
    unusual = unusual_units(result.run.vectors(progress).vectors, progress=progress)
    texts, parts = result.unit_corpus.texts, []
    for group in small_groups(result, unusual):
        documents = np.unique(result.units.documents[group.units])
        if group.is_cluster or not handover.found.base[documents].all():
            continue
        inside = handover.found.names[group.cluster]
        facts = f"{counted(len(documents), 'document')}, mostly in “{inside}”"
        quotes = "".join(
            _quotation(handover.safe(quotable(result, texts[i])), result.rows[i])
            for i in (group.examples[:2] if handover.has_texts else ())
        )
        name = escape(handover.safe(group.name))
        parts.append(f"<section><h3>{name}</h3>{quiet(facts)}{quotes}</section>")
    if not parts:
        return []
    return [
        "<h2>Easy to miss</h2>",
        quiet("A few texts that are much alike, and unlike all the rest."),
        *parts[:MAX_SMALL_GROUPS],
    ]


def _as_written(handover: Handover, quote: Quote) -> str:
    """Not where contacts are masked: what cleaning cut is often a signature."""
    if quote.original == quote.text or handover.result.findings.mask:
        return ""
    original = greyed(quote.original, handover.result.units.cleaner, 1500)
    return f'<details><summary class="quiet">As written</summary><div>{original}</div></details>'


def _quotation(text: str, row: int, more: str = "") -> str:
    where = f'<span class="quiet">Row {row + 1:,}</span>'
    return f'<blockquote dir="auto">{short(text, 400)} {where}{more}</blockquote>'


def _map(handover: Handover, result: Result) -> list[str]:
    if (points := result.run.map) is None:
        return []
    clustering = replace(result.clustering, topics=make_topics(handover.found.names))

    def tip(unit: int) -> str:
        if handover.has_texts:
            return handover.safe(result.units.texts[unit][:600])
        return clustering.name(clustering.labels[unit])

    drawn, n = min(len(points.documents), drawing.MAX_POINTS), len(result.units)
    sample = f" It shows a random {drawn:,} of {n:,}." if drawn < n else ""
    unit = result.unit_noun
    return [
        "<h2>The map</h2>",
        quiet(f"A point is a {unit}, and alike ones lie close. The axes have no unit.{sample}"),
        drawing.map_svg(points, tip, clustering, result.colour),
    ]


def _method(handover: Handover, result: Result) -> list[str]:
    parts = ["<h2>Method</h2>", f"<p>{escape(method.paragraph(handover))}</p>"]
    if scores := result.scores:
        whose = " after the corrections, so not the method's own" if result.is_edited else ""
        label = result.corpus.label_title
        parts.append(
            f"<p>Scores against “{escape(label)}”{whose}: "
            f"NMI {scores.nmi:.2f}, ARI {scores.ari:.2f}, accuracy {scores.accuracy:.0%}. NMI and "
            "ARI measure how well two groupings agree, from about 0 for chance to 1.</p>"
        )
    notes = [one.message for one in handover.notices if one.severity == "note"]
    if handover.has_texts and result.findings.mask:
        notes.append("E-mail addresses and long numbers are masked. People's names are not.")
    parts.append(quiet(" ".join([*notes, *result.corpus.table.notes])))
    if said := [edit.summary for edit in result.edits if edit.summary]:
        edits = "".join(f"<li>{escape(handover.safe(one))}</li>" for one in said)
        parts += ["<h3>Corrections</h3>", f"<ol>{edits}</ol>"]
    parts.append("<h3>Making it again</h3>")
    for sentence, text in command.steps(result):
        parts.append(together(f"<p>{escape(sentence)}</p>", f"<pre>{escape(text)}</pre>"))
    return parts
