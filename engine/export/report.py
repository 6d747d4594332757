"""One HTML file for someone without the app. It has no script, and may load nothing."""

from dataclasses import replace
from html import escape
from pathlib import Path

from ..analysis import columns
from ..analysis.palette import colour
from ..analysis.profiles import Profile, examples, profiles, without_repeats
from ..core.clustering import ASIDE
from ..core.progress import Progress, silent
from ..corpus.values import assumption
from ..project.grouping import EditedRun
from ..project.pipeline.text import count_terms
from ..project.pipeline.views import document_map
from ..runtime.files import atomic
from . import command, drawing
from .drawing import named, short, table

MAX_CLUSTERS = 100
MAX_IN_A_CHART = 20
MAX_COLUMNS = 8
STYLE = """
body {font: 16px/1.5 system-ui, sans-serif; color: #22262e; background: #fff; max-width: 920px;
  margin: 2.5rem auto; padding: 0 1.2rem; overflow-wrap: anywhere; print-color-adjust: exact}
h1 {line-height: 1.2; margin-bottom: .3rem} h2 {margin-top: 2.6rem} h3, h4 {margin: .7rem 0 .2rem}
h4, th, .quiet, .legend {color: #5d6470; font-size: .875rem}
table {border-collapse: collapse; width: 100%; margin: .6rem 0}
th, td {text-align: left; padding: .3rem .8rem .3rem 0; border-bottom: 1px solid #e6e8ec}
.chart td:first-child {width: 36%} .chart td:nth-child(n+3) {white-space: nowrap; width: 1%}
.chart th:nth-child(n+3) {white-space: nowrap}
.dot {display: inline-block; width: .7em; height: .7em; border-radius: 50%; margin-right: .45em}
.stack {display: flex} .bar {height: 1rem} .legend span {margin-right: .8rem}
.spark {display: block; width: 100%; height: 2.2rem}
svg text {font-size: 12px; text-anchor: middle; fill: #5d6470; pointer-events: none}
svg .name {font-size: 13px; font-weight: 600; fill: #22262e; stroke: #fff; stroke-width: 4px;
  stroke-linejoin: round; paint-order: stroke}
circle {opacity: .75} a {color: inherit; text-decoration: none}
section {border-left: .3rem solid; padding: .05rem 0 .05rem 1rem; margin: 1.8rem 0}
section, tr, svg {break-inside: avoid} section p {margin: .3rem 0}
blockquote {margin: .4rem 0; padding: .45rem .8rem; background: #f5f6f8; border-radius: .4rem}
blockquote span {display: block}
.word {display: inline-block; border: 1px solid #d5d9df; border-radius: 1rem; padding: 0 .6rem;
  margin: .12rem 0; font-size: .9rem}
.note {background: #fff6dd; padding: .5rem .9rem; border-radius: .4rem}
pre {background: #f5f6f8; padding: .8rem; border-radius: .4rem; white-space: pre-wrap}
"""
POLICY = "default-src 'none'; style-src 'unsafe-inline'"


def write_report(result: EditedRun, path: Path, progress: Progress = silent) -> None:
    """With a map, which is drawn now if the run has none."""
    run = result.run.with_space(progress)
    points = run.map or document_map(run.vectors().vectors, progress=progress)
    text = report_html(replace(result, run=replace(run, map=points)), progress)
    with atomic(path) as file:
        file.write(text.encode("utf-8", "replace"))


def report_html(result: EditedRun, progress: Progress = silent) -> str:
    """It has a map if the result has one."""
    found = profiles(count_terms(result.units.texts, progress=progress), result.clustering)
    title = f"The groups in {short(result.corpus.table.name, 120)}"
    parts = [
        f"<h1>{title}</h1>",
        *_overview(result, found),
        *_map(result),
        "<h2>The clusters</h2>",
        *(_cluster(result, profile) for profile in found[:MAX_CLUSTERS]),
        *_aside(result),
        *_columns(result),
        *_method(result),
    ]
    return (
        '<!doctype html><html lang="en"><head><meta charset="utf-8">'
        f'<meta http-equiv="Content-Security-Policy" content="{POLICY}">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f"<title>{title}</title><style>{STYLE}</style></head><body>{chr(10).join(parts)}</body></html>"
    )


def _quiet(text: str) -> str:
    return f'<p class="quiet">{escape(text)}</p>'


