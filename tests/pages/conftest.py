import shutil
import time

import pytest
import streamlit as st
from streamlit.testing.v1 import AppTest

from engine import load
from engine.embedding.layers import EncoderConfig
from engine.ensemble.settings import Settings
from pages.shared import work, workspace
from tests.support import ROOT


class Visit:
    """A page of the app, without a browser, on a given corpus."""

    def __init__(self, entry, page, corpus, settings):
        self.space = workspace.Workspace("visitor", corpus, settings, None)
        workspace._registry()[0]["visitor"] = self.space
        self.app = AppTest.from_file(entry, default_timeout=120)
        self.app.session_state["visitor"] = "visitor"
        self.app.run()
        self.go(page)

    def go(self, page):
        self.app.switch_page(f"pages/{page}.py")
        return self.settle()

    def settle(self):
        """Run the page until it waits for no job."""
        while self.app.run().get("progress"):
            while work.runner().running():
                time.sleep(0.05)
        assert not self.app.exception
        return self

    def widget(self, kind, label):
        return next(w for w in getattr(self.app, kind) if w.label.startswith(label))

    @property
    def text(self):
        kinds = ("markdown", "caption", "subheader", "info", "warning", "text")
        said = [element.value for kind in kinds for element in getattr(self.app, kind)]
        return "\n".join([*said, *(element.proto.body for element in self.app.get("html"))])


@pytest.fixture
def open_page(tiny, topics_csv, tmp_path):
    # AppTest needs a script that calls main(), with the pages beside it.
    entry = tmp_path / "entry.py"
    entry.write_text("from app import main\nmain()\n")
    shutil.copytree(ROOT / "pages", tmp_path / "pages")

    def opened(page, corpus=None, **settings):
        chosen = Settings(encoder=EncoderConfig(tiny), **settings)
        return Visit(entry, page, corpus or load(topics_csv), chosen)

    yield opened
    st.cache_resource.clear()
