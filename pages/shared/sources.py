"""Choose where the rows come from."""

import secrets
from contextlib import suppress
from dataclasses import dataclass, field

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.runtime.uploaded_file_manager import UploadedFile

from engine import TextstrataError
from engine.corpus.context import LIMITS, Limits, ReadContext
from engine.corpus.options import ReadOptions
from engine.corpus.public import PUBLIC, Public
from engine.corpus.read import parse_table, parse_tables, read_table
from engine.corpus.samples import SAMPLES, Sample, local_files
from engine.corpus.table import Table
from engine.runtime import limits

from . import say
from .controls import kept
from .file_form import chosen_form, form_panel, without_flags
from .projects import open_upload
from .workspace import workspace

UPLOAD = "upload"
KINDS = (
    "CSV, TSV, Excel, JSON, JSON Lines, Parquet or plain text; several text files, or a zip whose "
    "folders name the classes; or a saved .strata project."
)


@dataclass(frozen=True)
class Chosen:
    """A table, and where it is from."""

    table: Table
    key: str | None = None
    """Names the file for `form_panel`, if its reading can be changed."""
    sample: Sample | None = None
    public: Public | None = None


@dataclass(eq=False)
class Upload:
    """The bytes are kept, so that they can be read again in another way."""

    files: list[tuple[str, bytes]]
    key: str = field(default_factory=lambda: secrets.token_hex(8))
    form: ReadOptions | None = None
    """How they were last read."""
    refusal: str | None = None

    def read(self) -> None:
        """Make it the workspace's upload, or note why it cannot be."""
        if (form := chosen_form(self.key)) != self.form:
            try:
                with st.spinner("Reading the file"):
                    workspace().upload = parse_tables(self.files, form, upload_limits())
                self.refusal = None
            except TextstrataError as error:
                self.refusal = without_flags(str(error))
            except MemoryError:
                self.refusal = "This machine ran out of memory reading the file. Split it."
            self.form = form


def upload_limits() -> Limits:
    return LIMITS.within(limits.max_upload_bytes())


def read_upload(file: UploadedFile) -> Table:
    """An upload on another page, read by guess and within this server's limits."""
    return parse_table(file.name, file.getvalue(), limits=upload_limits())


def choose_table() -> Chosen:
    """An upload, a sample, a public corpus or a file of the server."""
    space = workspace()
    left, right = st.columns([3, 2])
    with left:
        _uploader()
    _admit_arrival()
    files = local_files()
    titles = {f"sample {name}": f"Sample: {sample.title}" for name, sample in SAMPLES.items()}
    titles |= {f"file {name}": name for name in files}
    titles |= {f"public {name}": f"Public corpus: {known.title}" for name, known in PUBLIC.items()}
    if space.upload:
        titles = {UPLOAD: f"Your upload: {space.upload.name}"} | titles
    start = kept("source", f"sample {space.sample or 'news'}", titles)
    source = right.selectbox("Or choose one", titles, format_func=titles.__getitem__, **start)
    kind, _, name = source.partition(" ")
    if kind == UPLOAD and space.upload:
        return _uploaded(space.upload)
    if kind == "sample":
        right.caption("The samples are model-written and model-labelled, for demonstration only.")
        return Chosen(SAMPLES[name].corpus().table, sample=SAMPLES[name])
    if kind == "public":
        with right:
            say.small(PUBLIC[name].notice)
        return _public(PUBLIC[name])
    try:
        return Chosen(
            _read_local(name, files[name].stat().st_mtime_ns, chosen_form(source)), source
        )
    except TextstrataError as error:
        _refuse(without_flags(str(error)), source)
        st.stop()


def _uploader() -> None:
    """Each drop replaces the last, so the widget is renewed as soon as it has handed over."""
    turn, limits = st.session_state.get("uploads", 0), upload_limits()
    st.file_uploader(
        "Upload a table, text files or a saved project",
        accept_multiple_files=True,
        max_upload_size=limits.bytes // 10**6,
        help=KINDS,
        key=f"file {turn}",
        on_change=_receive,
        args=(turn,),
    )


def _receive(turn: int) -> None:
    if files := st.session_state[f"file {turn}"]:
        workspace().choices["arrival"] = Upload([(file.name, file.getvalue()) for file in files])
        st.session_state["uploads"] = turn + 1
        if context := get_script_run_ctx():
            with suppress(AttributeError):  # Streamlit would hold every upload until the tab closes
                for file in files:
                    context.uploaded_file_mgr.remove_file(context.session_id, file.file_id)  # type: ignore[attr-defined]


def _admit_arrival() -> None:
    """A new upload takes the place of the earlier one only once it can be read."""
    choices = workspace().choices
    if (arrival := choices.get("arrival")) is None:
        return
    name, data = arrival.files[0]
    if len(arrival.files) == 1 and name.lower().endswith(".strata"):
        del choices["arrival"]
        try:
            ReadContext(name, ReadOptions(), upload_limits()).check(bytes=len(data))
            open_upload(name, data)
        except TextstrataError as error:
            return say.error(str(error))
        st.switch_page("pages/explore.py")
    arrival.read()
    if arrival.refusal:
        _refuse(arrival.refusal, arrival.key)
        st.button("Discard that upload", on_click=choices.pop, args=("arrival", None))
    else:
        choices.update({"source": UPLOAD, UPLOAD: choices.pop("arrival")})


def _uploaded(table: Table) -> Chosen:
    space = workspace()
    upload = space.choices.get(UPLOAD)
    if upload is None:  # the rows came with a project
        return Chosen(table)
    upload.read()
    if upload.refusal:
        _refuse(upload.refusal, upload.key)
        st.stop()
    return Chosen(space.upload or table, upload.key)


def _refuse(message: str, key: str) -> None:
    say.error(message)
    with st.expander("Read it in another way", expanded=chosen_form(key) != ReadOptions()):
        form_panel(key, None)


def _public(corpus: Public) -> Chosen:
    if not corpus.is_fetched() and not st.button("Download it", icon=":material/download:"):
        st.caption("It is fetched from Hugging Face once, and then kept on this machine.")
        st.stop()
    try:
        with st.spinner("Fetching the corpus"):
            return Chosen(corpus.table(), public=corpus)
    except TextstrataError as error:
        say.error(str(error))
        st.stop()


@st.cache_resource(max_entries=4, show_spinner="Reading the file")
def _read_local(name: str, changed: int, form: ReadOptions) -> Table:
    return read_table(local_files()[name], form)
