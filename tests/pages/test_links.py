"""Links, as a new tab brings them. The pages behind them wait for no model."""

from dataclasses import replace

import numpy as np
import pytest
import streamlit as st
from engine.project.result import Result
from streamlit.testing.v1 import AppTest

from engine import load
from engine.attentive.seeds import read_seeds
from engine.attentive.settings import GuideSettings
from engine.core.clustering import Clustering
from engine.corpus.samples import SAMPLES
from engine.ensemble.settings import Settings
from engine.teaching.lesson.choices import Choices
from pages.shared import links, workspace

NEWS = SAMPLES["news"]
TYPED = GuideSettings(read_seeds({"a": ["goal"], "b": ["vote"]}))


def script(page):
    from types import SimpleNamespace

    import streamlit as st

    from pages.shared import frame

    frame.show(SimpleNamespace(url_path=page, run=lambda: st.title("The page")))


def tab(page, **query):
    app = AppTest.from_function(script, args=(page,), default_timeout=60)
    app.session_state["visitor"] = "visitor"
    app.query_params.update(query)
    assert not app.run().exception
    return app


def press(app, label):
    assert not next(b for b in app.button if b.label == label).click().run().exception
    return app


def said(app):
    return " ".join(element.proto.body for element in app.main.get("html"))


def is_asking(app):
    return app.title[0].value == "Open this link?"


@pytest.fixture
def space():
    made = workspace.Workspace("visitor", NEWS.corpus(), Settings(k=6), "news")
    workspace._registry()[0]["visitor"] = made
    yield made
    st.cache_resource.clear()


def test_the_address_follows_the_settings_and_brings_them_back(space):
    app = tab("consensus")
    assert app.query_params == {"sample": "news", "method": Settings().method, "k": "6"}
    space.change(method="paper", k=None, k_range=(3, 9), dimensions=20, tau=1.5, seed=4)
    wanted, link = space.settings, app.run().query_params
    space.use(SAMPLES["comments"].corpus(), Settings(), "comments")
    assert tab("consensus", **link).query_params == link
    assert (space.sample, space.corpus, space.settings) == ("news", NEWS.corpus(), wanted)
    assert space.choices["source"] == "sample news"


def test_an_address_that_is_out_of_date_does_not_undo_a_change(space):
    app = tab("layers", sample="news", k="4")
    space.change(k=9)
    assert app.run().query_params["k"] == "9"


def test_a_wrong_link_says_why_and_changes_nothing(space):
    app = tab("layers", sample="comments", k="<b>many</b>")
    assert "Its k is &#x27;&lt;b&gt;many&lt;/b&gt;&#x27;. Give a whole number" in said(app.run())
    assert (space.sample, space.settings) == ("news", Settings(k=6))
    assert "not opened" not in said(press(app, "Dismiss"))


def test_an_upload_has_a_bare_address_and_is_not_replaced_unasked(space, topics_csv):
    corpus = load(topics_csv)
    space.upload, space.choices["source"] = corpus.table, "upload"
    assert tab("").query_params == {}
    assert is_asking(tab("layers", sample="comments"))
    space.use(corpus, Settings(k=3))
    assert [tab(page).query_params for page in ("explore", "seeds", "how-it-works")] == [{}] * 3

    app = tab("layers", sample="comments")
    assert is_asking(app) and "topics.csv" in said(app) and space.corpus is corpus
    assert press(app, "Keep what I have").query_params == {}
    assert space.corpus is corpus and not is_asking(app)

    press(tab("layers", sample="comments"), "Open the link")
    assert (space.sample, space.upload) == ("comments", corpus.table)


def test_corrections_outlive_a_reload_and_a_link(space):
    n = len(space.corpus)
    found = Clustering(np.zeros(n, dtype=int), np.ones(n), ("all",))
    draft = workspace.Draft(Result(space.corpus, found, {}, ensemble=(space.settings, None)))
    space.drafts["key"] = draft
    assert not is_asking(tab("explore", **tab("explore").query_params))
    assert not is_asking(tab("explore", sample="news"))
    app = tab("explore", sample="news", k="3")
    assert is_asking(app) and "corrected" in said(app) and space.settings.k == 6
    press(app, "Open the link")
    assert (space.settings.k, space.drafts) == (3, {"key": draft})


def test_the_attention_pages_open_with_the_samples_keywords(space):
    link = tab("attention", sample="comments", seed="2").query_params
    seeds = read_seeds(SAMPLES["comments"].keywords)
    assert (space.guide, space.showing) == (GuideSettings(seeds, seed=2), "guided")
    assert link == {"sample": "comments", "keywords": "sample", "seed": "2"}
    assert tab("explore").query_params == link
    tab("explore", **tab("layers").query_params)
    assert space.showing == "ensemble" and space.guide.seeds == seeds


def test_typed_keywords_stay_in_their_browser(space):
    space.guide = TYPED
    link = tab("seeds").query_params
    assert link == {"sample": "news", "keywords": "own"}
    assert not is_asking(tab("seeds", **link)) and not is_asking(tab("layers", k="3"))
    assert is_asking(tab("seeds", keywords="sample")) and is_asking(tab("", sample="comments"))
    assert space.guide == TYPED
    space.guide = None
    assert "keywords of their own" in said(tab("seeds", **link))
    assert space.guide == replace(TYPED, seeds=read_seeds(NEWS.keywords))


def test_a_link_starts_no_large_download_unasked(space, monkeypatch):
    monkeypatch.setattr(links, "local", lambda name: None)
    app = tab("layers", model="roberta-large")
    assert "1,422 MB" in said(app) and space.settings == Settings(k=6)
    assert press(app, "Open the link").query_params["model"] == "roberta-large"


def test_a_link_to_the_lesson_carries_its_step_and_leaves_an_upload_alone(space, topics_csv):
    assert tab("how-it-works", step="3", lesson_dimensions="12").query_params["step"] == "3"
    assert space.choices["lesson"] == Choices(step=3, dimensions=12)
    assert "step is 11. Give 1 to 10" in said(tab("how-it-works", step="11"))
    space.use(load(topics_csv), Settings())
    assert not is_asking(tab("how-it-works", step="5"))
    assert (space.sample, space.choices["lesson"]) == (None, Choices(step=5))
