"""Choose the texts and the model, and start a run."""

import streamlit as st

from engine import TextstrataError
from engine.corpus.corpus import make_corpus
from engine.corpus.guess import doubt_about, guess_label_column, guess_text_columns, prose_columns
from engine.embedding.estimate import estimate_seconds, in_words
from engine.ensemble.settings import Settings
from engine.project.cautions import corpus_cautions
from engine.project.pipeline.ensemble import run_ensemble
from engine.runtime import limits
from pages.charts.corpus import class_sizes_chart, lengths_chart
from pages.shared import say
from pages.shared.controls import kept
from pages.shared.file_form import form_panel, without_flags
from pages.shared.models import choose_encoder, suggest_encoder
from pages.shared.sources import choose_table
from pages.shared.upkeep import cache_panel
from pages.shared.work import recall, request, withdraw
from pages.shared.workspace import workspace

PREVIEW_ROWS, PREVIEW_COLUMNS = 100, 50

space = workspace()
st.title("Which texts do you want to group?")
chosen = choose_table()
table, sample, public = chosen.table, chosen.sample, chosen.public
this = table.digest  # choices are remembered for each table


def titled(column: str) -> str:
    return f"{column}: {table.questions[column][:80]}" if column in table.questions else column


guess = public.text if public else guess_text_columns(table)
sizes = (public.sample if public else None, limits.max_documents())
with st.container(horizontal=True):
    text = st.multiselect(
        "Text columns",
        table.columns,
        format_func=titled,
        help="Several columns are joined, such as a title and its body.",
        **kept(f"text {this}", list(guess)),
    )
    label = st.selectbox(
        "Label column",
        table.columns,
        index=None,
        format_func=titled,
        placeholder="None",
        help="Known classes, if you have them. They score the result and never shape it.",
        **kept(f"label {this}", public.label if public else guess_label_column(table, guess)),
    )
    size = st.number_input(
        "Random sample of rows",
        min_value=1,
        step=100,
        value=None,
        placeholder=f"All {len(table):,}",
        **kept(f"rows {this}", min((n for n in sizes if n and n < len(table)), default=None)),
    )
if not public and set(prose := prose_columns(table)) - set(guess):
    st.selectbox(
        "Several columns hold prose. Group them one at a time",
        prose,
        index=prose.index(text[0]) if len(text) == 1 and text[0] in prose else None,
        format_func=titled,
        key=(one := f"one {this} {text}"),
        on_change=lambda: space.choices.update({f"text {this}": [st.session_state[one]]}),
    )
elif not public and tuple(text) == guess and (doubt := doubt_about(table, guess)):
    say.warning(without_flags(doubt))

with st.container(horizontal=True, vertical_alignment="bottom"):
    encoder = choose_encoder()
    k = st.number_input(
        "Number of clusters",
        min_value=1,
        step=1,
        value=None,
        placeholder="Estimate it",
        width=190,
        **kept(f"k {this}", known.k if (known := sample or public) else None),
    )
    run = st.button("Find the groups", type="primary")

messages = st.container()
preview = table.frame.iloc[:PREVIEW_ROWS, :PREVIEW_COLUMNS].map(lambda cell: cell[:500])
st.dataframe(preview, height=220, hide_index=True)
shown = f", of which the first {PREVIEW_ROWS} are shown" * (len(table) > PREVIEW_ROWS)
say.small(f"{len(table):,} rows{shown}. {'' if public else without_flags(' '.join(table.notes))}")
if chosen.key:
    with st.expander("Change how the file is read", key=f"form {chosen.key}"):
        form_panel(chosen.key, table)

with messages:
    try:
        if not text:
            raise TextstrataError("No text column is chosen. Choose one, or another file.")
        inputs = table, text, label, size
        corpus = recall("corpus", inputs, lambda: make_corpus(*inputs))
        limits.check_size(len(corpus))
    except TextstrataError as error:
        say.error(str(error))
        st.stop()
    if run:
        settings = Settings(k=k, encoder=encoder)
        try:
            settings.check(corpus.texts.n_distinct)
        except TextstrataError as error:
            say.error(str(error))
        else:
            untouched = sample and (corpus.texts, label) == (sample.corpus().texts, sample.label)
            withdraw(list(space.jobs))
            space.use(corpus, settings, sample.name if sample and untouched else None)
            st.switch_page("pages/explore.py")
    if seconds := estimate_seconds(corpus.texts, encoder):
        st.caption(f"The model will take {in_words(seconds)} to read these texts.")
    for caution in corpus_cautions(corpus):
        say.warning(without_flags(caution))
    suggest_encoder(corpus.texts, encoder)

left, right = st.columns(2, gap="large")
left.html(lengths_chart(corpus.lengths))
left.caption("How long the texts are; the longest 1% share a bar.")
if corpus.class_sizes:
    right.html(class_sizes_chart(corpus.class_sizes))
    right.caption("The largest of the known classes.")

if space.corpus.table.digest == this and space.showing == "ensemble":
    st.subheader("The groups found")
    if consensus := request("ensemble", run_ensemble, space.corpus.texts, space.settings):
        say.clusters(consensus.clustering)
        st.page_link("pages/explore.py", label="Look into them", icon=":material/arrow_forward:")
cache_panel()
