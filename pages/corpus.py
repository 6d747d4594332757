"""Choose the texts and the model, and start a run."""

import streamlit as st

from engine.models import estimate_seconds, in_words
from engine.project import choices
from engine.stages import check_allowed, corpus_notices
from pages.charts.corpus import class_sizes_chart, lengths_chart
from pages.corpus_parts.cache import cache_panel
from pages.corpus_parts.cleaning import choose_cleaning
from pages.corpus_parts.columns import choose_columns, column_types
from pages.corpus_parts.models import choose_encoder, suggest_encoder
from pages.corpus_parts.recent import recent_projects
from pages.corpus_parts.sources import choose_source, read_options
from pages.corpus_parts.themes import choose_way, suggest_way
from pages.corpus_parts.welcome import welcome
from pages.shared import say
from pages.shared.controls import bound
from pages.shared.history import undo_buttons
from pages.shared.runs import request_result, request_run, run_ahead
from pages.shared.session import act, project, update
from pages.shared.work import withdraw

PREVIEW_ROWS, PREVIEW_COLUMNS = 100, 50


def set_k(k: int | None) -> None:
    act(choices.change_settings, start=False, k=k, k_range=None, tau=None)


choose_source(welcome())
recent_projects()
has_text = choose_columns()
setup = project().setup
corpus, table, encoder = setup.corpus, setup.corpus.table, setup.ensemble.encoder

with st.container(horizontal=True, vertical_alignment="bottom"):
    choose_way()
    choose_encoder()
    st.number_input(
        "Number of themes" if setup.themes else "Number of clusters",
        min_value=1,
        step=1,
        value=None,
        placeholder="Estimate it",
        width=190,
        **bound("corpus k", setup.ensemble.k, set_k),
    )
    run = st.button(
        "Find the themes" if setup.themes else "Find the groups",
        type="primary",
        disabled=not has_text,
    )
    if project().runs and (project().history or project().undone):
        undo_buttons()
messages = st.container()

preview = table.frame.iloc[:PREVIEW_ROWS, :PREVIEW_COLUMNS].map(lambda cell: cell[:500])
st.dataframe(preview, height=220, hide_index=True)
shown = f", of which the first {PREVIEW_ROWS} are shown" if len(table) > PREVIEW_ROWS else ""
say.small(f"{len(table):,} rows{shown}. {' '.join(table.notes)}")
column_types()
read_options()

with messages, say.refusals():
    check_allowed(setup.configs["ensemble"])
    if run:
        update(choices.start(project()))
        withdraw(["cleaning"])  # the run does that itself, after its preview
        st.switch_page("pages/explore.py")
    if has_text:
        run_ahead()
    suggest_way()
    is_run, read = project().has_run("ensemble"), choose_cleaning(setup) if has_text else None
    if read and not is_run and (seconds := estimate_seconds(read, encoder)):
        st.caption(f"The model will take {in_words(seconds)} to read these texts.")
    for notice in corpus_notices(corpus, len(setup.selected_left_out)):
        say.notice(notice)
    if read:
        suggest_encoder(read, encoder)

left, right = st.columns(2, gap="large")
left.html(lengths_chart(corpus.lengths))
left.caption("How long the texts are; the longest 1% share a bar.")
if corpus.class_sizes:
    right.html(class_sizes_chart(corpus.class_sizes))
    right.caption("The largest of the known classes.")

if has_text and (project().has_run() or (project().is_requested and project().kind == "ensemble")):
    st.subheader("The themes found" if setup.themes else "The groups found")
    if request_run(project().kind) and (result := request_result()):
        say.clusters(result.clustering, result.colour, counts=result.counts)
        st.page_link("pages/explore.py", label="Look into them", icon=":material/arrow_forward:")
cache_panel()
