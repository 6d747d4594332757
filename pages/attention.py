"""One text as each cluster read it: the attention on its words and sentences."""

import streamlit as st

from engine.project.choices import with_sample_guide
from engine.stages import as_read, check_allowed, explain, explain_pasted
from pages.attention_parts.finding import PASTED, choose_document, hold
from pages.charts.attention import STYLE, legend, probability_chart, shaded, word_cards
from pages.charts.style import draw
from pages.shared import say
from pages.shared.controls import kept
from pages.shared.guided import need_guided
from pages.shared.linked import linked
from pages.shared.runs import note_corrections
from pages.shared.session import project, update, widgets
from pages.shared.work import recall, request

ASSIGNED, NONE = -1, -2  # in place of a cluster's number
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
guided, clustering = result.run.guided, result.unedited
names, run = clustering.names, result.run.key
say.warnings(result.run.notices)
note_corrections(result)
check_allowed(result.run.config)

hold(result)
browser, text, written = st.container(horizontal=True, vertical_alignment="bottom"), "", ""
with st.expander("Paste a new text", expanded=bool(widgets().get(PASTED))):
    pasted = st.text_area(
        "A text to read. Clear the box to return to the corpus.",
        max_chars=MAX_PASTE,
        **kept(PASTED, ""),
    ).strip()
with browser:
    document = choose_document(result, disabled=bool(pasted))
if pasted:
    written, about = pasted, "The pasted text"
    text = recall("pasted read", (run, pasted), lambda: as_read(pasted, result.units.cleaner))
elif document is not None:
    written, text = corpus.texts[document], result.units.texts[document]
    about = f"Row {result.rows[document] + 1:,}"
    if corpus.labels and corpus.labels[document]:
        about += f", labelled {corpus.labels[document]},"

if not text:
    st.info("No document is of this kind. Change the search, the order or the cluster.")
elif read := request(
    "explanation", explain_pasted if pasted else explain, guided.model, guide, text
):
    best = int(read.p.argmax())
    choices = {ASSIGNED: "Its own cluster", NONE: "Nothing"} | dict(enumerate(names))
    with st.container(horizontal=True, vertical_alignment="bottom"):
        with st.container(width=560):
            if read.fits_seed:
                say.note(
                    f"{about} is placed in {names[best]}, with confidence {read.confidence:.2f}."
                )
            else:
                say.warning(
                    f"{about} fits no seed. {names[best]} is only the nearest, with confidence "
                    f"{read.confidence:.2f}."
                )
        first, second = (
            st.selectbox(
                label,
                [default, *range(clustering.k)],
                format_func=choices.__getitem__,
                width=170,
                **linked(name, default, range(clustering.k)),
            )
            for label, name, default in (
                ("Read as", "read_as", ASSIGNED),
                ("Side by side with", "beside", NONE),
            )
        )
    shown = [best if first == ASSIGNED else first, *([] if second == NONE else [second])]
    panels = st.container(horizontal=True, gap="medium", key="panels")
    for j in dict.fromkeys(shown):
        with panels.container():
            st.html(word_cards([f"Read as {names[j]}: probability {read.p[j]:.2f}"], [[]], [j]))
            st.html(shaded(text, read, j, guided.limit) + legend(j))
    with panels.container(width=300):
        draw(
            probability_chart(read.p, names),
            "How the readings compare. These sum to 1 for any text, so **confidence** is the "
            "highest of them, lowered if the text has little to do with that seed.",
            "probabilities",
        )
    if text != written:
        with st.expander(
            "The model read it without its clutter, or read a near copy. See it as written"
        ):
            st.text(written[:MAX_PASTE])

st.subheader("The words that each cluster attends to")
lines = [
    [("", ", ".join(word for word, _ in ranked[:WORDS_SHOWN]) or "None")]
    for ranked in guided.attended
]
st.html(word_cards(names, lines))
st.caption("Over all of a cluster's documents, the words that drew most beyond an even share.")
