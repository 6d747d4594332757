"""Layers, Consensus and the paper's corpora, against what the run holds."""

from dataclasses import replace
from itertools import combinations

import numpy as np
import pandas as pd
import pytest

from engine import load
from engine.core.clustering import Clustering, Tree, make_topics
from engine.corpus.selection import Selection
from engine.pipeline import ensemble
from engine.project import choices
from engine.project.coding.choices import choose_themes
from engine.teaching.recorded import experiments
from pages.charts import saving
from pages.shared import work
from tests.handmade import topic_project
from tests.pages.conftest import Visit
from tests.pages.figures import figures, tables
from tests.support import topic_rows


def listed(visit, nth=0):
    return sorted(visit.app.dataframe[nth].value.Row - 1)


def click_targets(figure):
    return [tuple(data) for data in figure["data"][-1]["customdata"]]


@pytest.fixture
def nested(entry):
    """Food and space under one parent, and sport under another."""
    project = topic_project()
    run = project.result().run
    (fine,) = run.tree.levels
    coarse = Clustering(fine.labels // 2, fine.confidence, make_topics(["Indoors <b>", "Outdoors"]))
    project = project.with_run(replace(run, tree=Tree((coarse, fine), 1)))
    return Visit(entry, project).go("consensus")


def test_the_heatmap_counts_votes_with_each_family_together(nested):
    run = nested.result.run
    rows = nested.app.dataframe[0].value.Row.to_numpy() - 1
    for level in run.tree.levels:
        assert np.count_nonzero(np.diff(level.labels[rows])) == level.k - 1
    votes = sum(m.labels[rows, None] == m.labels[rows] for m in run.consensus.members)
    heatmap = figures(nested)[0]
    assert np.array_equal(heatmap["data"][0]["z"], votes)
    for axis in ("xaxis", "yaxis"):
        names = [name.replace("<br>", " ") for name in heatmap["layout"][axis]["ticktext"]]
        assert names == list(run.tree.levels[1].names)


def test_every_block_lists_all_its_documents_and_back_undoes_the_zoom(nested):
    levels = nested.result.run.tree.levels
    zooms = set(click_targets(figures(nested)[0]))
    assert {(0, 0), (0, 1), (1, 0), (1, 1), (1, 2), (1, 0, 2)} <= zooms
    for level, *clusters in sorted(zooms):
        nested.widgets["block"] = level, *clusters
        inside = np.flatnonzero(np.isin(levels[level].labels, clusters)).tolist()
        assert listed(nested.settle()) == inside
        assert figures(nested)[0]["data"][0]["z"].shape == (len(inside), len(inside))
    assert len(listed(nested.press("Back"))) == 62
    assert "block" not in nested.widgets


def test_the_matrix_takes_any_level_and_a_cell_lists_its_documents(nested):
    classes, coarse = nested.result.corpus.labels, nested.result.run.tree.levels[0]
    nested.app.button_group(key="depth").set_value(1)
    matrix = figures(nested.settle())[1]
    assert nested.widget("metric", "Clusters at this level").value == "2"
    assert "Indoors &lt;b&gt;" in " ".join(matrix["layout"]["xaxis"]["ticktext"])
    crossed = pd.crosstab(np.array(classes), coarse.labels)
    down = matrix["layout"]["yaxis"]["ticktext"]
    assert np.array_equal(matrix["data"][0]["z"], crossed.loc[down])
    for row, column in click_targets(matrix):
        nested.widgets["cell"] = row, column
        wanted = [i for i, name in enumerate(classes) if name == down[row]]
        assert listed(nested.settle(), 1) == wanted


def test_a_block_that_the_run_lacks_shows_the_whole_matrix(nested):
    nested.widgets.update(block=(1, 7), cell=(9, 9), depth=5, against=99)
    assert len(listed(nested.settle())) == 62
    assert len(nested.app.dataframe) == 1


def test_the_range_that_was_searched_stands_beside_k(open_page):
    visit = open_page("consensus", method="paper", k_range=(2, 5))
    shown = {metric.label: metric.value for metric in visit.app.metric}
    assert shown["Clusters found, k̂"] == str(visit.result.unedited.k)
    assert (shown["Known classes, k"], shown["Range searched"]) == ("3", "2 to 5")


def test_a_band_lists_the_documents_that_two_groups_share(open_page):
    visit = open_page("layers", method="paper", k=5)
    first, second = (member.labels for member in visit.result.run.consensus.members[:2])
    shared = {tuple(rows) for rows in pd.Series(first).groupby([first, second]).indices.values()}
    found = set()
    for band in {key for key in click_targets(figures(visit)[1]) if key[0] == 0}:
        found.add(tuple(listed(visit.set("selectbox", "Band", band))))
    assert found == shared
    assert len(shared) > 5


def test_flat_curves_are_explained(open_page):
    assert "The curves are flat because k is 1." in open_page("layers", k=1).text


def test_the_views_count_passages_when_a_run_has_themes(open_page):
    rows = topic_rows()
    joined = [(f"{a} {b}", topic) for (a, topic), (b, _) in zip(rows, rows[::-1], strict=True)]
    visit = open_page("corpus", load(pd.DataFrame(joined, columns=["text", "label"])), k=3)
    visit.act(choose_themes, True, start=True).go("consensus")
    n, texts = len(visit.result.units), visit.result.unit_corpus.texts
    assert n > 60
    assert f"voted {n} passages" in visit.text
    assert sorted(visit.app.dataframe[0].value.Text) == sorted(texts)
    assert figures(visit)[1]["data"][0]["z"].sum() == n
    assert f"of {n} passages stay with one cluster" in visit.go("layers").text
    visit.set("selectbox", "Band", click_targets(figures(visit)[1])[0])
    assert set(visit.app.dataframe[0].value.Text) <= set(texts)
    visit.widgets["runs"] = 1
    assert f"{n} passages ·" in visit.go("compare").text


def test_every_chart_saves_numbers(open_page, monkeypatch):
    saved, button = {}, saving.st.download_button

    def record(label, data, *rest, **options):
        if label == "↓ CSV":
            saved[options["key"]] = data().decode("utf-8-sig").splitlines()
        return button(label, data, *rest, **options)

    monkeypatch.setattr(saving.st, "download_button", record)
    visit = open_page("corpus")
    visit.widgets.update(runs=1, experiment="bbc.bert-base")
    for page in ("layers", "consensus", "compare", "papers"):
        saved.clear()
        assert len(figures(visit.go(page))) == len(saved) > 1
        assert [key for key, lines in saved.items() if len(lines) < 2] in ([], ["csv communities"])
    bbc = saved["csv confusion bbc.bert-base"]
    assert sum(int(cell) for line in bbc[1:] for cell in line.split(",")[1:]) == 2225


def test_a_costly_choice_does_not_follow_to_other_texts(open_page, monkeypatch):
    frame = pd.DataFrame(topic_rows(), columns=["text", "label"])
    visit = open_page("layers", load(frame.assign(other=frame.text + " goal"), text="text"), k=3)
    visit.widgets["runs"] = 1
    visit.go("compare").widgets.update(overlay=["google-bert/bert-base-cased"], paper=True, runs=9)
    visit.act(choices.select, ["other"], Selection())
    for page in ("layers", "compare"):
        assert "have not been looked for yet" in visit.go(page).text
    assert not {"overlay", "paper", "runs"} & visit.widgets.keys()


def test_the_papers_corpora_are_shown_without_computing(open_page, monkeypatch):
    visit = open_page("corpus")
    monkeypatch.setattr(work, "perform", lambda *_: pytest.fail("it started a job"))
    monkeypatch.setattr(ensemble.run_ensemble, "function", None)
    for name, cell in experiments().items():
        visit.widgets["experiment"] = name
        assert len(figures(visit.go("papers"))) == 2 * bool(cell.layers) + bool(cell.heatmap)
    assert "Recorded" in visit.text
    assert "publish no results" in visit.text
    visit.widgets["experiment"] = "bbc.bert-base"
    visit.go("papers")
    before = tables(visit)
    visit.app.button_group(key="run").set_value(1)
    assert not np.array_equal(tables(visit.settle())[-1], before[-1])


def test_the_first_page_offers_three_ways_in(open_page):
    visit = open_page("corpus")
    assert all(way in visit.text for way in ("My own file", "The papers", "The lesson"))
    assert "paper's corpora" in visit.press("See the figures").app.title[0].value
    assert "Which texts belong together?" in visit.go("corpus").press("Start the lesson").text


def test_too_many_clusters_for_a_graph_give_the_most_mixed_pairs(open_page):
    visit = open_page("consensus", k=20)
    run, (bars,) = visit.result.run, figures(visit)[3]["data"]
    votes = np.mean([m.labels[:, None] == m.labels for m in run.consensus.members], axis=0)
    groups = [run.consensus.partition.members(c) for c in range(20)]
    shares = sorted((votes[np.ix_(a, b)].mean() for a, b in combinations(groups, 2)), reverse=True)
    assert list(bars["x"][:3]) == pytest.approx(shares[:3], abs=1e-4)
