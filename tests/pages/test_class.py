"""Ten visitors at once. Each page is drawn while the others' work is under way."""

import threading
import time

from streamlit.testing.v1 import AppTest

from engine import load
from engine.ensemble.settings import Settings
from engine.project.pipeline.ensemble import run_ensemble
from engine.runtime import jobs
from pages.shared import workspace


def test_a_class_queues_visibly_and_equal_jobs_are_done_once(
    open_page, topics_csv, tmp_path, monkeypatch
):
    first = open_page("consensus", k=3)
    finished = first.space.jobs["ensemble"].result
    release, begun = threading.Event(), []

    def slow(texts, settings, progress):
        begun.append(settings.seed)
        while not release.wait(0.02):
            progress("Working", 1, 2)
        return finished

    slow.__qualname__ = run_ensemble.function.__qualname__
    slow.__annotations__ = run_ensemble.function.__annotations__
    monkeypatch.setattr(run_ensemble, "function", slow)
    monkeypatch.setattr(jobs, "QUICK_SECONDS", 0.01)
    apps = []
    try:
        for n in range(10):  # pairs of pupils ask for the same thing
            settings = Settings(k=3, seed=1 + n // 2, encoder=first.space.settings.encoder)
            space = workspace.Workspace(f"pupil {n}", load(topics_csv), settings, None)
            workspace._registry()[0][space.owner] = space
            apps.append(AppTest.from_file(tmp_path / "entry.py", default_timeout=120))
            apps[-1].session_state["visitor"] = space.owner
            apps[-1].run().switch_page("pages/consensus.py").run()
        while not workspace.runner().ahead_of(space.jobs["ensemble"]):
            time.sleep(0.02)
        bars = [app.run().get("progress")[0].proto.text for app in apps]
        assert [bar.startswith("Queued") for bar in bars] == [False] * 6 + [True] * 4
        assert "place 2" in bars[-1]
        assert first.app.run().metric and not first.app.get("progress")
    finally:
        release.set()
    while workspace.runner().running():
        time.sleep(0.02)
    assert sorted(begun) == [1, 2, 3, 4, 5]
    assert all(app.run().metric and not app.exception for app in apps)
