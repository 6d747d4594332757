"""Keep the tab's project and view in its address, and open what an address names."""

from dataclasses import dataclass, replace
from typing import Any

import streamlit as st

from engine import TextstrataError
from engine.core.catalog import DEFAULT_MODEL, ModelInfo, offer
from engine.core.notices import Notice, note, warning
from engine.models import local
from engine.project import choices
from engine.runtime import limits
from engine.teaching import address
from engine.teaching.address import View
from engine.teaching.controls import CONTROLS, models_needed, read_controls, write_controls
from engine.teaching.lesson.choices import Choices

from . import say, session, visitors
from .linked import set_by_link

EXPLORE, LESSON, PAPERS = "explore", "how-it-works", "papers"
GUIDED = ("seeds", "attention")
PROJECT = "project"
SEEN, ASKING, PUBLISHED = "link page", "link waiting", "link published"  # in the tab's session
GONE = (
    "The work that this address names is not here. It was deleted, or is another browser's, or "
    "this server has restarted and keeps nothing on disk. If you saved the project as a file, "
    "upload that on the Corpus page."
)
FORGOTTEN = (
    "The work of your last visit is gone: this server keeps projects in memory only, and has "
    "restarted or made room. If you saved the project as a file, upload that on the Corpus page."
)


@dataclass(frozen=True)
class Link:
    page: str
    view: View | None
    """Without one, the link only sets the page's controls."""
    controls: dict[str, Any]
    lesson: Choices | None


def receive(page: str, from_history: dict[str, str] | None) -> bool:
    """Open the link that this tab came by. False while the visitor is being asked about it."""
    state = st.session_state
    # Only a new tab and the Back button bring a link. Any other rerun repeats an address of ours,
    # and may repeat one that is out of date.
    is_new = SEEN not in state
    # A click on another page's link empties the query, so one that has a query came by Back.
    query = st.query_params.to_dict() if from_history is None else from_history
    arrived = is_new or from_history is not None or (state[SEEN] != page and bool(query))
    if arrived or state[SEEN] != page:
        state[SEEN], state[ASKING], state[PUBLISHED] = page, None, None
    if arrived:
        try:
            _arrive(page, query)
        except TextstrataError as error:
            message = f"This link was not opened, and nothing changed. {error.message}"
            session.opened().notice = warning(message)
    if is_new and _is_forgotten() and not session.opened().notice:
        session.opened().notice = warning(FORGOTTEN)
    if state[ASKING]:
        _ask(state[ASKING])
    return not state[ASKING]


def publish(page: str) -> None:
    """Bring the address up to date."""
    id = session.opened().id
    fields = _view_fields(page) | ({PROJECT: id} if id else {})
    # Back reruns the page before the frame reports it. Writing then would overwrite that address.
    if fields != st.session_state.get(PUBLISHED) or (fields and not st.query_params):
        st.query_params.from_dict(fields)
        st.session_state[PUBLISHED] = fields


def _is_forgotten() -> bool:
    return session.store().folder is None and visitors.left_work() and not session.has_work()


def _view_fields(page: str) -> dict[str, str]:
    """Return the page's controls, after the settings if the corpus is a sample."""
    project, values = session.project(), session.widgets()
    controls = write_controls(page, values)
    if page == LESSON:
        controls |= address.write_lesson(values.get("lesson", Choices()))
    if page == PAPERS or not (sample := choices.untouched_sample(project)):
        return controls
    guided = page in GUIDED or (page == EXPLORE and project.kind == "guided")
    setup = choices.with_sample_guide(project).setup if guided else project.setup
    settings = (guided and setup.guide) or setup.ensemble
    level = project.chosen_level(project.kind) if guided == (project.kind == "guided") else None
    view = View(sample, settings, level=level, themes=setup.themes and not guided)
    return address.write_view(view) | controls


