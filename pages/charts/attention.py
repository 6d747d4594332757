"""The attentive model: a text as one cluster read it, and the course of a training."""

from collections.abc import Sequence

import numpy as np
import plotly.graph_objects as go
from markupsafe import Markup

from engine.core.arrays import Floats
from engine.core.html import render, snippet
from engine.stages import Epoch, Explanation

from .style import colour, figure, plain

DARKEST = 3  # times an even share of its sentence
STRONGEST_TINT = 0.54  # text keeps a contrast of 4.5 on it, in every colour and both themes
UNREAD_SHOWN = 1500  # characters
STYLE = """<style>
.reading {font-size: 1.15rem; line-height: 1.8; overflow-wrap: anywhere}
.reading .sentence {display: grid; grid-template-columns: 2.2rem 3.5rem 1fr; gap: .4rem;
  align-items: baseline; padding: .15rem 0}
.reading small {opacity: .75; font-variant-numeric: tabular-nums}
.reading .track {height: .6rem; background: rgba(128,128,128,.15)}
.reading .track div {height: 100%}
.reading span[title], .key span {border-radius: .2rem; padding: .1rem .05rem}
.reading span[title]:hover {outline: 1px solid}
.reading .stop {border-top: 2px dashed rgba(128,128,128,.6); margin-top: .6rem; font-weight: 600}
.key {font-size: .875rem; line-height: 1.8; margin-top: .8rem}
.key span {padding: .1rem .5rem; white-space: nowrap}
.words {display: grid; grid-template-columns: repeat(auto-fit, minmax(290px, 1fr)); gap: .8rem}
.words > div {padding: .4rem .8rem; background: rgba(128,128,128,.08); overflow-wrap: anywhere}
</style>"""
LEGEND = """<div class="key">A word’s α, in even shares of its sentence:
{% for label, tint in swatches %}<span style="{{ tint }}">{{ label }}</span> {% endfor %}
<br>Point at a word for its exact value. The figure and bar before a sentence are the sentence’s α.
</div>"""
CARDS = """<div class="words">{% for colour, name, lines in cards %}
<div style="border-left:.4rem solid {{ colour }}"><b>{{ name }}</b>{% for heading, words in lines %}
<div><span style="opacity:.75">{{ heading }}</span> {{ words }}</div>{% endfor %}
</div>{% endfor %}</div>"""
TRAINING_HEIGHT = 260
NEUTRAL = "#888888"  # every hue stands for a cluster
MAX_BARS = 12


def _tint(j: int, evenness: float) -> str:
    """Shade by a word's weight over an even share, so that short sentences are no darker."""
    strength = min(1.0, evenness / DARKEST) ** 1.5
    return f"background:{colour(j)}{round(255 * STRONGEST_TINT * strength):02x}"


def legend(j: int) -> str:
    """Return the key to the shading of cluster j."""
    labels = {1: "1×", 2: "2×", DARKEST: f"{DARKEST}× or more"}
    return snippet(LEGEND, swatches=[(label, _tint(j, times)) for times, label in labels.items()])


def shaded(text: str, read: Explanation, j: int, limit: str) -> str:
    """Return a line for each sentence: its α as a figure and a bar, then its shaded words."""
    sentences, position = [], 0
    for (characters, numbers), alpha in zip(read.sentences(), read.alpha_i[:, j], strict=True):
        skipped, position, words = characters.start - position, characters.start, []
        for t in numbers:
            (start, end), weight = read.spans[t], float(read.alpha_it[t, j])
            hint = f"α = {weight:.4f}, cosine to the centroid {read.cos_it[t, j]:.2f}"
            tint = _tint(j, weight * len(numbers))
            words.append((text[position:start], text[start:end], hint, tint))
            position = end
        tail, position = text[position : characters.stop][:UNREAD_SHOWN], characters.stop
        sentences.append((skipped, alpha, words, tail))
    unread = text[read.bounds[-1] :]
    html = render(
        "charts/attention.jinja",
        sentences=sentences,
        strongest=read.alpha_i.max(),
        colour=colour(j),
        limit=limit if read.cut else None,
        unread=unread[:UNREAD_SHOWN] + "…" * (len(unread) > UNREAD_SHOWN),
    )
    return Markup(html.encode("utf-8", "replace").decode())  # a lone surrogate cannot be sent


def word_cards(
    names: Sequence[str], lines: Sequence[Sequence[tuple[str, str]]], clusters: Sequence[int] = ()
) -> str:
    """Return a card for each cluster, in its colour. Each line is a heading and its words."""
    colours = map(colour, clusters or range(len(names)))
    return snippet(CARDS, cards=zip(colours, names, lines, strict=True))


def _by_epoch(y_title: str, history: Sequence[Epoch]) -> go.Figure:
    chart = figure("Epoch", y_title, TRAINING_HEIGHT).update_layout(showlegend=False)
    chart.update_xaxes(dtick=1 + len(history) // 12, range=[-0.5, max(2, len(history)) - 0.5])
    return chart.update_yaxes(rangemode="tozero")


def loss_chart(history: Sequence[Epoch]) -> go.Figure:
    return _by_epoch("Loss", history).add_scatter(
        y=[epoch.loss for epoch in history],
        mode="lines+markers",
        line_color=NEUTRAL,
        hovertemplate="%{y:.3f}<extra></extra>",
    )


def moved_chart(history: Sequence[Epoch]) -> go.Figure:
    chart = _by_epoch("Documents that moved", history).update_yaxes(tickformat=".1~%")
    return chart.add_bar(
        y=[epoch.moved for epoch in history],
        marker_color=NEUTRAL,
        hovertemplate="%{y:.1%}<extra></extra>",
    )


def sizes_chart(history: Sequence[Epoch], names: Sequence[str]) -> go.Figure:
    chart = _by_epoch("Distinct texts", history).update_layout(barmode="stack")
    for j, name in enumerate(names):
        chart.add_bar(
            y=[epoch.sizes[j] for epoch in history],
            name=plain(name),
            marker_color=colour(j),
            hovertemplate="%{y:,} in %{fullData.name}<extra></extra>",
        )
    return chart


def _bars(title: str, names: Sequence[str], values: Floats, colours: Sequence[str]) -> go.Figure:
    chart = figure(title, "", 105 + 26 * len(names))
    places = list(range(len(names)))
    chart.add_bar(x=values, y=places, orientation="h", marker_color=list(colours))
    labels = [plain(name, 20) for name in names]
    return chart.update_yaxes(tickvals=places, ticktext=labels, autorange="reversed")


def probability_chart(p: Floats, names: Sequence[str]) -> go.Figure:
    likeliest = np.argsort(-p, kind="stable")[:MAX_BARS].tolist()
    colours = [colour(j) for j in likeliest]
    chart = _bars("Probability", [names[j] for j in likeliest], p[likeliest], colours)
    chart.update_traces(
        texttemplate="%{x:.2f}", textangle=0, hovertemplate="%{x:.4f}<extra></extra>"
    )
    return chart.update_xaxes(range=[0, 1])
