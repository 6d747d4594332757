"""Let another file's rows join the project, and show what they bring."""

import streamlit as st

from engine.core.digests import digest, fingerprint
from engine.core.html import snippet
from engine.core.wording import counted
from engine.corpus.read import parse_tables
from engine.corpus.table import Table
from engine.findings.novelty import FALSE_ALARMS
from engine.project import batches
from engine.project.findings_choices import drop_adopted, set_findings
from engine.project.project import Project
from engine.project.result import Result
from engine.runtime import limits
from engine.stages import Candidate
from pages.shared import say
from pages.shared.session import act, project, update, widgets
from pages.shared.uploads import Files, upload_limits, uploader
from pages.shared.work import perform, waiting

ARRIVING = "arriving batch"
MAX_CANDIDATES, MAX_QUOTES = 12, 3  # what fits on a screen or two
QUOTES = """{% for text in texts %}
<div class="ts-quote" dir="auto">{{ text | shorten(200) }}</div>
{% endfor %}"""


def show(result: Result) -> None:
    st.write(
        "Add another file, such as next month's. Its rows join this project and take its topics, "
        "as you have corrected them. Undo takes the file out again."
    )
    uploader("A file of new rows", lambda files: act(_receive, files))
    if (batch := widgets().get(ARRIVING)) is not None:
        _join(result, batch)
    for i, theme in enumerate(result.adopted):
        with st.container(horizontal=True, vertical_alignment="center"):
            examples = counted(len(theme.texts), "text")
            say.small(f"Adopted: “{theme.name}”. New rows like its {examples} go there.")
            st.button("Drop it", key=f"drop {i}", on_click=act, args=(drop_adopted, theme.name))
    if result.run.batches:
        _unfit(result)
    if column := project().table.batch_column:
        _counts(result, column)


def _receive(now: Project, files: Files) -> Project:
    widgets()[ARRIVING] = None  # a file that is refused still takes the place of the one before
    widgets()[ARRIVING] = parse_tables(files, limits=upload_limits())
    return now


def _join(result: Result, batch: Table) -> None:
    now, text = project(), list(result.corpus.text_columns)
    if not set(text) <= set(batch.columns):
        say.note(f"{batch.name} has no column “{result.corpus.title}”. Say which holds its texts.")
        count = len(text)
        text = st.multiselect(
            "Its text columns", batch.columns, format_func=batch.title, max_selections=count
        )
        if len(text) < count:
            return
    limits.check_model(result.run.encoder.model)
    key = digest(waiting().owner, now.revision, batch.name, batch.digest, *text)
    if joined := perform("batch", key, lambda report: batches.add_batch(now, batch, text, report)):
        widgets()[ARRIVING] = None
        update(joined)
        st.rerun()


def _unfit(result: Result) -> None:
    count, candidates = len(batches.unfit_documents(result)), batches.open_candidates(result)
    st.subheader(f"{counted(count, 'new row fits', 'new rows fit')} no topic")
    st.caption(
        f"Of rows just like the earlier ones, about {FALSE_ALARMS:.0%} would be flagged."
        + (" They form no topic of their own." if count and not candidates else "")
    )
    for candidate in candidates[:MAX_CANDIDATES]:
        _candidate(result, candidate)
    if (more := len(candidates) - MAX_CANDIDATES) > 0:
        st.caption(f"{counted(more, 'smaller candidate')} will show as you adopt these.")


def _candidate(result: Result, candidate: Candidate) -> None:
    key, texts = f"candidate {fingerprint(candidate)}", result.corpus.texts.at(candidate.documents)
    with st.container(border=True, gap="small"):
        with st.container(horizontal=True, vertical_alignment="bottom"):
            label = f"A candidate topic, of {counted(len(texts), 'row')}"
            st.text_input(label, candidate.name, key=key, width=300)
            st.button(
                "Adopt it",
                key=f"adopt {key}",
                on_click=lambda: act(batches.adopt, candidate, st.session_state[key]),
            )
        st.html(snippet(QUOTES, texts=list(dict.fromkeys(texts))[:MAX_QUOTES]))


def _counts(result: Result, column: str) -> None:
    st.subheader("Documents in each batch")
    st.dataframe(batches.batch_counts(result, column))
    if result.has_themes:
        st.caption("A document with several themes counts in each.")
    with st.container(horizontal=True):
        if st.button("Compare the batches", help="On the Findings page, with tests."):
            update(set_findings(project(), by=column))
            st.switch_page("pages/findings.py")
        if result.run.batches:
            st.button(
                "Find the groups again in all batches",
                help="The groups change. Your names follow their texts, and Undo leads back.",
                on_click=act,
                args=(batches.refit,),
            )
