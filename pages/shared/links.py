"""Keep a sample's view in the address, and open the view that an address names."""

from dataclasses import replace

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from engine import TextstrataError
from engine.attentive.settings import GuideSettings
from engine.core.catalog import DEFAULT_MODEL, offer
from engine.corpus.samples import SAMPLES
from engine.embedding.checkpoint import local
from engine.ensemble.settings import Settings
from engine.teaching import address
from engine.teaching.address import View
from engine.teaching.lesson.choices import Choices

from . import say
from .guided import guide_in_use
from .work import withdraw
from .workspace import Workspace, workspace

CORPUS, EXPLORE, LESSON = "", "explore", "how-it-works"
GUIDED = ("seeds", "attention")
SEEN, WAITING, NOTICE = "link page", "link waiting", "link notice"  # in the tab's session


def receive(page: str) -> bool:
    """Open the link that this tab came by. False while the visitor is being asked about it."""
    state = st.session_state
    # Only a new tab and the Back button bring a link. Any other rerun repeats an address of ours,
    # and may repeat one that is out of date.
    arrived = SEEN not in state or getattr(get_script_run_ctx(), "is_history_navigation", False)
    if arrived or state[SEEN] != page:
        state[SEEN], state[WAITING], state[NOTICE] = page, None, None
    if arrived:
        try:
            _arrive(page, st.query_params.to_dict())
        except TextstrataError as error:
            state[NOTICE] = say.error, f"This link was not opened, and nothing changed. {error}"
    if state[WAITING]:
        _ask(*state[WAITING])
        return False
    if state[NOTICE]:
        box, message = state[NOTICE]
        with st.container(horizontal=True, vertical_alignment="center", key="notice"):
            box(message)
            st.button("Dismiss", on_click=state.update, args=({NOTICE: None},))
    return True


def publish(page: str) -> None:
    """Bring the address up to date."""
    if (fields := _fields(workspace(), page)) != st.query_params.to_dict():
        st.query_params.from_dict(fields)


def _fields(space: Workspace, page: str) -> dict[str, str]:
    view = _in_view(space, page)
    lesson = address.write_lesson(space.choices.get("lesson", Choices())) if page == LESSON else {}
    return address.write_view(view) | lesson if view else {}


def _in_view(space: Workspace, page: str) -> View | None:
    """None for anything but an untouched sample."""
    own_source = f"sample {space.sample}"
    if not space.sample or (
        page == CORPUS and space.choices.get("source", own_source) != own_source
    ):
        return None
    guided = page in GUIDED or (page == EXPLORE and space.showing == "guided")
    return View(SAMPLES[space.sample], (guided and guide_in_use()) or space.settings)


def _arrive(page: str, everything: dict[str, str]) -> None:
    space = workspace()
    known = (*address.SAMPLE, *(address.LESSON if page == LESSON else ()))
    given = {name: value for name, value in everything.items() if name in known}
    if not given or given == _fields(space, page):  # no link, or a reload
        return
    if page in GUIDED and not given.keys() & address.ENSEMBLE:
        given.setdefault("keywords", "sample")
    lesson = address.read_lesson(given) if page == LESSON else None
    named = given.keys() & address.SAMPLE
    view = address.read_view(given, space.settings.encoder.model) if named else None
    if lesson:
        space.choices["lesson"] = lesson
    if view is None:
        return
    if unknown := everything.keys() - known:
        note = f"The link also has {', '.join(sorted(unknown))[:100]}, which this page ignores."
        view = replace(view, notes=(*view.notes, note))
    if reasons := [*_work_in_the_way(space, view), *_download(view)]:
        st.session_state[WAITING] = view, reasons, page
    else:
        _open(view, page)


def _after(space: Workspace, view: View) -> tuple[Settings, GuideSettings | None]:
    """The settings of both methods once the link is open. On its own sample, the other's stay."""
    same = space.sample == view.sample.name
    if isinstance(view.settings, Settings):
        return view.settings, space.guide if same else None
    settings = space.settings if same else Settings(k=view.sample.k)
    return replace(settings, encoder=view.settings.encoder), view.settings


def _work_in_the_way(space: Workspace, view: View) -> list[str]:
    """What the visitor would no longer see."""
    settings, guide = _after(space, view)
    elsewhere = space.sample != view.sample.name
    replaced = [
        old
        for old, new in ((space.settings, settings), (space.guide, guide))
        if old and (elsewhere or old != new)
    ]
    runs = [
        run[0]
        for draft in space.drafts.values()
        if draft.result.corpus.texts == space.corpus.texts
        and (run := draft.result.ensemble or draft.result.guided)
    ]
    reasons = []
    chosen = space.upload if space.choices.get("source") == "upload" else None
    if table := chosen if space.sample else space.corpus.table:
        kept = " Your upload stays on offer on the Corpus page." if space.upload else ""
        reasons.append(f"It would take the place of {table.name}.{kept}")
    if any(run in replaced for run in runs):
        reasons.append(
            "It would take the place of a result that you have corrected. The Explore page keeps "
            "the corrections, and offers a way back to them."
        )
    goes = space.guide if space.guide in replaced else None
    if goes and (not space.sample or address.is_own(View(SAMPLES[space.sample], goes))):
        reasons.append(
            "It would replace your keywords and their training. To keep the keywords, download "
            "them from the Seeds page first."
        )
    return reasons


def _download(view: View) -> list[str]:
    model = offer(view.settings.encoder.model)
    if not model or model.name == DEFAULT_MODEL or local(model.name):
        return []
    return [f"It needs {model.title}, a download of {model.download_mb:,} MB."]


def _ask(view: View, reasons: list[str], page: str) -> None:
    st.title("Open this link?")
    st.write(f"The link shows the {view.sample.name} sample.")
    for reason in reasons:
        say.warning(reason)
    with st.container(horizontal=True):
        st.button("Keep what I have", on_click=st.session_state.update, args=({WAITING: None},))
        st.button("Open the link", type="primary", on_click=_open, args=(view, page))


def _open(view: View, page: str) -> None:
    space, sample = workspace(), view.sample
    settings, guide = _after(space, view)
    if space.sample != sample.name:
        withdraw(list(space.jobs))
        space.use(sample.corpus(), settings, sample.name)
    space.settings, space.guide = settings, guide
    if isinstance(view.settings, GuideSettings):
        space.showing = "guided"
    elif page not in GUIDED:
        space.showing = "ensemble"
    # The Corpus page remembers its own controls.
    this, encoder = sample.corpus().table.digest, settings.encoder
    for name in ("text", "label", "rows"):
        space.choices.pop(f"{name} {this}", None)
    space.choices |= {"source": f"sample {sample.name}", f"k {this}": settings.k}
    space.choices |= {"model": encoder.model, "whole": encoder.whole, "exact": encoder.exact}
    notice = (say.note, " ".join(view.notes)) if view.notes else None
    st.session_state.update({WAITING: None, NOTICE: notice})
