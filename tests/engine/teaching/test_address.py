"""An address gives back the view that it was written for, and nothing private."""

from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine import TextstrataError
from engine.attentive.seeds import read_seeds
from engine.attentive.settings import PRESETS, UPDATES, GuideSettings
from engine.core.catalog import MODELS, PAPER_MODEL
from engine.corpus.samples import SAMPLES
from engine.embedding.layers import EncoderConfig
from engine.ensemble.settings import MAX_SEED, Settings
from engine.teaching import address
from engine.teaching.address import View, read_lesson, read_view, write_lesson, write_view
from engine.teaching.lesson.choices import Choices

NEWS = SAMPLES["news"]
SHARED = {
    "seed": st.integers(0, MAX_SEED),
    "encoder": st.builds(
        EncoderConfig,
        st.sampled_from([o.name for o in MODELS]),
        whole=st.booleans(),
        exact=st.booleans(),
    ),
}
PAPER = {
    "method": st.just("paper"),
    "dimensions": st.none() | st.integers(1, 500),
    "tau": st.none() | st.integers(0, 480).map(lambda steps: steps * 0.05),
}


def fields(query):
    return dict(part.split("=") for part in query.split("&"))


@given(
    st.sampled_from(list(SAMPLES.values())),
    st.builds(Settings, method=st.just("refined"), k=st.none() | st.integers(1, 50), **SHARED)
    | st.builds(Settings, k=st.none() | st.integers(1, 50), **PAPER, **SHARED)
    | st.builds(Settings, k_range=st.tuples(st.integers(2, 5), st.integers(5, 30)), **PAPER),
)
def test_an_ensemble_comes_back(sample, settings):
    assert read_view(write_view(View(sample, settings))) == View(sample, settings)


@given(
    st.builds(GuideSettings, seeds=st.just(read_seeds(NEWS.keywords)), **SHARED)
    | st.builds(GuideSettings, k=st.integers(2, 20), **SHARED),
    st.sampled_from(list(PRESETS.values())),
    st.sampled_from(UPDATES),
    st.integers(0, 20),
)
def test_a_guided_run_comes_back(guide, preset, update, epochs):
    view = View(NEWS, replace(guide, recipe=replace(preset, update=update, epochs=epochs)))
    assert read_view(write_view(view)) == view


def test_the_lesson_comes_back():
    choices = Choices(6, 3, 2, 12, 5, 1, 0.0, 7, 12, 0, True)
    assert read_lesson(write_lesson(choices)) == choices
    assert write_lesson(Choices()) == {}


def test_a_short_link_takes_the_samples_settings():
    assert read_view({"sample": "comments"}) == View(SAMPLES["comments"], Settings(k=7))
    assert read_view(fields("k=auto&tau=2")).settings == Settings("paper", tau=2)


def test_neither_a_folder_nor_typed_keywords_enter_an_address():
    seeds = read_seeds({"secret a": ["secret"], "secret b": ["plan"]})
    view = View(
        NEWS, GuideSettings(seeds, vectors="/secret.txt", encoder=EncoderConfig("/secret/model"))
    )
    written = write_view(view)
    assert "secret" not in str(written)
    opened = read_view(written)
    assert opened.settings == GuideSettings(read_seeds(NEWS.keywords))
    assert len(opened.notes) == 3
    assert address.OWN in address.write_view(view).values()
    assert address.OWN not in address.write_view(opened).values()


@pytest.mark.parametrize(
    ("query", "said"),
    [
        ("sample=../news", "one of news, comments"),
        ("method=best", "one of refined, paper"),
        ("k=six", "k is 'six'. Give a whole number"),
        ("k=0", "1 cluster or more"),
        ("k=9999", "only 240 distinct"),
        ("k=3&range=2-5", "Both k and a range"),
        ("range=9-3", "lower end first"),
        ("range=4", "such as 2-12"),
        ("tau=nan", "a number from 0 up"),
        ("method=refined&tau=2", "paper's method"),
        ("dimensions=0", "1 dimension or more"),
        ("seed=9999999999", "from 0 to"),
        ("seed=-1", "a whole number"),
        ("exact=yes", "one of 0, 1"),
        ("model=someone/unknown", "one of all-MiniLM-L6-v2"),
        ("model=.", "one of all-MiniLM-L6-v2"),
        ("keywords=goal,team", "one of sample, none"),
        ("keywords=sample&tau=1", "does not go with keywords"),
        ("keywords=sample&epochs=9999", "epochs is 9999. Give a number from 0"),
        ("preset=literal", "needs keywords"),
    ],
)
def test_a_wrong_field_is_named_with_its_remedy(query, said):
    with pytest.raises(TextstrataError, match=said):
        read_view(fields(query))


@given(
    st.dictionaries(
        st.sampled_from([*address.SAMPLE, *address.LESSON]),
        st.text(max_size=5) | st.integers(-2, 300).map(str),
        max_size=2,
    )
)
def test_any_address_is_read_or_refused(given):
    try:
        view, choices = read_view(given), read_lesson(given)
    except TextstrataError as error:
        assert str(error).endswith(".")
    else:
        assert (read_view(write_view(view)), read_lesson(write_lesson(choices))) == (view, choices)


def test_a_shared_server_opens_only_its_own_models(monkeypatch, tiny):
    monkeypatch.setenv("TEXTSTRATA_SHARED", "1")
    with pytest.raises(TextstrataError, match="does not offer"):
        read_view({"model": "bert-base-cased"})
    monkeypatch.setenv("TEXTSTRATA_MODELS", f"bert-base-cased,{tiny}")
    assert read_view({"model": "bert-base-cased"}).settings.encoder.model == PAPER_MODEL
    with pytest.raises(TextstrataError, match=r"one of all-MiniLM-L6-v2, bert-base-cased\."):
        read_view({"model": tiny})
