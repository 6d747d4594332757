"""Files of format 2 must open for good. Never write them, or version-2.json, again.

Commit cb659a4 wrote them from 60 rows of the comments sample, under the default model: clusters
with a correction of each kind and an adopted theme, themes with reviews, and a guided run. The JSON
has what that release gave for their own rows, and where it put 32 more.
"""

import json
from pathlib import Path

import pytest

from engine import assign, open_project
from engine.storage.files import open_file

HERE = Path(__file__).parent
THEN = json.loads((HERE / "version-2.json").read_text("utf-8"))

pytestmark = pytest.mark.parametrize("name", ["clusters", "themes", "guided"])


def test_it_opens_whole_with_no_model(name, monkeypatch):
    monkeypatch.setattr("engine.embedding.backends.encoder", None)
    path, then = HERE / f"version-2-{name}.strata", THEN[name]
    project = open_file(path)
    topics = project.finished().clustering
    assert open_project(path).themes == then["own"]
    assert [topics.names[c] for c in topics.in_use] == then["names"]
    assert list(topics.descriptions.values()) == then["descriptions"]
    assert project.history == then["history"]


def test_every_step_can_still_be_undone_and_redone(name):
    project = latest = open_file(HERE / f"version-2-{name}.strata")
    while project.history:
        project = project.undo()
    assert project.n_corrections == 0
    assert not project.finished().is_edited
    while project.undone:
        project = project.redo()
    assert project.finished().names == latest.finished().names


def test_new_rows_go_where_they_went_then_also_after_saving_again(name, tmp_path):
    old, then = HERE / f"version-2-{name}.strata", THEN[name]
    open_project(old).save(new := tmp_path / "again.strata")
    for path in (old, new):
        placed = assign(path, THEN["new"])
        assert placed.themes == then["placed"]
        assert placed.confidence == pytest.approx(then["confidence"], abs=0.02)
    assert open_project(new).themes == then["own"]
