import json
import shlex
import shutil

import numpy as np
import pandas as pd
import pytest

from engine import Result, TextstrataError, assign, cluster, guide, load, open_project
from engine.attentive.settings import Recipe
from engine.export import command as recipe
from engine.project.corrections import merge, move, rename, set_aside
from engine.views import maps
from tests.handmade import fixed
from tests.support import TOPICS, build_tiny_model, read_csv, topic_rows, write_csv

NEW = topic_rows(8, seed=1)
KEYWORDS = {topic: words.split()[:3] for topic, words in TOPICS.items()}


@pytest.fixture(params=["ensemble", "guided"])
def project(request, topics_csv, tiny):
    if request.param == "guided":
        return guide(topics_csv, keywords=KEYWORDS, model=tiny, recipe=Recipe(epochs=2))
    return cluster(topics_csv, k=3, model=tiny)


def cluster_of(result):
    """The commonest cluster of each topic."""
    topics = np.array(result.corpus.labels)
    return {t: int(pd.Series(result.labels[topics == t]).mode()[0]) for t in TOPICS}


def test_new_rows_join_their_topics_whatever_their_batch(project, tmp_path):
    project.save(path := tmp_path / "p.strata")
    texts, own = [text for text, _ in NEW], cluster_of(project)
    together = assign(path, texts)
    assert together.labels.tolist() == [own[topic] for _, topic in NEW]
    shutil.rmtree(tmp_path / "cache")
    for i in (0, 7):
        alone = assign(path, [texts[i], "soup " * 40])
        assert alone.labels[0] == together.labels[i]
        assert alone.confidence[0] == pytest.approx(together.confidence[i], abs=0.02)


def test_corrections_hold_for_own_rows_exactly_and_for_new_ones(project, topics_csv, tmp_path):
    own = cluster_of(project)
    saved = fixed(project._project, rename, own["food"], "Both")
    saved = fixed(saved, merge, own["food"], [own["space"]])
    saved = fixed(saved, set_aside, saved.result().clustering.members(own["sport"]))
    saved = fixed(saved, move, saved.result().clustering.members(own["food"])[:1], "Odd")
    edited = Result(saved.result(), saved)
    edited.save(path := tmp_path / "p.strata")
    assert assign(path, topics_csv).to_frame().equals(edited.to_frame())
    names = assign(path, [text for text, _ in NEW]).to_frame().cluster_name
    assert names.tolist() == ["Set aside" if topic == "sport" else "Both" for _, topic in NEW]


def test_another_model_of_the_same_shape_is_refused(project, tmp_path):
    with pytest.raises(TextstrataError, match="not the one that made these clusters"):
        assign(project, ["soup"], model=build_tiny_model(tmp_path / "other", seed=1))


def test_the_commands_save_report_and_assign(cli, topics_csv, tiny, tmp_path, monkeypatch):
    monkeypatch.setattr(maps, "layout", lambda x, _: x[:, :2])
    model = shutil.copytree(tiny, tmp_path / "model")
    saved, first, out = tmp_path / "p.strata", tmp_path / "first.csv", tmp_path / "out.parquet"
    outputs = ["--save", saved, "--out", first, "--report", tmp_path / "r.html", "--json"]
    assert cli("cluster", topics_csv, "--k", 3, "--model", model, *outputs).json["k"] == 3
    assert (tmp_path / "r.html").read_text().count("<circle") == 60

    shutil.rmtree(model)  # the project's own rows need neither the model nor the cache
    shutil.rmtree(tmp_path / "cache")
    assert cli("assign", saved, topics_csv, "--out", tmp_path / "own.csv").code == 0
    assert (tmp_path / "own.csv").read_bytes() == first.read_bytes()

    decoy = "A much longer remark, in plain prose, that a guess would take for the text: "
    rows = [(decoy + str(i), text, topic) for i, (text, topic) in enumerate([*NEW, ("", "")])]
    new = write_csv(tmp_path / "new.csv", ["remark", "text", "label"], rows)
    lost = cli("assign", saved, new)
    assert lost.code == 2
    assert "--model" in lost.err
    summary = cli("assign", saved, new, "--model", tiny, "--out", out, "--json").json
    assert summary["text_columns"] == ["text"]
    assert summary["scores"]["nmi"] == pytest.approx(1)
    assert pd.read_parquet(out).cluster.isna().tolist() == [False] * len(NEW) + [True]
    assert "input file" in cli("assign", saved, new, "--out", saved).err
    assert "not a textstrata project" in cli("assign", new, new).err


def test_the_reports_command_makes_the_result_again(cli, project, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    if keywords := recipe.keywords_file(project._result):
        assert json.loads(keywords) == KEYWORDS
        (tmp_path / recipe.KEYWORDS_FILE).write_text(keywords)
    words = shlex.split(recipe.command(project._result))[1:]
    run = cli(*words, "--out", "again.csv", "--save", "again.strata")
    assert run.code == 0, run.err
    assert [int(row["cluster"]) for row in read_csv("again.csv")] == project.labels.tolist()
    again = open_project("again.strata")._result
    assert again.run.config.settings == project._result.run.config.settings


def test_the_command_names_the_sample_and_how_the_file_was_read(topics_csv, tiny):
    result = cluster(load(topics_csv, sample=30, delimiter="comma"), k=2, model=tiny)._result
    assert "--sample 30" in recipe.command(result)
    assert "--delimiter comma" in recipe.command(result)
