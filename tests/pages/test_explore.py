import numpy as np
import pandas as pd
import pytest
from engine.project.store import project_bytes

from engine import TextstrataError, load
from engine.analysis import maps
from engine.attentive.seeds import read_seeds
from engine.attentive.settings import GuideSettings
from engine.embedding import layers
from engine.project.pipeline.ensemble import run_ensemble
from engine.runtime import cache, memo
from pages.exploring.html import VIEW
from pages.shared import projects, workspace
from tests.support import TOPICS, topic_rows

VIEWS = ("Map", "Read", "Search", "Your columns", "Export and save", "New rows")


@pytest.fixture(autouse=True)
def quick_map(monkeypatch):
    monkeypatch.setattr(maps, "layout", lambda x, _: np.pad(x, ((0, 0), (0, 1)))[:, :2])


def view(page, name):
    page.space.choices[VIEW] = name
    return page.settle()


def press(page, label):
    page.widget("button", label).click()
    return page.settle()


def shown(page):
    return page.space.recent[f"corrected {page.space.showing == 'guided'}"][1]


def rename(page, name):
    view(page, "Read").widget("text_input", "New name").set_value(name)
    return press(page, "Save the name")


def upload(page, monkeypatch, data):
    with monkeypatch.context() as patch:
        patch.setattr(workspace, "visitor", lambda: "visitor")
        projects.open_upload("p.strata", data)
    return page.settle()


def test_every_view_colour_and_column_draws(open_page):
    frame = pd.DataFrame(topic_rows(), columns=["text", "label"])
    days = pd.date_range("2024-01-01", periods=60).astype(str)
    page = open_page("explore", load(frame.assign(day=days, n=["", *range(59)])), k=3)
    for option in page.widget("selectbox", "Colour by").options:
        page.widget("selectbox", "Colour by").select(option)
        assert page.settle().app.get("plotly_chart")
    for column in ("label", "day", "n"):
        view(page, "Your columns").widget("selectbox", "Column").select(column)
        assert page.settle().app.get("plotly_chart")
    view(page, "Search").widget("text_input", "Search").set_value("rocket")
    listed = page.settle().app.dataframe[0].value.Text
    assert set(listed) == {text for text in frame.text if "rocket" in text.lower()}
    page.space.choices["way"] = "By meaning"
    page.widget("text_input", "Search").set_value("comet moon orbit planet")
    assert set(page.settle().app.dataframe[0].value.Class[:10]) == {"space"}
    assert "How the layers voted" in page.text


@pytest.mark.parametrize("texts", [["soup"], ["soup"] * 5, ["!", "?", "1", "😀"]])
def test_awkward_corpora_draw(open_page, texts):
    page = open_page("explore", load(texts))
    for name in VIEWS:
        assert 'role="alert"' not in view(page, name).text
    assert shown(page).clustering.sizes.sum() == len(texts)


def test_a_new_run_keeps_corrections_within_reach(open_page):
    page = rename(open_page("explore", k=3), "Mine")
    assert "Mine" in page.go("consensus").widget("selectbox", "Choose a block").options[0]
    page.space.change(k=4)  # and this run is cancelled
    page.space.stopped.add(run_ensemble.key(page.space.corpus.texts, page.space.settings))
    assert "keeps your 1 correction" in page.go("explore").text
    page.space.change(k=2)
    assert "keeps your 1 correction" in page.go("explore").text and "Mine" not in page.text
    press(page, "Go back to it")
    assert page.space.settings.k == 3 and "Mine" in page.text and "keeps your" not in page.text
    assert "Mine" not in press(page, "Undo").text and not page.space.drafts


def test_set_aside_run_again_and_undo(open_page):
    page = rename(open_page("explore", k=3), "Mine")
    press(press(page, "Read cluster 2"), "Set aside")
    assert "NMI (edited)" in page.text
    press(page, "Run again without them")
    assert (len(page.space.corpus), page.space.settings.k) == (40, 2) and "Mine" in page.text
    assert (shown(page).to_frame().cluster == -1).sum() == 20 and "keeps your" not in page.text
    assert (len(press(page, "Undo").space.corpus), shown(page).n_aside) == (60, 20)
    assert shown(press(page, "Undo")).n_aside == 0 and "Mine" in page.text


def test_a_project_of_both_methods_opens_with_no_model_and_overwrites_nothing(
    open_page, monkeypatch
):
    page = rename(open_page("explore", k=3), "Saved name")
    results = [shown(page)]
    seeds = read_seeds({topic: words.split()[:3] for topic, words in TOPICS.items()})
    page.space.guide = GuideSettings(seeds, encoder=page.space.settings.encoder)
    page.space.showing = "guided"
    results.append(shown(page.settle()))
    assert set(results[1].names) == set(TOPICS)
    page.space.showing = "ensemble"
    rename(page.settle(), "Later name")

    data = project_bytes(results)
    cache.clear()
    memo.forget()
    monkeypatch.setattr(layers, "locate", lambda *_: pytest.fail("the model was looked for"))
    monkeypatch.setattr(workspace.runner(), "_jobs", {})
    upload(page, monkeypatch, data)
    assert "Saved name" in page.text and "keeps your 2 corrections" in page.text
    for page.space.showing in ("guided", "ensemble"):
        for name in VIEWS:
            assert 'role="alert"' not in view(page, name).text
    assert page.go("consensus").app.get("plotly_chart")
    assert "Later name" in press(page.go("explore"), "Go back to it").text
    assert "Saved name" in shown(press(page, "Undo")).names

    monkeypatch.setenv("TEXTSTRATA_SHARED", "1")
    with pytest.raises(TextstrataError, match="does not offer the model"):
        upload(page, monkeypatch, data)


def test_workspaces_go_by_idleness_then_worth(monkeypatch):
    def space(name, idle, size=1, sample=None, **rest):
        return workspace.Workspace(name, None, None, sample, seen=-idle, weighed=(0, size), **rest)

    me = space("me", 0, 5)
    spaces = [
        space("edited", 90_000, 5, drafts={"a": None}),
        space("stale", 90_000),
        space("upload", 50, 5),
        space("sample", 1, sample="news"),
        me,
    ]
    order = ["stale", "sample", "upload", "edited"]
    for most, count in ((100, 1), (15, 2), (10, 3), (1, 4)):
        monkeypatch.setattr(workspace, "MAX_BYTES", most)
        assert [gone.owner for gone in workspace.surplus(spaces, me)] == order[:count]
