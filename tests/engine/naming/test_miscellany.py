"""A topic with no subject keeps its name, and leads no finding."""

import numpy as np

from engine.core.clustering import OTHER
from engine.core.texts import Texts
from engine.findings.headlines import headlines
from engine.pipeline.names import tree_names
from engine.project.corrections import merge, rename, set_aside
from engine.project.edits import RENAME, Change, Edit
from engine.project.findings import findings_of
from tests.handmade import fixed, topic_result


def test_it_is_not_named_after_its_words():
    words, labels = ["parking", "food", "problem", "nurse", "invoice"], np.repeat(range(5), 30)
    texts = Texts(
        f"It is about the {words[c]}, as I said on the {i}th" for i, c in enumerate(labels)
    )
    (names,) = tree_names(texts, [labels], settled=[{2: OTHER}])
    assert names == ("Parking", "Food", OTHER, "Nurse", "Invoice")


def test_it_keeps_its_name_until_it_is_another_cluster():
    result = topic_result().edited(Edit(RENAME, "", (Change(0, {1: OTHER}, {}),)))
    assert fixed(result, set_aside, result.clustering.members(1)[:2]).names[1] == OTHER
    assert fixed(result, merge, 1, [2]).names[1] != OTHER


def test_no_headline_is_about_it_however_large_and_badly_rated():
    rating = np.where(topic_result().labels == 0, 1, 5) + np.arange(62) % 2 * 0.5
    result = topic_result(rating=rating)
    assert {one.cluster for one in headlines(findings_of(result)) if one.marked} >= {0}
    sentences = headlines(findings_of(fixed(result, rename, 0, "Other")))
    assert sentences
    assert all(one.cluster != 0 for one in sentences)
    assert "Only “Other”" in sentences[0].sentence
