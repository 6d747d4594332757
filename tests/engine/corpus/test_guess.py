import pandas as pd
import pytest

from engine import load
from engine.corpus.guess import prose_columns
from tests.support import TOPICS

N = range(12)
THINGS = [*TOPICS["food"].split(), "rice", "fish", "cake", "tea"]
PROSE = [f"We found that the {thing} was cold when it came." for thing in THINGS]
TITLES = [f"A Study of {thing.title()}" for thing in THINGS]
LISTS = {
    "Authors": [
        f"Smith J.A., van der Berg K., {thing.title()} L., Okafor N., " * 9 for thing in THINGS
    ],
    "References": [
        f"Lee K., On the cooling of {thing} in transit, Food Res., 12, pp. 1-9, (2019); " * 20
        for thing in THINGS
    ],
    "Affiliations": [f"Department of {t.title()}, University of Leeds, UK; " * 6 for t in THINGS],
    "Link": [f"https://example.org/record?id={n}&" + "origin=inward&" * 30 for n in N],
    "Code": [f"{n:x}ab3f-" * 40 for n in N],
    "Choice": ["I neither agree nor disagree with what this statement says", "I agree"] * 6,
}


@pytest.mark.parametrize("named", [True, False])
@pytest.mark.parametrize(
    "prose",
    [
        PROSE,
        [text.upper() for text in PROSE],
        [f"Die Lieferung mit {thing.title()} kam leider viel zu spät an." for thing in THINGS],
        [f"我们发现{char}送到的时候已经凉了。" for char in "汤饭鱼茶奶蛋面肉菜饼粥虾"],
    ],
    ids=["English", "capitals", "German", "Chinese"],
)
def test_prose_beats_longer_lists_links_and_codes(prose, named):
    frame = pd.DataFrame(LISTS | {"Q7": prose})
    assert list(load(frame if named else frame.set_axis(list("abcdefg"), axis=1)).texts) == prose


def test_a_title_joins_its_body_and_a_form_of_address_does_not():
    paper = load(pd.DataFrame(LISTS | {"Title": TITLES, "Source title": TITLES, "Abstract": PROSE}))
    assert paper.texts[0] == f"{TITLES[0]}\n{PROSE[0]}"
    people = load(pd.DataFrame({"Title": ["Mrs", "Dr"] * 6, "Comment": PROSE}))
    assert people.text_columns == ("Comment",)


def test_open_questions_are_offered_and_never_joined():
    corpus = load(pd.DataFrame({"Q1": PROSE, "Q2": LISTS["Choice"], "Q3": PROSE[:6] + [""] * 6}))
    assert corpus.text_columns == ("Q1",)
    assert prose_columns(corpus.table) == ["Q1", "Q3"]
    (notice,) = corpus.table.warnings
    assert "also prose in Q3" in notice.message
    assert notice.options == ("text",)


def test_a_column_called_text_is_the_text_whatever_it_holds():
    for texts in ([str(n) for n in N], ["🙂" * (n + 1) for n in N]):
        frame = pd.DataFrame({"label": THINGS, "city": ["york", "leeds"] * 6, "text": texts})
        assert list(load(frame).texts) == texts
