"""The report's answers: a section for each question that the chosen columns allow."""

from html import escape

import numpy as np

from ..findings.findings import Findings
from ..findings.headlines import decimals, nothing_found, percent
from ..findings.scores import COMPLAINT, PRAISE
from ..findings.statistics import MIN_BASE, Marks, any_in_row
from . import drawing, method
from .drawing import ARROWS, TONES, marked, quiet, short, stack, swatch, table
from .handover import Handover

MAX_ROWS = 30  # in a table; the workbook has every cluster
MAX_SIDE = 10
MAX_ACROSS = 9  # segments in one table, so that it fits a page
MAX_SECTIONS = 100


def sections(handover: Handover) -> list[str]:
    parts = (_headlines, _sizes, _tone, _cost, _segments, _trend)
    return [html for part in parts for html in part(handover)]


def _linked(found: Findings, cluster: int, html: str) -> str:
    has_section = cluster in found.order[:MAX_SECTIONS]
    return f'<a href="#cluster-{cluster}">{html}</a>' if has_section else html


def _named(found: Findings, cluster: int) -> str:
    return _linked(found, cluster, swatch(found.colour(cluster), found.names[cluster]))


def _shown(found: Findings, first: Marks | None = None) -> tuple[list[int], str]:
    """The clusters that a table has room for, and a sentence if that is not all."""
    if len(found.order) <= MAX_ROWS:
        return found.order, ""
    which = "largest" if first is None else "marked or largest"
    said = f" The {MAX_ROWS} {which} of {len(found.order):,} {found.noun}s are shown."
    return found.foremost(MAX_ROWS, first), said


def _headlines(handover: Handover) -> list[str]:
    found = handover.found
    items = "".join(
        f'<li style="border-color:{found.colour(one.cluster)}"><b>{one.topic}</b>'
        f"{_linked(found, one.cluster, escape(one.sentence))}</li>"
        for one in handover.headlines
    )
    nothing = nothing_found(found)
    warnings = [escape(one.message) for one in handover.notices if one.severity == "warning"]
    return [
        f'<ul class="findings">{items}</ul>',
        f"<p>{escape(nothing)}</p>" if nothing else "",
        f'<p class="warning">{"<br>".join(warnings)}</p>' if warnings else "",
    ]


def _sizes(handover: Handover) -> list[str]:
    found, (low, high) = handover.found, handover.found.intervals
    shown, more = _shown(found)
    rows = [
        [
            _named(found, c),
            stack(drawing.bar(found.counts[c] / found.counts.max(), found.colour(c))),
            f"{found.counts[c]:,}",
            percent(found.shares[c]),
            f'<span class="quiet">{percent(low[c])} to {percent(high[c])}</span>',
        ]
        for c in shown
    ]
    header = [found.noun.capitalize(), "", "Documents", "Share", "95% interval"]
    reading = quiet(method.share_reading(found) + more)
    return ["<h2>What is said most?</h2>", reading, table(header, rows)]


def _tone(handover: Handover) -> list[str]:
    found = handover.found
    if not (tone := found.tone):
        return []

    def item(c: int, side: int) -> str:
        quote = handover.side_quote(c, side)
        said = f'<q dir="auto">{short(quote.text, 180)}</q>' if quote else ""
        size = f"{tone.counts[c, side]:,} ({percent(tone.shares[c, side])})"
        return (
            f'<li><b>{short(found.names[c], 120)}</b> <span class="quiet">{size}</span>{said}</li>'
        )

    lists = "".join(
        f"<div><h3>{swatch(TONES[side], title)}</h3>"
        f"<ol>{''.join(item(c, side) for c in found.leaning(side)[:MAX_SIDE])}</ol></div>"
        for side, title in ((PRAISE, "Most praised"), (COMPLAINT, "Most complained of"))
        if found.leaning(side)
    )
    shown, more = _shown(found, any_in_row(tone.marked))
    rows = [
        [
            _named(found, c),
            drawing.sides_bar(tone.shares[c]),
            *(
                marked(percent(tone.shares[c, side]), tone.marked[c, side])
                for side in (PRAISE, COMPLAINT)
            ),
        ]
        for c in found.ranked(tone.shares[:, COMPLAINT])
        if c in shown
    ]
    header = [found.noun.capitalize(), ", ".join(tone.names).capitalize(), "Praise", "Complaint"]
    return [
        f"<h2>Praise or complaint?{' (an estimate)' if tone.is_estimate else ''}</h2>",
        quiet(
            f"{method.tone_reading(found)} Each list has the {found.noun}s that lean its way, "
            f"with their documents on that side, and what share of the {found.noun} those are."
        ),
        f'<div class="pair">{lists}</div>',
        table(header, rows),
        quiet(f"▲ marks a share that is higher than in the other documents, beyond chance.{more}"),
    ]


