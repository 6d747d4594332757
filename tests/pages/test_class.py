"""Ten visitors at once. Each page is drawn while the others' work is under way."""

import functools
import threading
from dataclasses import replace

from engine.pipeline.ensemble import run_ensemble
from engine.project.project import Project
from engine.runtime import jobs
from pages.shared import work
from tests.pages.conftest import Visit, wait_until


def test_a_class_queues_visibly_and_equal_jobs_are_done_once(open_page, entry, monkeypatch):
    first = open_page("consensus", k=3)
    setup, release, begun = first.project.setup, threading.Event(), []

    def slow(texts, settings, progress):
        begun.append(settings.seed)
        wait_until(lambda: progress("Working", 1, 2) or release.wait(0.02))
        return first.result.run.consensus

    monkeypatch.setattr(run_ensemble, "function", functools.wraps(run_ensemble.function)(slow))
    monkeypatch.setattr(jobs, "QUICK_SECONDS", 0.01)
    pupils = []
    try:
        for n in range(10):  # pairs of pupils ask for the same thing
            own = replace(setup, ensemble=replace(setup.ensemble, seed=1 + n // 2))
            pupils.append(Visit(entry, Project.start(own), f"pupil {n}"))
            pupils[-1].app.switch_page("pages/consensus.py").run()
        wait_until(lambda: work.runner().ahead_of(pupils[-1].state["waiting"].jobs["ensemble"]))
        bars = [pupil.app.run().get("progress")[0].proto.text for pupil in pupils]
        assert [bar.startswith("Queued") for bar in bars] == [False] * 6 + [True] * 4
        assert "place 2" in bars[-1]
        assert first.app.run().metric
        assert not first.app.get("progress")
    finally:
        release.set()
    assert all(pupil.settle().app.metric for pupil in pupils)
    assert sorted(begun) == [1, 2, 3, 4, 5]
