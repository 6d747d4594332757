"""What surrounds every page."""

import streamlit as st
from streamlit.navigation.page import StreamlitPage

from engine import TextstrataError
from engine.core.catalog import title

from . import links, say
from .workspace import workspace

STYLE = """<style>
[data-testid=stMainBlockContainer] {padding: 3rem 2.5rem 4rem; max-width: 1400px}
.st-key-notice {margin-top: 1.25rem}
.st-key-panels > div {min-width: 300px}
[data-testid=stColumn]:has([data-testid=stPlotlyChart]) {min-width: 300px}
h1 {font-size: 2rem !important} h3 {font-size: 1.3rem !important}
</style>"""


def show(page: StreamlitPage) -> None:
    """Open a link, say which corpus is in use, then run the page."""
    space = workspace()
    st.html(STYLE)
    with st.container():  # always there, so that a notice does not move the page's elements
        free = links.receive(page.url_path)
    with st.sidebar:
        name = f"The {space.sample} sample (model-written)" if space.sample else None
        say.small(
            f"In use\n{name or space.corpus.table.name}\n{len(space.corpus):,} documents\n"
            f"Model: {title(space.settings.encoder.model)}"
        )
    if not free:
        return
    links.publish(page.url_path)  # a page that waits for a job does not return
    try:
        page.run()
    except TextstrataError as error:
        say.error(str(error))
    links.publish(page.url_path)
