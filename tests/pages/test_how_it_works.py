import numpy as np
import pytest

from engine.teaching.lesson.choices import SHUFFLED, STEPS, TAGS, TEXTS, Choices
from tests.pages.figures import at_step, tables


def picture(visit):
    return [chart.proto.spec for chart in visit.app.get("plotly_chart")] or visit.text


def test_the_class_sorts_texts_whose_order_gives_no_topic_away(open_page):
    text = at_step(open_page("how_it_works"), 0).text
    places = [text.index(one.replace("'", "&#39;")) for one in TEXTS]
    assert tuple(np.argsort(places)) == SHUFFLED
    assert not any(tag in text for tag in TAGS)
    topics = np.array(SHUFFLED) // 4
    assert np.diff(topics).all()
    assert all(len(set(topics[c::across])) > 1 for across in (2, 3, 4) for c in range(across))


def test_each_step_has_a_control_that_changes_its_picture(open_page):
    visit = open_page("how_it_works")
    assert all(text.replace("'", "&#39;") in visit.text for text in TEXTS)
    changes = [
        ("selectbox", "Text", 5),
        ("slider", "Layer", 1),
        ("slider", "d′", 7),
        ("slider", "k,", 4),
        ("slider", "Layers added", 2),
        ("slider", "τ", 3.0),
        ("number_input", "Random seed", 4),
        ("selectbox", "Text", 1),
        ("select_slider", "Sharpness", 10),
        ("toggle", "After training", True),
    ]
    assert len(changes) == STEPS
    for step, (kind, label, value) in enumerate(changes, 1):
        before = picture(visit)
        visit.widget(kind, label).set_value(value)
        assert picture(visit.settle()) != before, label
        if step < STEPS:
            visit.press("Next")
    assert visit.widgets["lesson"] == Choices(10, 5, 1, 7, 4, 2, None, 4, 1, 10, True)
    assert visit.press("Undo my changes").widgets["lesson"] == Choices(10)


def test_a_reader_can_check_the_page_by_hand(open_page):
    visit = at_step(open_page("how_it_works"), 4)
    (letters,) = tables(visit)
    before, votes, h = (np.where(t == "", "0", t).astype(int) for t in tables(at_step(visit, 5)))
    assert np.array_equal(h, (letters[:, None] == letters).sum(axis=-1))
    assert np.array_equal(h, before + votes)
    chances = [((np.unique(c, return_counts=True)[1] / 12) ** 2).sum() for c in letters.T]
    assert f"**{sum(chances):.2f}**" in at_step(visit, 6).text
    _, score, raised, attention = at_step(visit, 9).app.dataframe[0].value.to_numpy()
    assert raised == pytest.approx(np.exp(score), rel=1e-4)
    assert attention == pytest.approx(raised / raised.sum(), abs=1e-5)


def test_the_ends_of_every_control_draw(open_page):
    visit = open_page("how_it_works")
    for ends in (
        Choices(dimensions=1, k=6, layer=24, added=1, tau=99.0, sharpness=30, read=2),
        Choices(dimensions=12, k=2, added=24, tau=0.0, sharpness=0),
    ):
        visit.widgets["lesson"] = ends
        for step in range(2, STEPS + 1):
            assert at_step(visit, step).app.get("plotly_chart")
