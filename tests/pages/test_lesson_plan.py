"""docs/lesson.md, minute by minute, with the default model: a rehearsal, and then the class."""

import re

import numpy as np
import pytest

from engine.teaching.lesson.choices import KEYWORDS
from tests.pages.conftest import Visit
from tests.pages.figures import at_step, figures, tables
from tests.support import ROOT

PLAN = {
    int(minute): row
    for minute, row in re.findall(r"^\| (\d+) \|(.*)", (ROOT / "docs/lesson.md").read_text(), re.M)
}
TOPICS = np.arange(12) // 4
SOUP, PASTA, ASTRONAUT, GOAL, TENNIS = 0, 2, 7, 8, 10
LEEWAY = 0.04  # on the news sample, whose vectors differ a little by processor


def nmi(visit):
    return float(visit.widget("metric", "NMI").value)


def about(minute):
    return pytest.approx(float(re.search(r"about (0\.\d\d)", PLAN[minute])[1]), abs=LEEWAY)


def votes(visit):
    return np.char.add("0", tables(visit)[-1]).astype(int)


def choose_method(visit, method):
    next(group for group in visit.app.button_group if group.label == "Method").set_value(method)
    return visit.settle()


def bars(figure):
    return {trace["name"]: trace for trace in figure["data"]}


def teach(visit):
    """Yields each minute, with words that its row must hold."""
    visit.go("corpus").press("Start the lesson").go("explore")
    result = visit.result
    assert (result.run.kind, result.clustering.k) == ("ensemble", 6)
    assert result.scores.accuracy > 0.8
    yield 0, f"{len(result.corpus)} articles fall into six groups"

    assert "Which texts belong together?" in visit.go("how_it_works").text
    yield 1, "**Sort**"
    assert re.search(r">sour<.*?>##dou<.*?>##gh<", at_step(visit, 1).text, re.S)
    yield 2, '"sourdough" is three tokens'

    cosines = tables(at_step(visit, 2))[1]
    yield 3, f"{cosines[SOUP, PASTA]}, soup and goal {cosines[SOUP, GOAL].replace('-', '−')}"

    (distance,) = set(tables(at_step(visit, 3).set("slider", "d′", 12))[1][np.triu_indices(12, 1)])
    visit.set("slider", "d′", 4)
    yield 4, f"every distance is {distance}"

    (letters,) = tables(at_step(visit, 4))
    wrong = letters != np.array(list("ABC"))[TOPICS, None]
    assert np.argwhere(wrong).tolist() == [[TENNIS, 0], [TENNIS, 5]]
    assert letters[wrong].tolist() == ["B", "A"]
    yield 6, "Layer 1 puts tennis with space, and layer 6 with food"

    h, across = votes(at_step(visit, 5)), TOPICS[:, None] != TOPICS
    yield 7, f"grow to {h.max()} votes, while the mistakes stay at {h[across].max()}"

    assert np.array_equal(votes(at_step(visit, 6)), h * ~across)
    luck = re.search(r"\*\*(\S+)\*\* votes by luck", visit.text)[1]
    removed = re.search(r"removes \d+ of the \d+ links", visit.text)[0]
    yield 8, f"{luck} votes. That cut {removed}"

    assert "".join(tables(at_step(visit, 7))[0][:, -1]) == "AAAABBBBCCCC"
    lowest, tag = min((sure, tag) for tag, sure in re.findall(r"\d (\w+) (\d\.\d\d)", visit.text))
    yield 9, f"{tag.capitalize()} has the lowest confidence, {lowest}"

    assert nmi(choose_method(visit.go("consensus"), "paper")) == about(10)
    yield 10, f"{visit.result.clustering.k} blocks"
    assert nmi(visit.set("number_input", "d′", 100)) < 0.2
    assert nmi(visit.set("number_input", "d′", None)) == about(10)
    yield 11, "below 0.2"

    curves = [trace for trace in figures(visit.go("layers"))[0]["data"] if trace.get("name")]
    scores = {trace["name"]: np.array(trace["y"]) for trace in curves}
    assert scores["whitened"].min() < scores["consensus"][0] < scores["whitened"].max()
    assert scores["whitened"].argmin() == 5
    yield 12, "the last is the worst"

    food = tables(at_step(visit.go("how_it_works"), 8))[0][0].astype(float)
    words = figures(visit)[0]["layout"]["xaxis"]["ticktext"]
    first, second = (words[i] for i in np.argsort(-food)[:2])
    assert not {first, second} & set(KEYWORDS["Food"])
    yield 13, f'"{first}" and "{second}" are like Food'

    sharp = bars(figures(at_step(visit, 9).set("select_slider", "Sharpness", 30))[0])
    food, space = (sharp[name]["y"] for name in ("Food", "Space"))
    assert min(food.max(), space.max()) > 0.9
    visit.set("select_slider", "Sharpness", 3)
    yield 14, f'Food looks at "{words[food.argmax()]}", and Space at "{words[space.argmax()]}"'

    before = bars(figures(at_step(visit, 10))[1])["Space"]["x"][ASTRONAUT]
    after = bars(figures(visit.set("toggle", "After training", True))[1])["Space"]["x"][ASTRONAUT]
    yield 15, f"from {before:.2f} Space to {after:.2f}"

    trained = visit.go("seeds").project.result("guided")
    seed, word = re.search(r'(\w+) near "(\w+)"', PLAN[16]).groups()
    j = trained.names.index(seed)
    assert word in trained.run.guided.drifted[j]
    assert word in visit.text
    assert word not in trained.run.guide.seeds[j].keywords
    assert not trained.run.guided.collapsed
    yield 16, "words that nobody typed"

    visit.go("attention").set("text_area", "A text to read", re.search('"(.+?)"', PLAN[17])[1])
    (readings,) = figures(visit)  # the likeliest first
    first, second, *_ = readings["layout"]["yaxis"]["ticktext"]
    assert f"is placed in {first}" in visit.text
    yield 17, f"It goes to {first}, with {second} second"

    visit.go("seeds").set("selectbox", "Method", "literal").press("Train")
    assert visit.result.run.guided.collapsed
    assert visit.result.clustering.sizes.max() > 0.9 * 240
    yield 18, "into one cluster"


def test_the_plan_is_true_in_the_rehearsal_and_again_in_class(entry):
    visit = Visit(entry)
    for _ in ("rehearsal", "class"):
        said = dict(teach(visit))
        assert said.keys() == PLAN.keys()
        assert {minute: words for minute, words in said.items() if words not in PLAN[minute]} == {}
        visit = Visit(entry)  # the next day's tab, which goes on with the collapsed model
        assert visit.go("explore").result.run.guided.collapsed
