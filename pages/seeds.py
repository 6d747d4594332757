"""Name groups with keywords, and train the attentive model to find them."""

import streamlit as st

from engine.core.metrics import confusion, score
from engine.export.explanations import frame_with_fit
from engine.export.tables import csv_bytes
from engine.project import choices
from engine.views.search import MISFITS, ordered
from pages.attention_parts.finding import turn_to
from pages.charts.attention import STYLE, word_cards
from pages.charts.confusion import confusion_chart
from pages.charts.style import draw
from pages.seeds_parts import table
from pages.seeds_parts.settings import wanted_settings
from pages.shared import say
from pages.shared.documents import document_list, download_rows, file_stem, score_metrics
from pages.shared.guided import need_guided, training_charts
from pages.shared.history import undo_buttons
from pages.shared.runs import note_corrections
from pages.shared.session import project, update
from pages.shared.work import recall, retry

WORDS_SHOWN = 8

update(choices.with_sample_guide(project()))
st.html(STYLE)
st.title("Which groups are you looking for?")
st.write(
    "A **seed** is a name and a few keywords. The model starts a cluster from each, then adapts "
    "it to the texts by learning from the documents that it is surest of."
)

table.borrow()
table.edit()
with st.container(horizontal=True, vertical_alignment="center"):
    train = st.button("Train", type="primary")
    table.sources()
    wanted = wanted_settings()
    undo_buttons()
if train:
    with say.refusals():
        update(choices.train(project(), wanted))
        retry("guided")
        st.rerun()

corpus, guide = project().setup.corpus, project().setup.guide
if guide is None:
    st.info(
        "Type two or more groups into the table, or fill it from the ensemble. Then press Train."
    )
    st.stop()
if wanted != guide:
    st.caption(
        "The table or the settings have changed. Press Train to bring the result up to date."
    )

result = need_guided(guide)
guided, clustering = result.run.guided, result.unedited
scores = recall("guided scores", result, lambda: score(corpus.labels, clustering.labels))
by_name = result.run.details(corpus.labels)["accuracy_by_name"]

st.subheader("What the seeds became")
for notice in result.run.notices:
    say.notice(notice)
note_corrections(result)
cards = []
for j in range(len(guided.drifted)):
    keywords = guide.seeds[j].keywords if guide.seeds else ()
    drift = ", ".join(guided.new_words(j, keywords)[:WORDS_SHOWN]) or "no other word"
    cards.append([("From", ", ".join(keywords)), ("To", drift)] if keywords else [("", drift)])
    if count := guided.count_misfits(j):
        cards[-1].append(("Fit no seed", f"{count:,} of its {clustering.sizes[j]:,} documents"))
titles = [f"{name} ({n:,})" for name, n in zip(clustering.names, clustering.sizes, strict=True)]
st.html(word_cards(titles, cards))
course = (
    "It starts at the keywords, and ends nearest to these further words of the corpus."
    if guide.seeds
    else "Here it started from k-means++, with no keywords, and ends nearest to these words."
)
st.caption(f"A cluster's **centroid** is the direction that stands for it. {course}")
with st.container(horizontal=True):
    if st.button("See the words that decided"):
        st.switch_page("pages/attention.py")
    if st.button("Explore these clusters"):
        update(project().show(kind="guided"))
        st.switch_page("pages/explore.py")
    download_rows(project().result("guided") or result)

if len(misfits := ordered(clustering, None, MISFITS, misfits=guided.misfits)):
    st.subheader("Texts that fit no seed")
    st.write(
        "These are no nearer to any keywords than to the corpus's other words, and unlike the "
        "texts that are. Each stays in its nearest cluster. If many "
        "share a subject, give that a seed."
    )
    document_list(corpus, clustering, misfits, height=min(283, 38 + 35 * len(misfits)))
    with st.container(horizontal=True):
        if st.button("See how the model read them"):
            turn_to(result, order=MISFITS)
        st.download_button(
            "Download all rows, with these marked",
            lambda: csv_bytes(frame_with_fit(result)),
            file_name=f"{file_stem(corpus)}-fit.csv",
            mime="text/csv",
            on_click="ignore",
        )

st.subheader("How training went")
training_charts(guided.history, clustering.names, "history")

if scores and corpus.labels:
    st.subheader("Against the known classes")
    with st.container(horizontal=True):
        if by_name is not None:
            st.metric(
                "Accuracy by seed name",
                f"{by_name:.0%}",
                help="The share of documents in the cluster that has the name of their class.",
            )
        score_metrics(scores)
    counts = confusion(corpus.labels, clustering.labels)
    with st.container(width=760):
        draw(
            confusion_chart(counts, clustering.names, corpus.label_title),
            "Columns are matched to rows, so agreement lies on the diagonal.",
            "confusion",
        )
