"""The cluster of leftovers is called so, and leads no finding."""

import numpy as np
import pytest

from engine.core.arrays import unit
from engine.core.texts import Texts
from engine.findings.headlines import headlines
from engine.naming.miscellany import NAME, find_miscellany
from engine.pipeline.names import tree_names
from engine.project.corrections import merge, rename, set_aside
from engine.project.edits import RENAME, Change, Edit
from engine.project.findings import findings_of
from tests.handmade import fixed, topic_result

LABELS = np.repeat(np.arange(5), 30)


def clouds(*tightness):
    random = np.random.default_rng(0)
    centres = unit(random.normal(size=(5, 128))) * np.array(tightness)[:, None]
    return unit(centres[LABELS] + unit(random.normal(size=(len(LABELS), 128))))


@pytest.mark.parametrize(
    ("tightness", "found"),
    [((1, 1, 0.1, 1, 1), 2), ((0.3,) * 5, None), ((9, 9, 0.5, 9, 9), None)],
    ids=["one of leftovers", "all alike broad", "broad beside templates"],
)
def test_only_texts_with_nothing_in_common_are_a_miscellany(tightness, found):
    assert find_miscellany(clouds(*tightness), LABELS) == found


def test_it_is_not_named_after_its_words():
    words = ["parking", "food", "problem", "nurse", "invoice"]
    texts = Texts(
        f"It is about the {words[c]}, as I said on the {i}th" for i, c in enumerate(LABELS)
    )
    (names,) = tree_names(texts, [LABELS], vectors=clouds(1, 1, 0.1, 1, 1))
    assert names == ("Parking", "Food", NAME, "Nurse", "Invoice")


def test_it_keeps_its_name_until_it_is_another_cluster():
    result = topic_result().edited(Edit(RENAME, "", (Change(0, {1: NAME}, {}),)))
    assert fixed(result, set_aside, result.clustering.members(1)[:2]).names[1] == NAME
    assert fixed(result, merge, 1, [2]).names[1] != NAME


def test_no_headline_is_about_it_however_large_and_badly_rated():
    rating = np.where(topic_result().labels == 0, 1, 5) + np.arange(62) % 2 * 0.5
    result = topic_result(rating=rating)
    assert {one.cluster for one in headlines(findings_of(result)) if one.marked} >= {0}
    said = headlines(findings_of(fixed(result, rename, 0, "Other")))
    assert said and all(one.cluster != 0 for one in said)
    assert "Only “Other”" in said[0].sentence
