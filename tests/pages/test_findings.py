import numpy as np
import pandas as pd

from engine import load
from engine.embedding import sentiment
from engine.project.findings_choices import set_findings
from pages.shared import work
from tests.support import topic_rows

VIEWS = ("What it costs", "Praise or complaint", "Scores by segment", "What is changing")


def survey():
    frame = pd.DataFrame(topic_rows(40), columns=["text", "topic"])
    frame["stars"] = np.where(frame.topic == "sport", 1, 4) + frame.index % 2
    frame["region"] = np.resize(["<b>Ayr</b>", "Bath", "Cork"], 120)
    frame["day"] = pd.date_range("2024-01-01", periods=120).astype(str)
    return load(frame, text="text", label="")


def view(page, name):
    page.widgets["findings view"] = name
    return page.settle()


def test_each_question_is_answered_and_each_choice_is_a_step(open_page):
    page = open_page("findings", survey(), k=3)
    assert "would go from 3.50 to 4.5" in page.text
    assert "or in the shares by “region”, beyond" in page.text
    assert page.app.dataframe[0].value.Answers.tolist() == ["40", "40", "40"]
    [box for box in page.app.checkbox if box.label == "Pin"][5].check()
    (pinned,) = page.settle().project.setup.findings.pinned
    assert f'<q dir="auto">{pinned}' in page.text
    for name in VIEWS:
        assert view(page, name).app.get("plotly_chart")
    view(page, "Who says it").widget("multiselect", "Count these").set_value(["Bath", "Cork"])
    assert "Bath + Cork" in page.press("Group them").widget("selectbox", "Among").options
    assert "where “topic” is" in page.set("selectbox", "Segment", "topic").text
    assert page.project.history == ["Pinned quotes", "Grouped values", "Chose the segment"]
    page.app.button(key="read leading 1").click().run()
    assert set(page.app.dataframe[-1].value.stars) == {"1", "2"}


def test_a_file_of_texts_alone_says_what_each_answer_needs(open_page, monkeypatch):
    monkeypatch.setattr(sentiment, "MODEL", "nobody/not-downloaded")
    page = open_page("findings", load([text for text, _ in topic_rows()]), k=3)
    assert page.text.count('class="ts-finding"') == 3
    assert page.widget("selectbox", "Score").options == ["The file has none"]
    view(page.act(set_findings, sentiment=True), "Praise or complaint")
    assert "sentiment" not in page.state["waiting"].jobs
    assert not work.runner().running()
    assert "downloaded once" in page.text


def test_an_unsettled_scale_is_asked_about(open_page):
    frame = survey().table.frame.assign(Q7=np.arange(120) % 5 + 1)
    page = open_page("findings", load(frame, text="text", label=""), k=3)
    assert "which end of “Q7” is best" in page.act(set_findings, score="Q7").settle().text
    assert "where 1 is best" in view(page.press("Low is best"), "What it costs").text