def _overview(result: EditedRun, found: list[Profile]) -> list[str]:
    corpus, largest = result.corpus, found[0].size
    aside = f", and {result.n_aside:,} set aside" if result.n_aside else ""
    parts = [
        f"<p>{result.clustering.sizes.sum():,} documents from "
        f"“{escape(', '.join(corpus.text_columns))}” in {len(found):,} clusters{aside}.</p>",
        *(f'<p class="note">{escape(notice.message)}</p>' for notice in result.notices),
    ]
    rows = [
        [
            f'<a href="#cluster-{p.cluster}">{named(result.clustering, p.cluster)}</a>',
            f'<span class="stack">{drawing.bar(p.size / largest, colour(p.cluster))}</span>',
            f"{p.size:,} ({p.share:.0%})",
            f"{p.confidence:.2f}, {p.firmness}",
        ]
        for p in found[:MAX_CLUSTERS]
    ]
    more = f" Only the {MAX_CLUSTERS} largest clusters are shown." * (len(found) > MAX_CLUSTERS)
    parts += [
        table(["Cluster", "Size", "Documents", "Confidence"], rows),
        _quiet(f"Confidence, from 0 to 1, is how surely the method placed the documents.{more}"),
    ]
    if scores := result.scores:
        whose = " after the corrections, so not the method's own" if result.is_edited else ""
        parts.append(
            f"<p>Scores against “{escape(corpus.label_column or '')}”{whose}: "
            f"NMI {scores.nmi:.2f}, ARI {scores.ari:.2f}, accuracy {scores.accuracy:.0%}. NMI and "
            "ARI measure how well two groupings agree, from about 0 for chance to 1.</p>"
        )
    return parts


def _map(result: EditedRun) -> list[str]:
    if (points := result.run.map) is None:
        return []
    drawn, n = min(len(points.documents), drawing.MAX_POINTS), len(result.corpus)
    sample = f" It shows a random {drawn:,} of the {n:,} documents." if drawn < n else ""
    return [
        "<h2>The map</h2>",
        drawing.map_svg(points, result.corpus.texts, result.clustering),
        _quiet(f"A point is a document, and alike ones lie close. The axes have no unit.{sample}"),
    ]


def _quote(result: EditedRun, document: int, remark: str = "") -> str:
    where = f'<span class="quiet">Row {result.rows[document] + 1:,}{escape(remark)}</span>'
    return (
        f'<blockquote dir="auto">{short(result.corpus.texts[document], 400)} {where}</blockquote>'
    )


def _cluster(result: EditedRun, profile: Profile) -> str:
    c = profile.cluster
    shown = examples(result.corpus.texts, result.vectors, result.clustering, c, 3)
    parts = [
        f"<h3>{escape(profile.name)}</h3>",
        _quiet(f"Cluster {c} · {profile.size:,} documents · {profile.firmness}"),
        "<p>"
        + " ".join(f'<span class="word">{escape(w)}</span>' for w in profile.keywords)
        + "</p>",
        "<h4>Typical</h4>",
        *(_quote(result, i) for i in shown.typical),
        "<h4>Borderline</h4>" if shown.borderline else "",
        *(
            _quote(result, i, f", also near “{result.names[rival]}”")
            for i, rival in zip(shown.borderline[:2], shown.rivals, strict=False)
        ),
    ]
    return f'<section id="cluster-{c}" style="border-color:{colour(c)}">{"".join(parts)}</section>'


def _aside(result: EditedRun) -> list[str]:
    aside = result.clustering.members(ASIDE)
    shown = without_repeats(result.corpus.texts, result.vectors, aside, 3)
    return ["<h3>Set aside, for example</h3>", *(_quote(result, i) for i in shown)] if shown else []


def _columns(result: EditedRun) -> list[str]:
    corpus, clustering = result.corpus, result.clustering
    shown, parts = clustering.in_use[:MAX_IN_A_CHART], []
    for column, kind in list(columns.telling_columns(corpus).items())[:MAX_COLUMNS]:
        if kind == "number":
            chart = drawing.means_table(
                columns.means(corpus, clustering, column), clustering, shown
            )
        elif kind == "date":
            chart = drawing.trend_table(
                columns.trend(corpus, clustering, column), clustering, shown
            )
        else:
            found = columns.shares(corpus, clustering, column)
            chart = drawing.shares_table(found, clustering, shown)
        assumed = None if kind == "category" else assumption(corpus.column(column))
        parts += [f"<h3>{short(column, 200)}</h3>", chart, _quiet(assumed) if assumed else ""]
    if len(shown) < len(clustering.in_use):
        parts = parts and [_quiet(f"The {len(shown)} largest clusters."), *parts]
    return parts and ["<h2>The clusters against the other columns</h2>", *parts]


def _method(result: EditedRun) -> list[str]:
    how = (
        "an attention network that reads each document once for each cluster"
        if result.run.kind == "guided"
        else "an ensemble of clusterings over the layers of a language model"
    )
    settings = [[escape(k), escape(str(v))] for k, v in command.settings_of(result).items()]
    parts = [
        "<h2>How this was made</h2>",
        f"<p>textstrata found the clusters with {how}. This command finds them again:</p>",
        f"<pre>{escape(command.command(result))}</pre>",
        _quiet(" ".join([*command.caveats(result), *result.corpus.table.notes])),
    ]
    if keywords := command.keywords_file(result):
        parts += [f"<h4>{command.KEYWORDS_FILE}</h4>", f"<pre>{escape(keywords)}</pre>"]
    parts.append(table(["Setting", "Value"], settings, "plain"))
    if result.edits:
        steps = "".join(f"<li>{escape(edit.summary)}</li>" for edit in result.edits)
        parts += ["<h3>Corrections</h3>", f"<ol>{steps}</ol>"]
    return parts
