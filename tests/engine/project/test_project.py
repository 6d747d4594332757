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
from engine.pipeline.running import make_run
from engine.project import choices
from engine.project.carrying import lost_names
from engine.project.coding.choices import type_codebook
from engine.project.corrections import merge, move, rename, set_aside, split
from engine.project.naming import reword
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
    return project.with_run(make_run(project.setup.configs["guided"], silent))


def test_names_moves_and_setting_aside_outlive_a_run(project):
    members = project.result().clustering.members
    project = fixed(fixed(project, rename, 2, "Sport"), move, members(0)[3:5], 2)
    project = fixed(fixed(project, move, members(1)[3:4], "Odd"), set_aside, members(1)[5:8])
    again = finish(choices.change_settings(project, seed=1), numbers=(2, 0, 1))
    own = {"Sport", "Odd", "Set aside"}
    kept = {text: name for text, name in names_by_text(project).items() if name in own}
    assert {text: name for text, name in names_by_text(again).items() if name in own} == kept
    assert again.undo().revision == project.revision


def test_a_name_passes_to_no_cluster_that_is_mostly_other_texts(project):
    project = fixed(project, rename, 2, "Sport")
    joined = finish(choices.change_settings(project, k=1), numbers=(0, 0, 0))
    assert "Sport" not in joined.result().names
    ((setup, earlier),) = joined.earlier
    assert "Sport" in earlier.names
    assert lost_names(earlier, joined.result()) == ["Sport"]
    assert names_by_text(choices.go_back(joined, setup, "ensemble")) == names_by_text(project)


def test_rows_set_aside_stay_in_the_export_through_another_run(project):
    food = project.result().clustering.members(0)
    aside = fixed(fixed(project, rename, 2, "Sport"), set_aside, food)
    without = finish(choices.run_without_aside(aside, aside.result()), numbers=(9, 1, 0))
    assert (without.setup.ensemble.k, without.result().names[0]) == (2, "Sport")
    assert without.result().notices == ()
    for frame in map(result_frame, (aside.result(), without.result())):
        marked = frame[frame.cluster == ASIDE]
        assert len(frame) == 62
        assert marked.index.tolist() == food.tolist()
        assert set(marked.cluster_name) == {"Set aside"}
        assert marked.confidence.isna().all()
    assert without.undo().revision == aside.revision

    again = choices.run_with_all_rows(without)
    whole = again.result()
    assert (whole.labels == project.result().labels).all()
    assert whole.names[2] == "Sport"
    assert len(again.history) == len(without.history) + 1
    assert again.undo().revision == without.revision


def test_another_text_column_has_no_result_and_the_first_keeps_its_own(project):
    project = fixed(project, merge, 0, [1])
    other = choices.select(project, ["remark"], Selection())
    assert other.result() is None
    assert not other.is_requested
    assert names_by_text(other.undo()) == names_by_text(project)
    assert names_by_text(choices.select(other, ["text"], Selection())) == names_by_text(project)


def test_each_question_keeps_its_own_settings_and_run_also_in_the_file(project):
    other = choices.change_settings(choices.select(project, ["remark"], Selection()), k=2)
    other = read_file("p.strata", io.BytesIO(file_bytes(finish(other))))
    back = choices.select(other, ["text"], Selection())
    assert back.setup.ensemble.k == 3
    assert names_by_text(back) == names_by_text(project)
    assert choices.select(back, ["remark"], Selection()).result().run.settings.k == 2


def test_another_label_column_needs_no_run(project):
    unlabelled = choices.choose_label(project, None).result()
    assert unlabelled.run is project.result().run
    assert unlabelled.scores is None


def test_a_row_of_changes_to_the_settings_is_one_step(project):
    changed = choices.change_settings(choices.change_settings(project, k=4), k=5)
    assert len(changed.history) == 1
    assert changed.undo().setup is project.setup
    assert choices.change_settings(changed, k=3).history == []


def test_filling_the_seeds_can_be_undone(project):
    typed = type_codebook(project, read_seeds(KEYWORDS))
    filled = choices.fill_seeds(typed, read_seeds({"a": ["x"], "b": ["y"]}), "a file")
    assert filled.undo().setup.seeds == typed.setup.seeds != filled.setup.seeds


