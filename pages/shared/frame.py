"""What surrounds every page."""

from pathlib import Path
from urllib.parse import parse_qsl

import streamlit as st

from engine.core.catalog import title
from engine.core.wording import counted, shorten

from . import links, say, session, study, visitors, work

SCRIPT = Path(__file__).with_suffix(".js").read_text(encoding="utf-8")
STYLE = """<style>
[data-testid=stMainBlockContainer] {padding: 3rem 2.5rem 4rem; max-width: 1400px}
.st-key-notices:has([role]) {margin-top: 1.25rem}
.st-key-heading {margin-top: 1.25rem}
.st-key-figures > div {flex: 0 0 auto; width: auto}
.st-key-panels > div {min-width: 300px}
[data-testid=stColumn]:has([data-testid=stPlotlyChart]) {min-width: 300px}
h1 {font-size: 2rem !important} h3 {font-size: 1.3rem !important}
.st-key-browser {display: none}
[data-testid=stCaptionContainer] {opacity: .8}  /* Streamlit's .6 has a contrast of 3.9 to 1 */
.ts-refusal {
  position: fixed; left: var(--refusal-x, 40%); top: var(--refusal-y, 4rem); z-index: 2000000;
  translate: 0 var(--refusal-shift, 0); max-width: min(420px, 95vw); padding: .6rem 1rem;
  border-radius: .5rem; background: #a4161a; color: white; box-shadow: 0 2px 12px #0006;
  white-space: pre-wrap; overflow-wrap: anywhere;
}
.st-key-refusal, div:has(> .st-key-refusal) {position: absolute}
</style>"""


def show(page: st.Page) -> None:
    """Open a link, say which project is in use, then run the page."""
    st.html(STYLE)
    with st.container(key="notices"):  # always there, so that a notice moves no other element
        free = links.receive(page.url_path, _address_from_history(page))
        _notices()
        study.say_if_deleted()
        study.choose_question()
    with st.sidebar:
        _in_use()
        _rerun_on_reconnecting()
        if session.store().folder is None:
            visitors.note_work(session.has_work())
    if not free:
        return
    session.remember_widgets()
    links.publish(page.url_path)  # a page that waits for a job does not return
    try:
        with say.refusals():
            page.run()
    finally:  # after the first page, which would otherwise share the processor with it
        work.warm_up_once()
    links.publish(page.url_path)


def _address_from_history(page: st.Page) -> dict[str, str] | None:
    """Run the frame's script. Return the query if Back or Forward has just changed only that."""
    script = st.components.v2.component("frame", js=SCRIPT)
    query = script(key="browser", data=page.url_path, on_address_change=lambda: None).address
    return dict(parse_qsl(query[1:], keep_blank_values=True)) if isinstance(query, str) else None


@st.fragment(run_every=24 * 60 * 60)
def _rerun_on_reconnecting() -> None:
    """Set a timer, which makes a page ask a restarted server for its address at once.

    Otherwise it waits for a click, and one on another page's link would drop the project's id.
    """


def _notices() -> None:
    opened = session.opened()
    with st.container(key="refusal"):
        if refusal := st.session_state.pop(session.REFUSAL, None):
            say.beside_control(refusal)
    if opened.notice:
        with st.container(horizontal=True, vertical_alignment="center"):
            say.notice(opened.notice)
            st.button("Dismiss", on_click=setattr, args=(opened, "notice", None))


def _in_use() -> None:
    project = session.project()
    name = f"The {project.sample} sample (model-written)" if project.sample else project.table.name
    documents = counted(len(project.setup.corpus), "document")
    question = shorten(project.setup.corpus.title, 80)
    encoder = project.setup.configs[project.kind].settings.encoder
    say.small(f"In use\n{name}\n“{question}”\n{documents}\nModel: {title(encoder.model)}")
