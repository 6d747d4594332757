"""Choose the texts and the model, and start a run."""

import streamlit as st

from engine.corpus.corpus import make_corpus
from engine.corpus.guess import guess_label_column, guess_text_columns
from engine.ensemble.run import run_ensemble
from engine.ensemble.settings import Settings
from engine.results.cautions import corpus_cautions
from pages.charts.corpus import class_sizes_chart, lengths_chart
from pages.charts.style import draw
from pages.shared import say
from pages.shared.controls import kept
from pages.shared.models import choose_reading
from pages.shared.sources import choose_table
from pages.shared.upkeep import cache_panel
from pages.shared.work import request, withdraw
from pages.shared.workspace import workspace

space = workspace()
st.title("Which texts do you want to group?")
table, sample = choose_table()
this = table.digest  # choices are remembered for each table

guess = guess_text_columns(table)
with st.container(horizontal=True):
    text = st.multiselect(
        "Text columns",
        table.columns,
        help="Several columns are joined, such as a title and its body.",
        **kept(f"text {this}", list(guess)),
    )
    label = st.selectbox(
        "Label column",
        table.columns,
        index=None,
        placeholder="None",
        help="Known classes, if you have them. They score the result and never shape it.",
        **kept(f"label {this}", guess_label_column(table, guess)),
    )
    size = st.number_input(
        "Random sample of rows",
        min_value=1,
        step=100,
        value=None,
        placeholder=f"All {len(table):,}",
        **kept(f"rows {this}", None),
    )
with st.container(horizontal=True, vertical_alignment="bottom"):
    reading = choose_reading()
    k = st.number_input(
        "Number of clusters",
        min_value=1,
        step=1,
        value=None,
        placeholder="Estimate it",
        width=190,
        **kept(f"k {this}", sample.k if sample else None),
    )
    run = st.button("Find the groups", type="primary")

messages = st.container()
st.dataframe(table.frame.head(100).map(lambda cell: cell[:500]), height=220, hide_index=True)
say.small(f"{len(table):,} rows, of which the first 100 at most are shown. {' '.join(table.notes)}")
if not text:
    with messages:
        say.error("No text column is chosen, or the file has none. Choose one, or another file.")
    st.stop()

with messages:
    corpus = make_corpus(table, text, label, size)
    for caution in corpus_cautions(corpus):
        say.warning(caution)
    if run:
        settings = Settings(k=k, reading=reading)
        settings.check(corpus.texts.n_distinct)
        untouched = sample and (corpus.texts, label) == (sample.corpus().texts, sample.label)
        withdraw(list(space.jobs))
        space.use(corpus, settings, sample.name if sample and untouched else None)
        st.switch_page("pages/consensus.py")

left, right = st.columns(2)
with left:
    draw(
        lengths_chart(corpus.lengths), "How long the texts are; the longest 1% share a bar.", "len"
    )
if corpus.class_sizes:
    with right:
        draw(class_sizes_chart(corpus.class_sizes), "The largest of the known classes.", "classes")

st.subheader("The groups found in the corpus in use")
if consensus := request("ensemble", run_ensemble, space.corpus.texts, space.settings):
    say.clusters(consensus.clustering)
    st.page_link("pages/consensus.py", label="Look into them", icon=":material/arrow_forward:")
cache_panel()
