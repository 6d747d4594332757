import json
import re

import pytest

from engine import load
from engine.attentive.seeds import read_seeds
from engine.attentive.settings import PRESETS, GuideSettings
from engine.embedding.layers import EncoderConfig
from engine.project import choices
from engine.project.coding.choices import type_codebook
from pages.explore_parts.html import VIEW
from pages.seeds_parts.settings import KMEANS
from tests.support import ROOT, TOPICS

CASE = json.loads((ROOT / "tests" / "engine" / "attentive" / "reviews.json").read_text())
MARKUP = "<img src=x>"


@pytest.fixture
def trained(open_page, topics_csv, tiny):
    visit = open_page("attention", load(topics_csv), k=3)
    assert "no groups to look for" in visit.text
    keywords = {topic.replace("space", MARKUP): own.split()[:2] for topic, own in TOPICS.items()}
    visit.act(type_codebook, seeds := read_seeds(keywords))
    return visit.act(choices.train, GuideSettings(seeds, encoder=EncoderConfig(tiny))).settle()


def weights(visit):
    return [float(alpha) for alpha in re.findall(r'<span title="α = ([\d.]+)', visit.text)]


def test_seeds_can_be_borrowed_from_the_ensemble_and_trained(open_page):
    visit = open_page("seeds", k=3)
    visit.widget("button", "Train").click()
    assert "The table is empty" in visit.settle().text
    visit.widget("button", "Fill from the ensemble").click()
    visit.settle().go("attention").go("seeds").widget("button", "Train").click()
    assert visit.settle().widget("metric", "Accuracy").value == "100%"
    assert len(visit.project.setup.guide.seeds) == 3
    assert visit.project.kind == "guided"


def test_undo_brings_back_the_keywords_that_the_ensemble_replaced(trained):
    typed = trained.project.setup.seeds
    assert trained.go("seeds").press("Fill from the ensemble").project.setup.seeds != typed
    assert trained.press("Undo").project.setup.seeds == typed
    assert MARKUP in trained.app.dataframe[0].value.Name.tolist()


def test_the_method_stays_as_it_was_last_trained(trained):
    trained.go("seeds")
    for preset in ("literal", "stable", None):
        if preset:
            trained.set("selectbox", "Method", preset)
        assert trained.press("Train").project.setup.guide.recipe == PRESETS[preset or "stable"]
        assert trained.widget("selectbox", "Method").value == (preset or "stable")


def test_keywords_typed_after_training_with_k_are_used(open_page):
    visit = open_page("seeds", k=3).set("selectbox", "Start from", KMEANS).press("Train")
    assert visit.project.setup.guide.k == 2
    seeds = read_seeds({topic: own.split()[:2] for topic, own in TOPICS.items()})
    assert visit.act(type_codebook, seeds).settle().press("Train").result.names == tuple(TOPICS)


def test_two_clusters_read_a_pasted_text_differently(trained):
    trained.widget("text_area", "A text to read").set_value(pasted := f"Soup and goal. {MARKUP}")
    trained.settle().widget("selectbox", "Read as").set_value(0)
    trained.settle().widget("selectbox", "Side by side").set_value(2)
    both = weights(trained.settle())
    food, sport = both[:3], both[len(both) // 2 :][:3]
    assert food[0] > food[2]
    assert sport[0] < sport[2]
    assert [as_written.value for as_written in trained.app.text] == [pasted]
    assert MARKUP not in trained.markup
    assert MARKUP not in trained.go("seeds").text


def test_a_tag_that_the_model_reads_is_shaded_as_text(trained):
    trained.set("text_area", "A text to read", "Soup and <goal> bread")
    (reading,) = re.findall('<div dir="auto">(.*?)</div>', trained.markup)
    assert re.sub("</?span[^>]*>", "", reading) == "Soup and &lt;goal&gt; bread"


def test_the_page_shows_where_reading_stopped(trained):
    trained.widget("text_area", "A text to read").set_value("soup " * 400)
    assert "Reading stopped here, at the limit of 192 words" in trained.settle().text
    assert trained.text.count("This long text is read in parts") >= 3
    assert 4 * 47 <= len(weights(trained)) <= 192  # a run can lose the word at its edge


def shown_row(visit):
    return int(re.search(r"Row (\d+), labelled", visit.text)[1])


def test_a_document_is_found_by_its_row_or_its_words(trained):
    texts = trained.project.setup.corpus.texts
    assert shown_row(trained.set("number_input", "Row", 17)) == 17
    phrase = " ".join(texts[40].split()[:5])
    assert shown_row(trained.set("text_input", "Search for", f'"{phrase}"')) == 41
    assert shown_row(trained.set("number_input", "Row", 3)) == 3  # which the search had hidden
    assert trained.widget("text_input", "Search for").value == ""
    trained.set("selectbox", "In", (int(trained.result.labels[40]) + 1) % 3)
    assert shown_row(trained.set("text_input", "Search for", f'"{phrase}"')) == 41
    assert "No document" in trained.set("text_input", "Search for", "zebra").text


def test_explore_opens_the_document_that_was_in_view(trained):
    trained.set("selectbox", "In", 0).set("text_area", "A text to read", "An earlier paste.")
    trained.widgets[VIEW] = "Search"
    trained.go("explore")
    phrase = " ".join(trained.project.setup.corpus.texts[40].split()[:5])
    trained.set("text_input", "Search for", f'"{phrase}"')
    assert shown_row(trained.press("See which words")) == 41


def test_attention_is_on_the_text_as_cleaned(trained):
    trained.set("text_area", "A text to read", "<p>Soup and bread.</p> https://example.com/goal")
    assert len(weights(trained)) == 3
    assert "See it as written" in trained.app.expander[1].label


def test_texts_that_fit_no_seed_are_listed_and_read_as_such(open_page):
    seeds = {"Sound": CASE["seeds"]["Sound"], "Price": CASE["seeds"]["Price"]}
    texts = [text for name in (*seeds, "none") for text in CASE["reviews"][name]]
    visit = open_page("seeds", load(texts)).act(choices.train, GuideSettings(read_seeds(seeds)))
    listed = set(visit.settle().app.dataframe[-1].value["Text"])
    assert "So far I like it" in listed
    assert "Great price" not in listed
    assert re.search(r"Row \d+ fits no seed", visit.press("See how the model read them").text)
    assert "placed in Sound" in visit.set("text_area", "A text to read", "Deep bass").text