def test_a_name_outlives_retraining_and_the_model_outlives_the_ensemble(topics_csv, tiny):
    guide = choices.guide_settings(KEYWORDS, None, None, 0, EncoderConfig(tiny), Recipe(epochs=1))
    project = choices.guided_project(load(topics_csv), guide).run()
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
    project = choices.guided_project(load(topics_csv), guide).run()
    assert choices.train(project, guide).result().run is project.result().run
    write((3, 1, 2))
    assert choices.train(project, guide).result() is None
    models = (p.result().run.guided.model for p in (project, trained(project, guide)))
    assert len({model.digest for model in models}) == 2


def test_choices_stay_when_the_rows_or_the_question_change(project):
    chosen = choices.change_settings(choices.change_cleaning(project, ["links"], []), k=2)
    for text, selection in (
        (["text"], Selection(where=("label != food",))),
        (["text"], Selection(once=True)),
        (["text"], Selection(sample=30)),
        (["remark"], Selection()),
        (["text"], Selection()),
    ):
        chosen = choices.select(chosen, text, selection)
        assert chosen.setup.ensemble.k == 2
        assert "links" not in chosen.setup.cleaning.kinds


def test_choices_that_wait_for_a_run_go_along_to_a_question_that_has_one(project):
    waiting = choices.change_settings(choices.select(project, ["remark"], Selection()), k=2)
    assert choices.select(waiting, ["text"], Selection()).setup.ensemble.k == 2


def test_a_description_follows_its_cluster_and_goes_when_it_is_taken_back(project):
    described = fixed(project, reword, {}, {2: "All about games."})
    again = finish(choices.change_settings(described, seed=1), numbers=(2, 0, 1))
    assert again.result().clustering.descriptions == {1: "All about games."}
    back = choices.change_settings(fixed(again, reword, {}, {1: ""}), seed=0)
    assert back.result().run is project.result().run
    assert back.result().clustering.descriptions == {}


@pytest.mark.parametrize("run_without", [False, True])
def test_rows_stay_aside_through_any_filters(project, run_without):
    members = project.result().clustering.members
    rows = [*members(0)[3:5].tolist(), *members(1)[3:5].tolist()]
    project = fixed(project, set_aside, np.array(rows))
    if run_without:
        project = finish(choices.run_without_aside(project, project.result()))
    for where, expected in (
        (("label != food",), rows[2:]),
        (("label != space",), rows[:2]),
        ((), rows),
    ):
        project = finish(choices.select(project, ["text"], Selection(where=where)))
        frame = result_frame(project.result())
        assert frame.index[frame.cluster == ASIDE].tolist() == sorted(expected)


def test_a_name_that_a_filter_hid_comes_back_with_its_texts(project):
    project = fixed(project, rename, 0, "Meals")
    hidden = finish(choices.select(project, ["text"], Selection(where=("label != food",))))
    hidden = fixed(hidden, rename, 2, "Games")
    shown = finish(choices.select(hidden, ["text"], Selection(where=("label != space",))))
    assert (shown.result().names[0], shown.result().names[2]) == ("Meals", "Games")


def test_a_cluster_that_is_the_same_at_two_levels_has_one_name(project):
    project = fixed(fixed(project, split, 0, 2), reword, {2: "Games"}, {2: "Of all kinds."})
    for level in project.result().tree.levels:
        assert (level.names[2], level.descriptions[2]) == ("Games", "Of all kinds.")
    parts = fixed(project, rename, 0, "Soup").result().tree.levels
    assert [level.names[0] == "Soup" for level in parts] == [False, True]


def test_looking_is_no_step(project):
    renamed = fixed(fixed(project, split, 0, 2), rename, 2, "Games")
    looked = renamed.undo().show_level(0).show(kind="guided")
    assert looked.revision == renamed.undo().revision
    assert looked.redo().revision == renamed.revision
    assert looked.redo().result().level == 0


def test_a_filter_on_dates_follows_their_type():
    dated = topic_project(date=["01/02/2024", "02/01/2024"] * 31)
    dated = choices.set_column_type(dated, "date", "day first")
    dated = choices.select(dated, ["text"], Selection(where=("date >= 2024-02",)))
    assert dated.setup.corpus.rows.tolist() == list(range(0, 62, 2))
    turned = choices.set_column_type(dated, "date", "month first")
    assert turned.setup.corpus.rows.tolist() == list(range(1, 62, 2))
