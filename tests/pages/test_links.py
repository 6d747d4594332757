"""Links, as a new tab brings them. The pages behind them wait for no model."""

from dataclasses import replace
from urllib.parse import parse_qsl

import pytest
import streamlit as st
from streamlit.testing.v1 import AppTest

from engine.attentive.seeds import read_seeds
from engine.attentive.settings import GuideSettings
from engine.core.catalog import DEFAULT_MODEL, PAPER_MODEL
from engine.corpus.samples import SAMPLES
from engine.embedding.layers import EncoderConfig
from engine.ensemble.settings import Settings
from engine.project import choices
from engine.project.coding.choices import type_codebook
from engine.storage.autosave import OpenProject
from engine.teaching.lesson.choices import Choices
from pages.shared import links, session
from tests.handmade import topic_project

NEWS = SAMPLES["news"]
TYPED = GuideSettings(read_seeds({"a": ["goal"], "b": ["vote"]}))


@pytest.fixture(autouse=True)
def new_server():
    yield
    st.cache_resource.clear()


def script(page):
    from types import SimpleNamespace

    import streamlit as st

    from pages.shared import frame

    frame.show(SimpleNamespace(url_path=page, run=lambda: st.title("The page")))


def tab(page, visitor="visitor", **query):
    app = AppTest.from_function(script, args=(page,), default_timeout=60)
    app.session_state["visitor"] = visitor
    app.query_params.update(query)
    assert not app.run().exception
    return app


def project_of(app):
    return app.session_state[session.OPEN].project


def act(app, change, *arguments, **keywords):
    app.session_state[session.OPEN].update(change(project_of(app), *arguments, **keywords))
    return app.run()


def press(app, label):
    assert not next(b for b in app.button if b.label == label).click().run().exception
    return app


def said(app):
    return " ".join(element.proto.body for element in app.main.get("html"))


@pytest.fixture
def upload():
    opened = OpenProject(session.store(), "visitor", topic_project())
    opened.save()
    return opened


def test_the_address_follows_the_settings_and_brings_them_back():
    app = tab("consensus")
    assert app.query_params == {"sample": "news", "method": "refined", "k": "6"}
    wanted = Settings("paper", k_range=(3, 9), dimensions=20, tau=1.5, seed=4)
    link = act(app, choices.change_settings, **vars(wanted)).query_params
    pupil = tab("consensus", "pupil", **link)
    assert pupil.query_params == link
    assert project_of(pupil).setup.ensemble == wanted


def test_an_address_that_is_out_of_date_does_not_undo_a_change():
    app = tab("layers", sample="news", k="4")
    assert act(app, choices.change_settings, k=9).query_params["k"] == "9"


def test_two_links_in_two_tabs_keep_their_own_views():
    first, second = tab("layers", sample="news", k="4"), tab("layers", sample="comments")
    act(second, choices.change_settings, k=3)
    assert first.run().query_params == {"sample": "news", "method": "refined", "k": "4"}


def test_a_wrong_link_says_why_and_changes_nothing():
    app = tab("layers", sample="comments", k="<b>many</b>")
    assert "Its k is &#39;&lt;b&gt;many&lt;/b&gt;&#39;. Give a whole number" in said(app.run())
    assert (project_of(app).sample, project_of(app).setup.ensemble) == ("news", Settings(k=6))
    assert "not opened" not in said(press(app, "Dismiss"))


def test_an_upload_is_found_again_by_its_visitor_alone_and_no_link_replaces_it(upload):
    address = {"project": upload.id}
    assert [tab(page).query_params for page in ("", "explore", "seeds")] == [address] * 3
    assert project_of(tab("layers", sample="comments")).sample == "comments"
    assert project_of(tab("explore", **address)).revision == upload.project.revision
    stranger = tab("explore", "stranger", **address)
    assert "is not here" in said(stranger)
    assert project_of(stranger).sample == "news"
    assert "is not here" in said(tab("explore", project="../../x"))


