import pandas as pd
import pytest
import streamlit as st

from engine import TextstrataError, load
from engine.attentive.seeds import read_seeds
from engine.attentive.settings import GuideSettings
from engine.corpus.read import parse_tables
from engine.embedding import layers
from engine.export.tables import csv_bytes, result_frame
from engine.project import choices
from engine.runtime import cache, memo
from engine.storage.files import file_bytes, read_upload
from pages.explore_parts import new_rows
from pages.explore_parts.html import VIEW
from tests.pages.conftest import Visit
from tests.support import TOPICS, topic_rows

VIEWS = ("Map", "Tree", "Read", "Search", "Unusual", "Export and save", "New rows")


def view(page, name):
    page.widgets[VIEW] = name
    return page.settle()


def rename(page, name):
    view(page, "Read").widget("text_input", "New name").set_value(name)
    return page.press("Save the name")


def test_every_view_and_colour_draws(open_page):
    frame = pd.DataFrame(topic_rows(), columns=["text", "label"])
    days = pd.date_range("2024-01-01", periods=60).astype(str)
    page = open_page("explore", load(frame.assign(day=days, n=["", *range(59)])), k=3)
    for place in range(len(page.widget("selectbox", "Colour by").options)):
        page.widget("selectbox", "Colour by").set_value(place)
        assert page.settle().app.get("plotly_chart")
    view(page, "Search").widget("text_input", "Search").set_value("rocket")
    listed = page.settle().app.dataframe[0].value.Text
    assert set(listed) == {text for text in frame.text if "rocket" in text.lower()}
    page.widgets["way"] = "By meaning"
    page.widget("text_input", "Search").set_value("comet moon orbit planet")
    assert set(page.settle().app.dataframe[0].value.Class[:10]) == {"space"}
    assert "How the layers voted" in page.text


@pytest.mark.parametrize("texts", [["soup"], ["soup"] * 5, ["!", "?", "1", "😀"]])
def test_awkward_corpora_draw(open_page, texts):
    page = open_page("explore", load(texts))
    for name in VIEWS:
        assert 'role="alert"' not in view(page, name).text
    assert page.result.clustering.sizes.sum() == len(texts)


def test_a_new_run_takes_over_names_and_keeps_a_merge_within_reach(open_page):
    page = rename(open_page("explore", k=3), "Mine")
    assert "Mine" in " ".join(page.go("consensus").widget("selectbox", "In view").options)
    page.act(choices.change_settings, seed=1).go("explore")
    assert "Mine" in page.text
    assert "keeps your" not in page.text

    page.press("Merge them").act(choices.change_settings, k=4)
    page.state["waiting"].stopped.add(page.project.setup.configs["ensemble"].key)
    assert "keeps your 2 corrections" in page.settle().text
    assert "Cancelled" in page.text
    assert "keeps your 2 corrections" in page.press("Resume").text
    assert len(page.press("Go back to it").result.clustering.in_use) == 2
    assert "keeps your" not in page.text


@pytest.mark.parametrize("k", [3, None])
def test_set_aside_run_again_and_all_rows_again(open_page, k):
    page = rename(open_page("explore", k=k), "Mine").press("Read cluster 2").press("Set aside")
    assert "NMI (edited)" in page.text
    page.press("Run again without them")
    assert len(page.result.labels) == 40
    assert "Mine" in page.text
    assert "keeps your" not in page.text
    assert (result_frame(page.result).cluster == -1).sum() == 20
    assert (len(page.press("Undo").result.labels), page.result.n_aside) == (60, 20)
    page.press("Redo").press("Run with all rows again")
    assert (len(page.result.labels), page.result.n_aside) == (60, 0)
    assert "Mine" in page.text


def test_every_page_downloads_the_corrected_rows(open_page, monkeypatch):
    page, offered = view(open_page("explore", k=3), "Read").press("Merge them"), []
    monkeypatch.setattr(st, "download_button", lambda _, data, *__, **___: offered.append(data))
    assert "as the method found them" in page.go("consensus").text
    assert offered[-1]() == csv_bytes(result_frame(page.result))


def test_a_new_tab_and_a_new_server_find_the_work(open_page, entry):
    page = rename(open_page("explore", k=3), "Mine")
    st.cache_resource.clear()
    assert "Mine" in Visit(entry).go("explore").text
    assert Visit(entry, visitor="stranger").project.sample == "news"
    assert Visit(entry).project.result().run.map is not None
    assert page.result.run.map is not None


def test_a_batch_joins_once_its_text_column_is_known(open_page, entry):
    page = view(open_page("explore", k=3), "New rows")
    page.widgets[new_rows.ARRIVING] = parse_tables([("may.csv", b"answer,n\nsoup and bread,1\n")])
    assert "may.csv has no column" in page.settle().text
    page.set("multiselect", "Its text columns", ["answer"])
    assert page.app.dataframe[-1].value.iloc[-1].tolist() == [60, 1]
    assert len(Visit(entry).go("explore").result.corpus) == 61
    assert "before another file joined" in page.go("consensus").text
    assert len(page.go("explore").press("Undo").result.corpus) == 60


def test_a_project_of_both_methods_opens_with_no_model(open_page, entry, monkeypatch):
    page = rename(open_page("explore", k=3), "Saved name")
    seeds = read_seeds({topic: words.split()[:3] for topic, words in TOPICS.items()})
    page.act(choices.train, GuideSettings(seeds, encoder=page.project.setup.ensemble.encoder))
    assert set(page.settle().result.names) == set(TOPICS)
    data = file_bytes(page.project)

    cache.clear()
    memo.forget()
    st.cache_resource.clear()
    monkeypatch.setattr(layers, "locate", lambda *_: pytest.fail("the model was looked for"))
    page = Visit(entry, read_upload("p.strata", data)).go("explore")
    for kind in ("guided", "ensemble"):
        for name in VIEWS:
            assert (
                'role="alert"'
                not in view(
                    page.act(lambda project, kind: project.show(kind=kind), kind), name
                ).text
            )
    assert "Saved name" in page.text
    assert page.go("consensus").app.get("plotly_chart")

    monkeypatch.setenv("TEXTSTRATA_SHARED", "1")
    with pytest.raises(TextstrataError, match="does not offer the model"):
        read_upload("p.strata", data)