def _cost(handover: Handover) -> list[str]:
    found = handover.found
    if not (score := found.score):
        return []
    effects = score.effects
    digits, (shown, more) = decimals(effects.overall, effects.impact), _shown(found, effects.marked)
    ranked = [c for c in found.ranked(score.harm) if c in shown]
    reach = float(np.max(abs(effects.impact[ranked]), initial=0))
    rows = [
        [
            _named(found, c),
            drawing.signed_bar(effects.impact[c], reach, found.colour(c)),
            f"{effects.impact[c]:+,.{digits + 1}f}",
            marked(f"{effects.mean[c]:,.{digits}f}", effects.directions[c]),
            f"{effects.count[c]:,}",
        ]
        for c in ranked
    ]
    marks = " ▲ and ▼ mark a mean that is higher or lower than the others', beyond chance."
    return [
        "<h2>What does it cost?</h2>",
        quiet(method.score_reading(found, score) + marks + more),
        table([found.noun.capitalize(), "", "Impact", "Mean", "Scored"], rows),
    ]


def _segments(handover: Handover) -> list[str]:
    found = handover.found
    if not (cross := found.crosstab):
        return []
    shown, more = _shown(found, any_in_row(cross.marked))
    shares, directions, small = cross.of_segment, cross.directions, cross.bases < MIN_BASE
    top = np.max(shares[shown][:, ~small], initial=0) or 1

    def cell(c: int, j: int) -> str:
        if small[j]:
            return f'<span class="faint">{percent(shares[c, j])}</span>'
        weight = 600 if directions[c, j] else 400
        style = f"background:rgba(0,114,178,{0.5 * shares[c, j] / top:.2f});font-weight:{weight}"
        return f'<span style="{style}">{percent(shares[c, j])}{ARROWS[directions[c, j]]}</span>'

    tables = []
    for part in np.array_split(np.arange(len(small)), -(-len(small) // MAX_ACROSS)):
        named = (f"{cross.segments.names[j][:60]} ({cross.bases[j]:,})" for j in part)
        rows = [[_named(found, c), *(cell(c, j) for j in part)] for c in shown]
        tables.append(table([found.noun.capitalize(), *named], rows, "heat"))
    title = found.titles[cross.column]
    reading = f"The share of the documents with each “{title}” that fall under each {found.noun}. "
    return ["<h2>Who says it?</h2>", quiet(reading + method.segment_reading(found) + more), *tables]


def _trend(handover: Handover) -> list[str]:
    found = handover.found
    if not (trend := found.trend):
        return []
    (shown, more), drawn = _shown(found, trend.marked), trend.drawn
    labels, shares, small = trend.labels[drawn], trend.shares[:, drawn], trend.bases < MIN_BASE
    rows = [
        [
            _named(found, c),
            drawing.spark(shares[c], small[drawn], labels, found.colour(c)),
            percent(trend.before[c]),
            ("*" if trend.follows_mix[c] else "")
            + marked(percent(trend.after[c]), trend.directions[c]),
            f'<span class="quiet">{escape(trend.labels[trend.cut[c]])}</span>',
        ]
        for c in found.ranked(trend.change)
        if c in shown
    ]
    span = f"By {trend.period}, {labels[0]} to {labels[-1]}"
    bars = f" Each row has its own scale. A {trend.period} of under {MIN_BASE} documents is grey."
    return [
        "<h2>What is changing?</h2>",
        quiet(method.trend_reading(found) + bars + more),
        table([found.noun.capitalize(), span, "Before", "Since", "From"], rows),
    ]
