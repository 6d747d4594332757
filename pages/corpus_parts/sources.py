"""Choose where the rows come from. Each table becomes a project of its own."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from functools import partial

import streamlit as st

from engine import TextstrataError
from engine.corpus.read import parse_tables, read_table
from engine.corpus.samples import PUBLIC, SAMPLES, Public, local_files
from engine.corpus.table import ReadOptions, Table
from engine.project.choices import table_project
from engine.project.project import Project
from engine.storage.files import read_upload
from pages.shared import say, session
from pages.shared.controls import bound
from pages.shared.uploads import Files, upload_limits, uploader

from .read_options import options_panel

ARRIVAL, SOURCE, OWN = "arrival", "source", "own"  # the first two are in the tab's session
KINDS = (
    "CSV, TSV, Excel, JSON, JSON Lines, Parquet or plain text; several text files, or a zip whose "
    "folders name the classes; or a saved .strata project."
)


@dataclass(eq=False)
class Source:
    """A file that this tab can read again in another way."""

    read: Callable[[ReadOptions], Table]
    options: ReadOptions = field(default_factory=ReadOptions)
    table: Table | None = None
    """What it last gave."""
    refusal: str | None = None


def choose_source(upload: AbstractContextManager[None]) -> None:
    """Offer an upload, in the place given, and the samples, public corpora and server's files."""
    with upload:
        uploader("Upload a table, text files or a saved project", receive, True, KINDS)
    _menu()
    arrival = st.session_state.get(ARRIVAL)
    if isinstance(arrival, Public):
        _open_public(arrival)
    elif isinstance(arrival, Source):
        _open_source(arrival)
    elif arrival:
        _open_project(*arrival)


def receive(files: Files) -> None:
    is_project = len(files) == 1 and files[0][0].lower().endswith(".strata")
    read = partial(parse_tables, files, limits=upload_limits())
    st.session_state[ARRIVAL] = files[0] if is_project else Source(read)


def source_in_use() -> Source | None:
    source = st.session_state.get(SOURCE)
    return source if source and source.table is session.project().table else None


def read_options() -> None:
    if (source := source_in_use()) and st.session_state.get(ARRIVAL) is not source:
        with st.expander("Change how the file is read", key="read options"):
            options_panel(source.options, source.table, partial(_read_again, source))


def _read_again(source: Source, options: ReadOptions) -> None:
    source.options, source.refusal = options, None
    st.session_state[ARRIVAL] = source


def _menu() -> None:
    project, arrival, files = session.project(), st.session_state.get(ARRIVAL), local_files()
    titles = {} if project.sample else {OWN: f"Your file: {project.table.name}"}
    titles |= {f"sample {name}": f"Sample: {sample.title}" for name, sample in SAMPLES.items()}
    titles |= {f"file {name}": name for name in files}
    titles |= {f"public {name}": f"Public corpus: {known.title}" for name, known in PUBLIC.items()}
    chosen = f"sample {project.sample}" if f"sample {project.sample}" in titles else OWN
    titles.setdefault(chosen, project.table.name)
    if isinstance(arrival, Public):
        chosen = next(f"public {name}" for name, known in PUBLIC.items() if known is arrival)

    def choose(choice: str) -> None:
        kind, _, name = choice.partition(" ")
        st.session_state.pop(ARRIVAL, None)
        if kind == "sample" and name != project.sample:
            session.open_sample(name)
        elif kind == "file":
            st.session_state[ARRIVAL] = Source(partial(read_table, files[name]))
        elif kind == "public":
            st.session_state[ARRIVAL] = PUBLIC[name]

    menu = bound("menu", chosen, choose)
    st.selectbox("Or choose one", titles, format_func=titles.__getitem__, width=520, **menu)
    if chosen.startswith("sample"):
        st.caption("The samples are model-written and model-labelled, for demonstration only.")


def _open_source(source: Source) -> None:
    """Read a file. It takes the place of the open project only once it can be read."""
    if source.refusal is None:
        try:
            with st.spinner("Reading the file"):
                project = table_project(source.read(source.options))
        except TextstrataError as error:
            source.refusal = error.message
        except MemoryError:
            source.refusal = "This machine ran out of memory reading the file. Split it."
        else:
            misread = session.opened() if source is source_in_use() else None
            source.table, st.session_state[SOURCE] = project.table, source
            if misread and misread.id and not (misread.project.runs or misread.project.setup.seeds):
                session.delete(misread.id)
            _turn_to(project)
            st.rerun()
    say.error(source.refusal or "")
    with st.expander("Read it in another way", expanded=source.options != ReadOptions()):
        options_panel(source.options, None, partial(_read_again, source))
    st.button("Dismiss", key="dismiss file", on_click=st.session_state.pop, args=(ARRIVAL, None))


def _open_project(name: str, data: bytes) -> None:
    del st.session_state[ARRIVAL]
    try:
        _turn_to(read_upload(name, data))
    except TextstrataError as error:
        return say.error(error.message)
    st.switch_page("pages/explore.py")


def _open_public(corpus: Public) -> None:
    say.small(corpus.notice)
    if not corpus.is_fetched() and not st.button("Download it", icon=":material/download:"):
        st.caption("It is fetched from Hugging Face once, and then kept on this machine.")
        st.stop()
    with say.refusals():
        with st.spinner("Fetching the corpus"):
            _turn_to(table_project(corpus.table(), corpus))
        st.rerun()
    st.stop()


def _turn_to(project: Project) -> None:
    session.open_new(project)
    st.session_state.pop(ARRIVAL, None)
