import shutil
import time

import numpy as np
import pytest
import streamlit as st
from streamlit.testing.v1 import AppTest

from engine import load
from engine.embedding.layers import EncoderConfig
from engine.ensemble.settings import Settings
from engine.project.project import Project
from engine.project.setup import Setup
from engine.storage.autosave import OpenProject
from engine.views import maps
from pages.shared import session, work
from tests.support import ROOT

PATIENCE_SECONDS = 240


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)


class Visit:
    """A tab of the app, without a browser. With no project, it is a returning visitor's."""

    def __init__(self, entry, project=None, visitor="visitor"):
        self.app = AppTest.from_file(entry, default_timeout=PATIENCE_SECONDS)
        self.state = self.app.session_state
        self.state["visitor"] = visitor
        if project:
            self.state[session.OPEN] = OpenProject(session.store(), visitor, project)
            self.state[session.WIDGETS] = {}
        self.app.run()

    @property
    def project(self):
        return self.state[session.OPEN].project

    @property
    def result(self):
        return self.project.result()

    @property
    def widgets(self):
        return self.state[session.WIDGETS]

    def act(self, change, *arguments, **keywords):
        self.state[session.OPEN].update(change(self.project, *arguments, **keywords))
        return self

    def go(self, page):
        self.app.switch_page(f"pages/{page}.py")
        return self.settle()

    def settle(self):
        """Run the page until it waits for no job."""

        def is_drawn():
            wait_until(lambda: not work.runner().running())
            return not self.app.run().get("progress")

        wait_until(is_drawn)
        assert not self.app.exception
        return self

    def widget(self, kind, label):
        return next(w for w in getattr(self.app, kind) if w.label.startswith(label))

    def press(self, label):
        self.widget("button", label).click()
        return self.settle()

    def set(self, kind, label, value):
        self.widget(kind, label).set_value(value)
        return self.settle()

    @property
    def markup(self):
        """What the browser reads as Markdown or HTML."""
        kinds = ("markdown", "caption", "subheader", "info", "warning")
        said = [element.value for kind in kinds for element in getattr(self.app, kind)]
        return "\n".join([*said, *(element.proto.body for element in self.app.get("html"))])

    @property
    def text(self):
        return "\n".join([self.markup, *(element.value for element in self.app.text)])


@pytest.fixture(autouse=True)
def quick_map(monkeypatch):
    monkeypatch.setattr(maps, "layout", lambda x, _: np.pad(x, ((0, 0), (0, 1)))[:, :2])


@pytest.fixture
def entry(tmp_path):
    """AppTest needs a script that calls main(), with the pages beside it."""
    (script := tmp_path / "entry.py").write_text("from app import main\nmain()\n")
    shutil.copytree(ROOT / "pages", tmp_path / "pages")
    yield script
    st.cache_resource.clear()


@pytest.fixture
def open_page(entry, tiny, topics_csv):
    def opened(page, corpus=None, **settings):
        setup = Setup(corpus or load(topics_csv), Settings(encoder=EncoderConfig(tiny), **settings))
        return Visit(entry, Project.start(setup)).go(page)

    return opened
