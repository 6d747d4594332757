"""Choose where the rows come from."""

import streamlit as st

from engine import TextstrataError
from engine.corpus.read import SUFFIXES, parse_table, read_table
from engine.corpus.samples import SAMPLES, Sample, local_files
from engine.corpus.table import Table

from . import say
from .controls import kept
from .workspace import workspace

UPLOAD = "upload"


def choose_table() -> tuple[Table, Sample | None]:
    """An upload, a sample or a file of the server. A bad upload leaves the earlier one loaded."""
    space = workspace()
    left, right = st.columns([3, 2])
    left.file_uploader("Upload a file of texts", SUFFIXES, key="file", on_change=_read_upload)
    files = local_files()
    titles = {f"sample {name}": f"Sample: {sample.title}" for name, sample in SAMPLES.items()}
    titles |= {f"file {name}": name for name in files}
    if space.upload:
        titles = {UPLOAD: f"Your upload: {space.upload.name}"} | titles
    start = kept("source", f"sample {space.sample or 'news'}", titles)
    source = right.selectbox("Or choose one", titles, format_func=titles.__getitem__, **start)
    if refusal := st.session_state.pop("upload refusal", None):
        say.error(refusal)
    kind, _, name = source.partition(" ")
    if kind == UPLOAD and space.upload:
        return space.upload, None
    if kind == "sample":
        right.caption("The samples are model-written and model-labelled, for demonstration only.")
        return SAMPLES[name].corpus().table, SAMPLES[name]
    return _read_local(name, files[name].stat().st_mtime_ns), None


def _read_upload() -> None:
    space, file = workspace(), st.session_state["file"]
    if file is not None:
        try:
            space.upload = parse_table(file.name, file.getvalue())
            space.choices["source"] = UPLOAD
        except TextstrataError as error:
            st.session_state["upload refusal"] = str(error)


@st.cache_resource(max_entries=4, show_spinner="Reading the file")
def _read_local(name: str, changed: int) -> Table:
    return read_table(local_files()[name])
