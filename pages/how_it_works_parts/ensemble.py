"""The lesson's steps through the layer ensemble: the paper's Algorithm 1."""

import numpy as np
import streamlit as st

from engine.core.html import snippet
from engine.settings import MAX_SEED
from engine.teaching.lesson import ensemble
from engine.teaching.lesson.choices import MAX_K, TAGS, TEXTS, Choices
from engine.teaching.lesson.lesson import Lesson
from pages.charts import lesson as charts
from pages.charts.style import draw

from .parts import choose, choose_text, control, layer_slider, panels

NUMBERS_SHOWN = 10
TOKENS = """<div style="display:flex;flex-wrap:wrap;gap:.4rem">{% for token, number in tokens %}
<div style="padding:.6rem .8rem;border-radius:.5rem;text-align:center;background:#0072b229">
<div style="font-size:1.5rem">{{ token }}</div><div style="opacity:.8">{{ number }}</div></div>
{% endfor %}</div>"""


def tokens(lesson: Lesson, choices: Choices) -> None:
    read = lesson.tokens[choose_text("text")]
    st.html(snippet(TOKENS, tokens=read))
    st.caption(f"{len(read)} tokens, each over its number in the vocabulary.")
    st.write(
        f"The model knows {lesson.vocabulary:,} pieces of words, called **tokens**. A common word "
        "is one token, and a rare word is spelt from several; in BERT and MiniLM, `##` marks a "
        "piece that continues a word. Special tokens mark the start and the end."
    )


def vectors(lesson: Lesson, choices: Choices) -> None:
    b = len(lesson.layers)
    x = lesson.layers[layer_slider("Layer", "layer", lesson.layer_or_last(choices.layer), b) - 1]
    alike = ensemble.cosines(x)
    left, right = panels(2)
    with left:
        draw(charts.vectors_chart(x, NUMBERS_SHOWN), "A row is the start of a text's vector.", "x")
    with right:
        draw(
            charts.pairs_chart(alike, alike.min(), np.triu(alike, 1).max(), 2),
            "The **cosine** of two vectors is 1 if they point the same way, and 0 if unrelated.",
            "cosines",
        )
    st.write(
        f"Each of the {b} **layers** gives every token {x.shape[1]} numbers. Their mean over the "
        "tokens is the text's **vector** in that layer. No single number means anything, but "
        "texts on one topic point the same way. Look for three blocks on the diagonal, and move "
        "the slider to see which layer shows them best."
    )


def whitening(lesson: Lesson, choices: Choices) -> None:
    st.slider("d′, the directions to keep", 1, len(TEXTS), **control("dimensions", tau=None))
    layer = lesson.layer_or_last(choices.layer)
    before, after = ensemble.whitened(lesson.layers[layer - 1], choices.dimensions)
    left, middle, right = panels(3)
    with left:
        draw(charts.shares_chart(before, after), f"The directions of layer {layer}.", "shares")
    for panel, name, cloud in ((middle, "Before", before), (right, "After", after)):
        with panel:
            chart = charts.distances_chart(cloud.distances)
            draw(chart, f"**{name}:** distances. A strong cell is a close pair.", name)
    st.write(
        "**Whitening** finds the directions in which the vectors reach furthest, keeps the first "
        "d′, and gives each the same weight. The rest is dropped as noise. Keep too few and "
        f"topics fall together. Keep all {len(TEXTS)}, and every text is equally far from every "
        "other: that is why the paper's d′ = 100 fails on a small corpus."
    )


def partitions(lesson: Lesson, choices: Choices) -> None:
    st.slider("k, the groups that each layer makes", 2, MAX_K, **control("k", tau=None))
    p = ensemble.partitions(lesson.encoder, choices)
    draw(
        charts.partitions_chart(p),
        f"A column is one layer's grouping, with d′ = {choices.dimensions}. Texts with the same "
        "letter in a column are in one group.",
        "partitions",
    )
    st.write(
        "**k-means** splits each layer's whitened vectors into k groups of close texts: a "
        "**partition**. Find a row whose company changes from column to column. Without labels "
        "nobody can say which layer is right, so the method asks them all."
    )


