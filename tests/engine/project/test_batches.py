"""Next month's file joins a project."""

import pandas as pd
import pytest

from engine import TextstrataError, assign, cluster, guide, load, open_project, themes
from engine.core.clustering import UNFIT
from engine.project import batches, choices
from engine.project.coding.choices import with_codebook
from engine.project.corrections import group, rename, set_aside
from engine.result import result_of
from tests.handmade import fixed
from tests.support import TOPICS, topic_rows, write_csv


def texts(topic, count, seed):
    return [text for text, label in topic_rows(count, seed) if label == topic]


FIRST = [*texts("food", 60, 0), *texts("space", 60, 0)]
SECOND = [*texts("sport", 20, 1), *texts("food", 30, 1), FIRST[0], ""]


@pytest.fixture
def earlier(tiny):
    """It knows nothing of sport."""
    project = cluster(FIRST, k=2, model=tiny)._project
    project = fixed(project, rename, int(project.result().labels[0]), "Meals")
    return result_of(fixed(project, set_aside, [0]))


def test_topics_keep_their_ids_names_and_rows_and_the_counts_add_up(earlier, tmp_path):
    earlier.add(SECOND).save(tmp_path / "p.strata")
    joined = open_project(tmp_path / "p.strata")
    before, after = earlier._result.clustering, joined._result.clustering
    assert after.topics[: before.k] == before.topics
    names = joined.to_frame().cluster_name
    assert names[:120].tolist() == earlier.to_frame().cluster_name.tolist()
    assert (names[120:140] == UNFIT).sum() >= 18
    assert (names[140:170] == "Meals").sum() >= 24
    assert names[170] == "Set aside"
    counts = batches.batch_counts(joined._result, "batch")
    assert counts.iloc[-1].tolist() == counts.iloc[:-1].sum().tolist() == [120, 51]
    assert joined.findings(by="batch").name.iloc[-1] == UNFIT
    assert joined._project.undo().finished().labels.tolist() == earlier.labels.tolist()
    assert len(joined._project.fitted("ensemble").corpus) == 120


def test_an_adopted_topic_holds_its_rows_and_takes_later_ones(earlier, tmp_path):
    project = earlier.add(SECOND)._project
    candidate = batches.open_candidates(project.finished())[0]
    with pytest.raises(TextstrataError, match="Another cluster is named"):
        batches.adopt(project, candidate, "Meals")
    adopted = result_of(batches.adopt(project, candidate, " Sport "))
    held = adopted.to_frame().query("cluster_name == 'Sport'").index
    assert held.tolist() == candidate.documents.tolist()
    adopted.save(tmp_path / "p.strata")
    again = assign(tmp_path / "p.strata", adopted.corpus.texts.at(candidate.documents[:1]))
    assert again.themes == [["Sport"]]
    assert adopted.add(texts("food", 5, 3)).to_frame().batch.nunique() == 3


def test_a_theme_adopted_into_a_codebook_holds_all_its_rows(tiny):
    project = with_codebook(themes(FIRST, k=2, model=tiny)._project)
    joined = result_of(project).add(SECOND)
    assert joined.themes[:120] == result_of(project).themes
    candidate = batches.open_candidates(joined._result)[0]
    adopted = result_of(batches.adopt(joined._project, candidate, "Sport"))
    assert all(adopted.themes[document] == ["Sport"] for document in candidate.documents)


def test_running_again_on_all_batches_keeps_the_persons_work(earlier):
    project = choices.change_settings(batches.refit(earlier.add(SECOND)._project), k=3).run()
    names = result_of(project).to_frame().cluster_name
    assert set(names[1:60]) == {"Meals"}
    assert names[[0, 170]].tolist() == ["Set aside"] * 2
    assert UNFIT not in set(names)


def test_a_guided_project_takes_a_batch(tiny, tmp_path):
    keywords = {topic: TOPICS[topic].split()[:3] for topic in ("food", "space")}
    guide(FIRST, keywords, model=tiny).add(texts("space", 10, 2)).save(tmp_path / "p.strata")
    joined = open_project(tmp_path / "p.strata")
    assert joined.themes[120:].count(["space"]) >= 8
    assert len(joined.fits_seed) == 130


def test_the_command_saves_the_project_with_the_new_rows(cli, earlier, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    earlier.save("p.strata")
    write_csv("may.csv", ["answer", "site"], [[text, "North"] for text in SECOND])
    run = cli("assign", "p.strata", "may.csv", "--save", "both.strata")
    assert run.code == 0, run.err
    frame = open_project("both.strata").to_frame()
    assert frame.text.tolist() == [*FIRST, *SECOND]
    assert frame.site.tolist() == [""] * 120 + ["North"] * 52
    assert set(frame.batch[120:]) == {"may.csv"}


def test_a_batch_that_the_filter_empties_is_refused(tiny):
    frame = pd.DataFrame({"text": FIRST, "site": "North"})
    earlier = cluster(load(frame, text="text", where="site = North"), k=2, model=tiny)
    with pytest.raises(TextstrataError, match="filter"):
        earlier.add(frame.assign(site="South"))


def test_unfit_rows_of_a_later_batch_follow_the_earlier_ones_to_their_parent(earlier, tmp_path):
    project = earlier.add(SECOND).project
    names = project.result().names
    grouped = fixed(project, group, [names.index(UNFIT), names.index("Meals")], "Both")
    result_of(grouped).add(["qq zz xx yy", "zz zz qq 77", "0 1 2 3"]).save(tmp_path / "p.strata")
    opened = open_project(tmp_path / "p.strata")
    above = opened.levels[opened._result.level - 1]
    coarse, fine = (level.to_frame().cluster_name for level in (above, opened))
    assert (fine[-3:] == UNFIT).any()
    assert set(coarse[fine == UNFIT]) == {"Both"}


def test_a_batch_is_sampled_and_counted_once_as_the_first_file_was(tiny):
    frame = pd.DataFrame({"text": FIRST, "id": range(120)})
    once = cluster(load(frame[:100], text="text", once=True), k=2, model=tiny)
    assert once.add(frame[80:]).corpus.rows[100:].tolist() == list(range(120, 140))
    sampled = cluster(load(frame[:100], text="text", sample=50), k=2, model=tiny)
    assert len(sampled.add(frame[100:]).corpus) == 60


def test_the_report_tells_of_every_file_and_of_the_corrections(earlier, tmp_path):
    write_csv(tmp_path / "may.csv", ["text"], [[text] for text in SECOND[20:40]])
    earlier.add(tmp_path / "may.csv").report(tmp_path / "r.html")
    report = (tmp_path / "r.html").read_text("utf-8")
    assert "may.csv" in report
    assert "An analyst then corrected" in report
    assert "the first file alone" in report
