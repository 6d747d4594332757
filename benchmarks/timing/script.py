"""A page of the app with a project open, and no browser."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from unittest.mock import patch

from streamlit.testing.v1 import AppTest

from engine.project.project import Project
from engine.storage.autosave import OpenProject
from pages.shared import session

PAGES = Path(__file__).parents[2] / "pages"


@contextmanager
def opened_page(name: str, project: Project) -> Iterator[AppTest]:
    """Drawn as far as its tabs."""
    with tempfile.TemporaryDirectory() as place, patch.dict(os.environ, TEXTSTRATA_DATA=place):
        (script := Path(place, "entry.py")).write_text("from app import main\nmain()\n")
        shutil.copytree(PAGES, Path(place, "pages"))
        app = AppTest.from_file(script, default_timeout=300)
        opened = OpenProject(session.store(), "visitor", project)
        for key, value in {"visitor": "visitor", session.OPEN: opened, session.WIDGETS: {}}.items():
            app.session_state[key] = value
        app.switch_page(f"pages/{name}.py").run()
        while not app.tabs:
            assert not app.exception
            app.run()
        yield app
