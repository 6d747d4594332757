"""The cleaning on Corpus, and what Explore shows of it."""

import pandas as pd

from engine import load
from tests.support import topic_rows

SIGNATURE = "Kind regards,\nJo &lt;Silva&gt;"
MAILS = [f"Acme {text}\n\n{SIGNATURE}" for text, _ in topic_rows()]
ALERTS = [f"Disk {i} of host{i} is full" for i in range(30)]


def corpus(texts):
    return load(pd.DataFrame({"text": texts}))


def test_corpus_says_what_is_left_out_and_each_choice_changes_the_run(open_page):
    visit = open_page("corpus", corpus(MAILS), k=3)
    assert "will not read parts of 60 documents" in visit.text
    assert 'title="Not read by the model">' in visit.text
    visit.set("toggle", "Greetings and signatures", False).set("toggle", "Boilerplate", False)
    visit.widget("multiselect", "Words and phrases").set_value(["acme"])
    visit.settle().press("Find the groups").go("explore")
    assert all("Kind regards" in text and "Acme" not in text for text in visit.result.units.texts)
    assert list(visit.result.corpus.texts) == MAILS


def test_explore_greys_what_was_not_read_and_marks_a_template(open_page):
    visit = open_page("explore", corpus([*MAILS, *ALERTS]), k=4)
    assert ">one template<" in visit.text
    (alerts,) = visit.result.marks
    assert "disk # of # is full" in visit.press(f"Read cluster {alerts}").text
    assert "ts-unread" in visit.press(f"Read cluster {visit.result.labels[0]}").text
