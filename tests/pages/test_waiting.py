import functools
import threading

import pytest

from engine import load
from engine.embedding.layers import EncoderConfig
from engine.ensemble.settings import Settings
from engine.pipeline import warm_up
from engine.pipeline.ensemble import run_ensemble
from engine.project import choices, preview
from engine.project.project import Project
from engine.project.setup import Setup
from tests.pages.conftest import Visit, wait_until


@pytest.fixture
def may_end(monkeypatch):
    """A run of all 60 texts has a preview of 36, and waits for this."""
    event, run = threading.Event(), run_ensemble.function

    def slow(texts, settings, progress):
        wait_until(lambda: len(texts) < 60 or progress("Held", 0, 0) or event.is_set())
        return run(texts, settings, progress=progress)

    monkeypatch.setattr(run_ensemble, "function", functools.wraps(run)(slow))
    monkeypatch.setattr(preview, "preview_size", lambda *_: 36)
    yield event
    event.set()


def unrun(entry, topics_csv, tiny):
    setup = Setup(load(topics_csv), Settings(k=3, encoder=EncoderConfig(tiny)))
    return Visit(entry, Project.start(setup, requested=False))


def test_a_long_run_has_a_preview_whose_names_it_inherits(entry, topics_csv, tiny, may_end):
    visit = unrun(entry, topics_csv, tiny).act(choices.start)
    for page in ("consensus", "explore"):
        visit.app.switch_page(f"pages/{page}.py")
        wait_until(lambda: visit.app.run() and "36 random documents of 60" in visit.text)
    visit.widget("text_input", "Its name").set_value("Mine").run()
    assert "Mine" in visit.text
    assert "An earlier run" not in visit.text
    may_end.set()
    assert "Preview" not in visit.settle().text
    assert len(visit.result.corpus) == 60
    assert "Mine" in visit.result.names


def test_a_run_begun_ahead_is_unseen_until_it_is_asked_for(entry, topics_csv, tiny, monkeypatch):
    monkeypatch.setattr(warm_up, "is_worth_a_guess", lambda _: True)
    visit = unrun(entry, topics_csv, tiny).settle()
    assert not visit.project.runs
    assert "have not been looked for yet" in visit.go("explore").text
    monkeypatch.setattr(preview, "make_run", None)  # it is not made again
    assert len(visit.press("Find the groups").result.names) == 3


def test_a_change_of_mind_overtakes_the_run_begun_ahead(entry, topics_csv, tiny, monkeypatch):
    monkeypatch.setattr(warm_up, "is_worth_a_guess", lambda _: True)
    visit = unrun(entry, topics_csv, tiny).set("number_input", "Number of clusters", 2)
    assert len(visit.press("Find the groups").result.names) == 2
