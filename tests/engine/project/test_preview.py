import numpy as np
import pytest

from engine import load
from engine.core.clustering import ASIDE
from engine.core.progress import silent
from engine.embedding.layers import EncoderConfig
from engine.ensemble.settings import Settings
from engine.project import corrections, preview
from engine.project.preview import correct_preview, preview_result, preview_then_run
from engine.project.project import Project
from engine.project.setup import Setup
from engine.storage.stores import default_store


@pytest.fixture
def project(topics_csv, tiny):
    return Project.start(Setup(load(topics_csv), Settings(k=3, encoder=EncoderConfig(tiny))))


@pytest.fixture
def runs(project, monkeypatch):
    monkeypatch.setattr(preview, "preview_size", lambda *_: 36)
    return list(preview_then_run(project.setup, silent))


@pytest.mark.parametrize(
    ("n", "seconds", "size"),
    [(900, 3, None), (900, 10, 180), (900, 5, None), (900, 999, 60), (12_000, 0, 1000)],
)
def test_only_a_long_run_has_a_preview_and_that_is_short(monkeypatch, n, seconds, size):
    monkeypatch.setattr(preview, "estimate_seconds", lambda *_: seconds)
    setup = Setup(load([f"text {i}" for i in range(n)]))
    assert preview.preview_size(setup, silent) == size


def test_a_preview_shows_the_rows_that_its_selection_names(project, runs, topics_csv):
    shown = preview_result(project, runs[0])
    assert shown.corpus.texts == load(topics_csv, sample=36).texts
    assert shown.corpus.selection.sample == 36
    assert preview_result(project, runs[1]) is None


def test_corrections_of_a_preview_outlast_a_restart_and_pass_to_the_full_result(project, runs):
    first, full = runs
    shown = preview_result(project, first)
    named, (aside, moved, *_) = shown.clustering.members(0), shown.clustering.members(1)
    for change, *arguments in (
        (corrections.rename, 0, "Mine"),
        (corrections.set_aside, np.array([aside])),
        (corrections.move, np.array([moved]), "Apart"),
    ):
        shown = preview_result(project, first)
        project = correct_preview(project, shown, change(shown, *arguments))
    default_store().save("visitor", "0" * 16, project)
    project = default_store().load("visitor", "0" * 16)
    assert "Mine" in preview_result(project).names
    assert len(project.history) == 3

    result, rows = project.with_run(full).result(), shown.corpus.rows
    assert len(result.corpus) == 60
    assert np.bincount(result.labels[rows[named]]).argmax() == result.names.index("Mine")
    assert result.labels[rows[aside]] == ASIDE
    assert result.names[result.labels[rows[moved]]] == "Apart"


def test_the_name_of_a_broad_preview_passes_to_its_largest_part(project, monkeypatch):
    monkeypatch.setattr(preview, "preview_size", lambda *_: 15)  # too few for two clusters
    first, full = preview_then_run(project.setup, silent)
    shown = preview_result(project, first)
    assert len(shown.names) == 1
    project = correct_preview(project, shown, corrections.rename(shown, 0, "Mine"))
    result = project.with_run(full).result()
    held = np.bincount(result.labels[shown.corpus.rows])
    assert held.max() < 8  # no cluster has most of its texts
    assert result.names[held.argmax()] == "Mine"


def test_a_correction_that_crosses_the_full_result_is_kept_and_can_be_undone(project, runs):
    shown, project = preview_result(project, runs[0]), project.with_run(runs[1])
    project = correct_preview(project, shown, corrections.rename(shown, 0, "Mine"))
    assert "Mine" in project.result().names
    assert "Mine" not in project.undo().result().names


def test_a_sample_that_cannot_be_clustered_does_not_stop_the_run(tiny, monkeypatch):
    monkeypatch.setattr(preview, "preview_size", lambda *_: 24)
    corpus = load(["the same answer"] * 5000 + ["a goal", "a loan", "a cake"])
    setup = Setup(corpus, Settings(k=3, encoder=EncoderConfig(tiny)))
    (run,) = preview_then_run(setup, silent)
    assert run.key == setup.configs["ensemble"].key
