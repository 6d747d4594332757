"""Choices, runs and corrections as steps, none of which loses work."""

import io
from dataclasses import replace

import numpy as np
import pytest

from engine import Recipe, load
from engine.attentive.seeds import read_seeds
from engine.core.clustering import ASIDE
from engine.core.progress import silent
from engine.corpus.selection import Selection
from engine.embedding.layers import EncoderConfig
from engine.export.tables import result_frame
from engine.project import choices
from engine.project.carrying import lost_names
from engine.project.corrections import merge, move, rename, set_aside
from engine.project.running import make_run, run_project
from engine.storage.files import file_bytes, read_file
from tests.handmade import finish, fixed, topic_project
from tests.support import TOPICS

KEYWORDS = {topic: words.split()[:3] for topic, words in TOPICS.items()}


@pytest.fixture
def project():
    return topic_project(remark=[f"remark number {n}" for n in range(62)])


def names_by_text(project):
    result = project.result()
    return {t: result.clustering.name(c) for t, c in zip(result.units.texts, result.labels)}  # noqa: B905


def trained(project, guide):
    project = choices.train(project, guide)
    return project.with_run(make_run(project.setup.requests["guided"], silent))


def test_names_moves_and_setting_aside_outlive_a_run(project):
    members = project.result().clustering.members
    project = fixed(fixed(project, rename, 2, "Sport"), move, members(0)[3:5], 2)
    project = fixed(fixed(project, move, members(1)[3:4], "Odd"), set_aside, members(1)[5:8])
    again = finish(choices.change_settings(project, seed=1), numbers=(2, 0, 1))
    own = {"Sport", "Odd", "Set aside"}
    kept = {text: name for text, name in names_by_text(project).items() if name in own}
    assert {text: name for text, name in names_by_text(again).items() if name in own} == kept
    assert "Odd" not in again.undo().result().names


def test_a_name_passes_to_no_cluster_that_is_mostly_other_texts(project):
    project = fixed(project, rename, 2, "Sport")
    joined = finish(choices.change_settings(project, k=1), numbers=(0, 0, 0))
    assert "Sport" not in joined.result().names
    ((setup, earlier),) = joined.earlier
    assert "Sport" in earlier.names and lost_names(earlier, joined.result()) == ["Sport"]
    assert names_by_text(choices.go_back(joined, setup)) == names_by_text(project)


def test_rows_set_aside_stay_in_the_export_through_another_run(project):
    food = project.result().clustering.members(0)
    aside = fixed(fixed(project, rename, 2, "Sport"), set_aside, food)
    without = finish(choices.run_without_aside(aside, aside.result()), numbers=(9, 1, 0))
    assert (without.setup.ensemble.k, without.result().names[0]) == (2, "Sport")
    assert without.result().notices == ()
    for frame in map(result_frame, (aside.result(), without.result())):
        marked = frame[frame.cluster == ASIDE]
        assert len(frame) == 62 and marked.index.tolist() == food.tolist()
        assert set(marked.cluster_name) == {"Set aside"} and marked.confidence.isna().all()
    assert without.undo().revision == aside.revision

    again = choices.run_with_all_rows(without)
    whole = again.result()
    assert (whole.labels == project.result().labels).all() and whole.names[2] == "Sport"
    assert len(again.history) == len(without.history) + 1
    assert again.undo().revision == without.revision


def test_another_text_column_has_no_result_and_the_first_keeps_its_own(project):
    project = fixed(project, merge, 0, [1])
    other = choices.select(project, ["remark"], Selection())
    assert other.result() is None and not other.setup.started
    assert names_by_text(other.undo()) == names_by_text(project)
    assert names_by_text(choices.select(other, ["text"], Selection())) == names_by_text(project)


def test_each_question_keeps_its_own_settings_and_run_also_in_the_file(project):
    other = choices.change_settings(choices.select(project, ["remark"], Selection()), k=2)
    other = read_file("p.strata", io.BytesIO(file_bytes(finish(other))))
    back = choices.select(other, ["text"], Selection())
    assert back.setup.ensemble.k == 3 and names_by_text(back) == names_by_text(project)
    assert choices.select(back, ["remark"], Selection()).result().run.settings.k == 2


def test_another_label_column_needs_no_run(project):
    unlabelled = choices.choose_label(project, None).result()
    assert unlabelled.run is project.result().run and unlabelled.scores is None


def test_a_row_of_changes_to_the_settings_is_one_step(project):
    changed = choices.change_settings(choices.change_settings(project, k=4), k=5)
    assert len(changed.history) == 1 and changed.undo().setup is project.setup
    assert choices.change_settings(changed, k=3).history == []


def test_filling_the_seeds_can_be_undone(project):
    typed = choices.type_seeds(project, read_seeds(KEYWORDS))
    filled = choices.fill_seeds(typed, read_seeds({"a": ["x"], "b": ["y"]}), "a file")
    assert filled.undo().setup.seeds == read_seeds(KEYWORDS)


def test_a_name_outlives_retraining_and_the_model_outlives_the_ensemble(topics_csv, tiny):
    guide = choices.guide_settings(KEYWORDS, None, None, 0, EncoderConfig(tiny), Recipe(epochs=1))
    project = run_project(choices.guided_setup(load(topics_csv), guide), silent)
    again = trained(fixed(project, rename, 1, "Stars"), replace(guide, seed=1))
    assert again.result().names == ("food", "Stars", "sport")
    assert choices.start(again).result("guided").names == again.result().names

    seeds = (guide.seeds[0], replace(guide.seeds[1], name="Cosmos"), guide.seeds[2])
    assert trained(again, replace(guide, seeds=seeds)).result().names[1] == "Cosmos"


def test_training_again_follows_a_changed_vectors_file(topics_csv, tmp_path):
    def write(groups):
        lines = (
            f"{word} {' '.join(map(str, np.eye(4)[group] + 0.01 * i))}"
            for group, words in zip(groups, TOPICS.values(), strict=True)
            for i, word in enumerate(words.split())
        )
        (tmp_path / "v.txt").write_text("\n".join(lines))

    write((0, 1, 2))
    guide = choices.guide_settings(KEYWORDS, None, tmp_path / "v.txt", 0, EncoderConfig(), "stable")
    project = run_project(choices.guided_setup(load(topics_csv), guide), silent)
    assert choices.train(project, guide).result().run is project.result().run
    write((3, 1, 2))
    assert choices.train(project, guide).result() is None
    models = (p.result().run.guided.model for p in (project, trained(project, guide)))
    assert len({model.digest for model in models}) == 2