def _arrive(page: str, everything: dict[str, str]) -> None:
    known = (*address.SAMPLE, *CONTROLS.get(page, ()), *(address.LESSON if page == LESSON else ()))
    given = {name: value for name, value in everything.items() if name in known}
    is_own = PROJECT in everything and _open_project(everything[PROJECT])
    # The lesson and the recorded figures are the same whoever's file the link's author had open.
    stands_alone = page in (LESSON, PAPERS) and bool(given)
    notes = [GONE] if PROJECT in everything and not (is_own or stands_alone) else []
    if not notes and session.is_open() and given == _view_fields(page):
        return  # a reload
    controls = read_controls(page, given)
    lesson = address.read_lesson(given) if page == LESSON and given else None
    # Controls alone act on no file of the visitor's but the one that the address names.
    needs_corpus = controls and page != PAPERS and PROJECT not in everything
    if given.keys() & address.SAMPLE or needs_corpus:
        if page in GUIDED and not given.keys() & address.ENSEMBLE:
            given.setdefault("keywords", "sample")
        model = session.project().setup.ensemble.encoder.model if session.is_open() else None
        view = address.read_view(given, model or DEFAULT_MODEL)
        notes += view.notes
        if unknown := everything.keys() - {PROJECT, *known}:
            message = (
                f"The link also has {', '.join(sorted(unknown))[:100]}, which this page ignores."
            )
            notes.append(message)
        link = Link(page, replace(view, notes=tuple(notes)), controls, lesson)
    elif notes:
        session.opened().notice = warning(GONE)
        return
    else:
        if lesson and not is_own and _has_other_model():
            session.open_sample()
        link = Link(page, None, controls, lesson)
    if _downloads(link):
        st.session_state[ASKING] = link
    else:
        _open(link)


def _has_other_model() -> bool:
    """Tell whether the visitor's own project would have the lesson read by another model."""
    in_use = session.project().setup.ensemble.encoder.model
    return in_use != DEFAULT_MODEL and limits.may_use(DEFAULT_MODEL)


def _open_project(id: str) -> bool:
    """Open a saved project, and tell whether this visitor has it."""
    if session.is_open() and session.opened().id == id:
        return True
    entry = next((entry for entry in session.entries() if entry.id == id), None)
    if entry:
        session.open_saved(entry)
    return entry is not None


def _open(link: Link) -> None:
    st.session_state[ASKING] = None
    if link.view:
        _open_view(link.view)
    set_by_link(link.page, link.controls)
    if link.lesson:
        session.widgets()["lesson"] = link.lesson


def _open_view(view: View) -> None:
    """Turn to a link's view, afresh in a new tab. Whatever the visitor had stays saved."""
    shown = view.settings, view.level, view.themes
    if session.is_open() and choices.untouched_sample(session.project()) == view.sample:
        session.update(choices.follow_link(session.project(), *shown))
    else:
        linked = choices.follow_link(choices.sample_project(view.sample), *shown)
        session.open_new(replace(linked.start(linked.setup, view.sample.name), view=linked.view))
    if view.notes:
        message: Notice = (warning if GONE in view.notes else note)(" ".join(view.notes))
        session.opened().notice = message


def _downloads(link: Link) -> list[ModelInfo]:
    """List the models other than the default that the link would fetch."""
    names = [
        *([link.view.settings.encoder.model] if link.view else []),
        *models_needed(link.controls),
    ]
    models = filter(None, map(offer, dict.fromkeys(names)))
    return [model for model in models if model.name != DEFAULT_MODEL and not local(model.name)]


def _ask(link: Link) -> None:
    st.title("Open this link?")
    if link.view:
        st.write(f"The link shows the {link.view.sample.name} sample.")
    for model in _downloads(link):
        say.warning(f"It needs {model.title}, a download of {model.download_mb:,} MB.")
    with st.container(horizontal=True):
        st.button("Keep what I have", on_click=st.session_state.update, args=({ASKING: None},))
        st.button("Open the link", type="primary", on_click=_open, args=(link,))