def test_the_attention_pages_open_with_the_samples_keywords():
    app = tab("attention", sample="comments", seed="2")
    setup, seeds = project_of(app).setup, read_seeds(SAMPLES["comments"].keywords)
    assert (setup.guide, project_of(app).kind) == (GuideSettings(seeds, seed=2), "guided")
    assert app.query_params == {"sample": "comments", "keywords": "sample", "seed": "2"}


def test_typed_keywords_stay_in_their_browser():
    app = act(tab("seeds"), type_codebook, TYPED.seeds)
    link = act(app, choices.train, TYPED).query_params
    assert link.keys() == {"sample", "keywords", "project"}
    assert link["keywords"] == "own"
    assert project_of(tab("seeds", **link)).setup.guide == TYPED
    pupil = tab("seeds", "pupil", **link)
    assert "keywords of their own" in said(pupil)
    assert project_of(pupil).setup.guide == replace(TYPED, seeds=read_seeds(NEWS.keywords))


def test_a_link_starts_no_large_download_unasked(monkeypatch):
    monkeypatch.setattr(links, "local", lambda name: None)
    app = tab("layers", model="roberta-large")
    assert "1,422 MB" in said(app)
    assert project_of(app).setup.ensemble == Settings(k=6)
    assert press(app, "Open the link").query_params["model"] == "roberta-large"


def test_a_link_to_the_lesson_carries_its_step_and_leaves_an_upload_alone(upload):
    app = tab("how-it-works", step="3", lesson_dimensions="12")
    assert app.session_state[session.WIDGETS]["lesson"] == Choices(step=3, dimensions=12)
    assert project_of(app).sample is None
    assert "step is 11. Give 0 to 10" in said(tab("how-it-works", step="11"))
    assert tab("how-it-works", "pupil", step="3").query_params["step"] == "3"


CONTROLS = {
    "layers": "metric=ari&overlay=bert-base-cased&vectors=raw&band=1-0-2&layer=2&colour=class",
    "consensus": "cut=1&block=0-2&against=3&depth=2&cell=0-1",
    "compare": "runs=5&paper=1",
    "explore": "level=2&themes=1&map_colour=2&map_names=0",
}


@pytest.mark.parametrize("page", CONTROLS)
def test_a_link_opens_the_same_view_whatever_the_visitor_did_before(page, monkeypatch):
    monkeypatch.setattr(links, "local", lambda name: "here")
    plain = {"sample": "news", "method": "refined", "k": "6"}
    busy = plain | dict(parse_qsl(CONTROLS[page]))
    before = act(tab(page, **busy), type_codebook, TYPED.seeds)  # which saves the project
    own = {"project": before.query_params["project"]}
    assert before.query_params == busy | own
    assert tab(page, **plain).query_params == plain
    assert tab(page, **plain | own).query_params == plain | own
    assert tab(page, **busy).query_params == busy


def test_a_wrong_control_is_named():
    assert "Its colour is &#39;red&#39;. Give one of" in said(tab("layers", colour="red"))
    assert "Its runs is &#39;99&#39;" in said(tab("compare", runs="99"))


def test_a_costly_control_is_not_downloaded_unasked(monkeypatch):
    monkeypatch.setattr(links, "local", lambda name: None)
    for page, query in (("compare", {"paper": "1"}), ("layers", {"overlay": "bert-base-cased"})):
        app = tab(page, **query)
        assert "It needs BERT-base" in said(app)
        assert not query.keys() & press(app, "Keep what I have").query_params.keys()


def test_a_lesson_link_from_a_teacher_with_an_upload_opens_for_a_pupil(upload):
    link = tab("how-it-works", step="3", project=upload.id).query_params
    pupil = tab("how-it-works", "pupil", **link)
    assert pupil.query_params["step"] == "3"
    assert "is not here" not in said(pupil)


def test_a_lesson_link_is_not_read_by_the_model_that_the_visitor_last_used(upload):
    upload.update(choices.change_settings(upload.project, encoder=EncoderConfig(PAPER_MODEL)))
    models = [
        project_of(tab("how-it-works", **query)).setup.ensemble.encoder.model
        for query in ({"step": "3"}, {"step": "3", "project": upload.id})
    ]
    assert models == [DEFAULT_MODEL, PAPER_MODEL]