def adding_up(lesson: Lesson, choices: Choices) -> None:
    b = len(lesson.layers)
    added = layer_slider("Layers added so far", "added", lesson.layer_or_last(choices.added), b)
    so_far = ensemble.adding_up(ensemble.partitions(lesson.encoder, choices), added)
    captions = (
        f"**H** before layer {added} …",
        f"… **plus** 1 for each pair that layer {added} puts together …",
        f"… **equals** H after {added} of {b} layers. A blank is 0.",
    )
    for i, (panel, h, caption) in enumerate(zip(panels(3), so_far, captions, strict=True)):
        with panel:
            draw(charts.pairs_chart(h, 0, b), caption, f"h {i}")
    st.write(
        "Each layer votes on every pair of texts: together, or apart. The **co-association** "
        f"matrix H counts the votes. A pair with {b} is beyond dispute, and a pair with 1 is one "
        "layer's opinion. Set the slider to 1 and add the layers one at a time."
    )


def threshold(lesson: Lesson, choices: Choices) -> None:
    p = ensemble.partitions(lesson.encoder, choices)
    cut, b = ensemble.threshold(p, choices.tau), len(p)
    with st.container(horizontal=True, vertical_alignment="center"):
        tau = control("tau", round(float(cut.tau), 2))
        st.slider("τ, the fewest votes that link two texts", 0.0, float(b), step=0.01, **tau)
        st.button(
            "Back to the null mean", on_click=lambda: choose(tau=None), disabled=choices.tau is None
        )
    left, right = panels(2)
    with left:
        draw(charts.chance_chart(cut), "The votes that pairs got, and would get by luck.", "null")
    with right:
        caption = f"H after τ, which removes {cut.removed} of the {cut.links} links."
        draw(charts.pairs_chart(cut.h, 0, b), caption, "cut")
    st.write(
        "Shuffle each layer's letters, and two texts still share one now and then: with three "
        "equal groups, one time in three. This is the **null model**. The layers' chances add up "
        f"to {' + '.join(f'{q:.3f}' for q in cut.pair_probabilities)} ≈ "
        f"**{cut.null_mean:.2f}** "
        "votes by luck alone. The paper takes that as **τ**, and sets weaker links to zero."
    )


def communities(lesson: Lesson, choices: Choices) -> None:
    seed = control("seed", width=170, tau=None)
    st.number_input("Random seed", 0, MAX_SEED, step=1, **seed)
    p = ensemble.partitions(lesson.encoder, choices)
    cut = ensemble.threshold(p, choices.tau)
    p_star, confidence = ensemble.consensus(p, cut.tau, choices.seed)
    left, right = panels(2)
    with left:
        caption = f"The links left at τ = {cut.tau:.2f}. A colour is a community."
        chart = charts.graph_chart(cut.h, p_star, len(p))
        draw(chart, caption, "graph", numbers=charts.graph_numbers(cut.h))
    with right:
        caption = f"Each layer made {choices.k} groups. All together make {p_star.max() + 1}."
        draw(charts.partitions_chart(p, p_star), caption, "consensus")
    st.write(
        "The **Louvain** method finds **communities**: sets of texts with more votes between them "
        "than chance would give. They are the clusters. A text's **confidence** is the share of "
        "the possible votes that it has from the rest of its cluster. Another seed starts k-means "
        "elsewhere: see whether single layers change more than their consensus does. This "
        "is the **paper** method; the Consensus page sets it beside the **refined** one."
    )
    st.text(
        "Confidence: "
        + " · ".join(f"{tag} {sure:.2f}" for tag, sure in zip(TAGS, confidence, strict=True))
    )
