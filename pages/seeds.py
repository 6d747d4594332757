"""Name groups with keywords, and train the attentive model to find them."""

import streamlit as st

from engine.analysis.scores import confusion, score
from engine.analysis.seed_scores import accuracy_by_name
from engine.attentive.library import guided_cautions
from engine.project.cautions import encoder_cautions
from pages.charts.attention import STYLE, word_cards
from pages.charts.confusion import confusion_chart
from pages.charts.style import draw
from pages.shared import say, seed_table
from pages.shared.documents import download_rows, score_metrics
from pages.shared.edits import renamed
from pages.shared.guided import guide_in_use, need_guided, training_charts
from pages.shared.work import recall
from pages.shared.workspace import workspace

WORDS_SHOWN = 8

space = workspace()
corpus, guide = space.corpus, guide_in_use()
st.html(STYLE)
st.title("Which groups are you looking for?")
st.write(
    "A **seed** is a name and a few keywords. The model starts a cluster from each, then adapts "
    "it to the texts by learning from the documents that it is surest of."
)

sheet = seed_table.sheet_for(guide)
seed_table.borrow(sheet)
seed_table.edit(sheet)
with st.container(horizontal=True, vertical_alignment="center"):
    train = st.button("Train", type="primary")
    seed_table.sources(sheet)
    wanted = seed_table.wanted_settings(sheet, guide)
if sheet.fault:
    say.error(sheet.fault)
if train:
    seed_table.start_training(sheet, wanted)
if guide is None:
    st.info(
        "Type two or more groups into the table, or fill it from the ensemble. Then press Train."
    )
    st.stop()
if wanted != guide:
    st.caption(
        "The table or the settings have changed. Press Train to bring the result up to date."
    )

guided = need_guided(guide)
clustering = renamed(guided.clustering)
scores, by_name = recall(
    "guided scores",
    (corpus, guided),
    lambda: (
        score(corpus.labels, clustering.labels),
        accuracy_by_name(corpus.labels, guided.clustering),
    ),
)

st.subheader("What the seeds became")
for caution in guided_cautions(guided):
    (say.warning if guided.collapsed else say.note)(caution)
for caution in () if guide.vectors else encoder_cautions(corpus, guide.encoder):
    say.warning(caution)
cards = []
for j, nearest in enumerate(guided.drifted):
    keywords = guide.seeds[j].keywords if guide.seeds else ()
    new = [word for word in nearest if word not in map(str.lower, keywords)][:WORDS_SHOWN]
    drift = ", ".join(new) or "no other word"
    cards.append([("From", ", ".join(keywords)), ("To", drift)] if keywords else [("", drift)])
titles = [f"{name} ({n:,})" for name, n in zip(clustering.names, clustering.sizes, strict=True)]
st.html(word_cards(titles, cards))
st.caption(
    "A cluster's **centroid** is the direction that stands for it. It starts at the keywords, and "
    "ends nearest to these further words of the corpus."
)
with st.container(horizontal=True):
    if st.button("See the words that decided"):
        st.switch_page("pages/attention.py")
    if st.button("Explore these clusters"):
        space.showing = "guided"
        st.switch_page("pages/explore.py")
    download_rows(corpus, clustering)

st.subheader("How training went")
training_charts(guided.history, clustering.names, "history")
if guided.n_trained < corpus.texts.n_distinct:
    st.caption(f"The model trained on a random {guided.n_trained:,} texts, and then read them all.")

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
    table = confusion(corpus.labels, clustering.labels)
    with st.container(width=760):
        draw(
            confusion_chart(table, clustering.names, corpus.label_column or ""),
            "Columns are matched to rows, so agreement lies on the diagonal.",
            "confusion",
        )
