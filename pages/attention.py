"""One text as each cluster read it: the attention on its words and sentences."""

from typing import Any

import streamlit as st

from engine.analysis.browse import DISAGREEING, ORDERS, ordered
from engine.project.choices import with_sample_guide
from engine.project.pipeline.attentive import explain, explain_pasted
from engine.project.running import check_allowed
from pages.charts.attention import STYLE, legend, shaded, word_cards
from pages.charts.style import draw
from pages.charts.training import probability_chart
from pages.shared import say
from pages.shared.controls import kept
from pages.shared.guided import need_guided
from pages.shared.runs import note_corrections
from pages.shared.session import project, update, widgets
from pages.shared.work import recall, request

OWN, NONE = -1, -2  # in place of a cluster's number
MAX_PASTE = 100_000
WORDS_SHOWN = 10

update(with_sample_guide(project()))
corpus, guide = project().setup.corpus, project().setup.guide
st.html(STYLE)
st.title("Which words decided?")
st.write(
    "The model reads a text once for each cluster. Its **attention**, α, is the weight that it "
    "gives each word of a sentence, and each sentence of the text."
)
if guide is None:
    st.info("The model has no groups to look for yet.")
    if st.button("Name the groups", type="primary"):
        st.switch_page("pages/seeds.py")
    st.stop()
result = need_guided(guide)
guided, clustering = result.run.guided, result.found
names, run = clustering.names, result.run.request.key
say.warnings(result.run.notices)
note_corrections(result)
check_allowed(result.run.request)

browser, text, about = st.container(horizontal=True, vertical_alignment="bottom"), "", ""
with st.expander("Paste a new text", expanded=bool(widgets().get("pasted"))):
    pasted = st.text_area(
        "A text to read. Clear the box to return to the corpus.",
        max_chars=MAX_PASTE,
        **kept("pasted", ""),
    ).strip()
with browser:
    orders = [order for order in ORDERS if corpus.labels or order != DISAGREEING]
    quiet: dict[str, Any] = {"disabled": bool(pasted)}
    order = st.selectbox("Browse", orders, width=190, **kept("order", orders[0], orders), **quiet)
    within = st.selectbox(
        "In",
        [NONE, *range(clustering.k)],
        format_func=lambda j: "All clusters" if j == NONE else names[j],
        width=190,
        **kept(f"within {run}", NONE),
        **quiet,
    )
    documents = recall(
        "browsed",
        (corpus, run, order, within),
        lambda: ordered(
            result.run.tree.levels[0], corpus.labels, order, None if within == NONE else within
        ),
    )
    if len(documents):
        at = kept(f"place {run} {order} {within}", 1, range(1, len(documents) + 1))
        label = f"Document, of {len(documents):,}"
        place = st.number_input(label, 1, len(documents), width=160, **at, **quiet)
        document = documents[place - 1]
        text, about = corpus.texts[document], f"Row {corpus.rows[document] + 1:,}"
        if corpus.labels and corpus.labels[document]:
            about += f", labelled {corpus.labels[document]}"
if pasted:
    text, about = pasted, "The pasted text"

if not text:
    st.info("No document is of this kind. Choose another order or cluster.")
elif read := request(
    "explanation", explain_pasted if pasted else explain, guided.model, guide, text
):
    own = int(read.p.argmax())
    choices = {OWN: "Its own cluster", NONE: "Nothing"} | dict(enumerate(names))
    with browser:
        first, second = (
            st.selectbox(
                label,
                [default, *range(clustering.k)],
                format_func=choices.__getitem__,
                width=190,
                **kept(f"{label} {run}", default),
            )
            for label, default in (("Read as", OWN), ("Side by side with", NONE))
        )
    shown = [own if first == OWN else first, *([] if second == NONE else [second])]
    say.small(f"{about}. Placed in {names[own]}, with confidence {read.confidence:.2f}.")
    panels = st.container(horizontal=True, gap="medium", key="panels")
    for j in shown:
        with panels.container():
            st.html(word_cards([f"Read as {names[j]}: probability {read.p[j]:.2f}"], [[]], [j]))
            st.html(shaded(text, read, j, guided.limit) + legend(j))
    with panels.container(width=300):
        draw(
            probability_chart(read.p, names),
            "How the readings compare. **Confidence** is the highest of these, lowered if the "
            "text lies far from that cluster's keywords.",
            "probabilities",
        )
    st.caption(
        "The figure and bar before a sentence are its α. Point at a word for its exact value. "
        "The least sure documents include those that fit no seed."
    )

st.subheader("The words that each cluster attends to")
lines = [
    [("", ", ".join(word for word, _ in ranked[:WORDS_SHOWN]) or "None")]
    for ranked in guided.attended
]
st.html(word_cards(names, lines))
st.caption("Over all of a cluster's documents, the words that drew most beyond an even share.")
