"""Keep the tab's project and view in its address, and open what an address names."""

from dataclasses import replace

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from engine import TextstrataError
from engine.core.catalog import DEFAULT_MODEL, offer
from engine.core.notices import Notice, note, warning
from engine.embedding.checkpoint import local
from engine.project import choices
from engine.teaching import address
from engine.teaching.address import View
from engine.teaching.lesson.choices import Choices

from . import say, session, visitors

EXPLORE, LESSON = "explore", "how-it-works"
GUIDED = ("seeds", "attention")
PROJECT = "project"
SEEN, ASKING = "link page", "link waiting"  # in the tab's session
GONE = (
    "The work that this address names is not here. It was deleted, or is another browser's, or "
    "this server has restarted and keeps nothing on disk. If you saved the project as a file, "
    "upload that on the Corpus page."
)
FORGOTTEN = (
    "The work of your last visit is gone: this server keeps projects in memory only, and has "
    "restarted or made room. If you saved the project as a file, upload that on the Corpus page."
)


def receive(page: str) -> bool:
    """Open the link that this tab came by. False while the visitor is being asked about it."""
    state = st.session_state
    # Only a new tab and the Back button bring a link. Any other rerun repeats an address of ours,
    # and may repeat one that is out of date.
    is_new = SEEN not in state
    arrived = is_new or getattr(get_script_run_ctx(), "is_history_navigation", False)
    if arrived or state[SEEN] != page:
        state[SEEN], state[ASKING] = page, None
    if arrived:
        try:
            _arrive(page, st.query_params.to_dict())
        except TextstrataError as error:
            said = f"This link was not opened, and nothing changed. {error.message}"
            session.opened().notice = warning(said)
    if is_new and _is_forgotten() and not session.opened().notice:
        session.opened().notice = warning(FORGOTTEN)
    if state[ASKING]:
        _ask(*state[ASKING])
    return not state[ASKING]


def publish(page: str) -> None:
    """Bring the address up to date."""
    id = session.opened().id
    fields = _view_fields(page) | ({PROJECT: id} if id else {})
    if fields != st.query_params.to_dict():
        st.query_params.from_dict(fields)


def _is_forgotten() -> bool:
    return session.store().folder is None and visitors.left_work() and not session.has_work()


def _view_fields(page: str) -> dict[str, str]:
    """Nothing for anything but a sample."""
    project = session.project()
    if not (sample := choices.untouched_sample(project)):
        return {}
    guided = page in GUIDED or (page == EXPLORE and project.setup.kind == "guided")
    setup = choices.with_sample_guide(project).setup if guided else project.setup
    fields = address.write_view(View(sample, (guided and setup.guide) or setup.ensemble))
    if page == LESSON:
        fields |= address.write_lesson(session.widgets().get("lesson", Choices()))
    return fields


def _arrive(page: str, everything: dict[str, str]) -> None:
    known = (*address.SAMPLE, *(address.LESSON if page == LESSON else ()))
    given = {name: value for name, value in everything.items() if name in known}
    notices = [] if PROJECT not in everything or _open_project(everything[PROJECT]) else [GONE]
    if not notices and session.is_open() and given in ({}, _view_fields(page)):
        return  # a reload
    if page in GUIDED and given and not given.keys() & address.ENSEMBLE:
        given.setdefault("keywords", "sample")
    lesson = address.read_lesson(given) if page == LESSON and given else None
    if given.keys() & address.SAMPLE:
        model = session.project().setup.ensemble.encoder.model if session.is_open() else None
        view = address.read_view(given, model or DEFAULT_MODEL)
        if unknown := everything.keys() - {PROJECT, *known}:
            said = f"The link also has {', '.join(sorted(unknown))[:100]}, which this page ignores."
            view = replace(view, notes=(*view.notes, said))
        view = replace(view, notes=(*notices, *view.notes))
        if _needs_download(view):
            st.session_state[ASKING] = view, lesson
        else:
            _open_view(view, lesson)
        return
    if lesson:
        session.widgets()["lesson"] = lesson
    if notices:
        session.opened().notice = warning(GONE)


def _open_project(id: str) -> bool:
    """False if this visitor has no such project."""
    if session.is_open() and session.opened().id == id:
        return True
    entry = next((entry for entry in session.entries() if entry.id == id), None)
    if entry:
        session.open_saved(entry)
    return entry is not None


def _open_view(view: View, lesson: Choices | None) -> None:
    """In a new tab a link starts afresh. Whatever the visitor had stays saved."""
    st.session_state[ASKING] = None
    if session.is_open() and choices.untouched_sample(session.project()) == view.sample:
        session.update(choices.follow_link(session.project(), view.settings))
    else:
        linked = choices.follow_link(choices.sample_project(view.sample), view.settings)
        session.open_new(linked.start(linked.setup, view.sample.name))
    if lesson:
        session.widgets()["lesson"] = lesson
    if view.notes:
        said: Notice = (warning if GONE in view.notes else note)(" ".join(view.notes))
        session.opened().notice = said


def _needs_download(view: View) -> bool:
    model = offer(view.settings.encoder.model)
    return bool(model and model.name != DEFAULT_MODEL and not local(model.name))


def _ask(view: View, lesson: Choices | None) -> None:
    model = offer(view.settings.encoder.model)
    assert model
    st.title("Open this link?")
    st.write(f"The link shows the {view.sample.name} sample.")
    say.warning(f"It needs {model.title}, a download of {model.download_mb:,} MB.")
    with st.container(horizontal=True):
        st.button("Keep what I have", on_click=st.session_state.update, args=({ASKING: None},))
        st.button("Open the link", type="primary", on_click=_open_view, args=(view, lesson))
