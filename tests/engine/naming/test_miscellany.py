"""A topic with no subject keeps its name."""

import numpy as np

from engine.core.clustering import OTHER
from engine.core.units import Texts
from engine.pipeline.names import tree_names
from engine.project.corrections import merge, set_aside
from engine.project.edits import RENAME, Change, Edit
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
