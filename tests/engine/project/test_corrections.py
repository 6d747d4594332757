from colorsys import rgb_to_hls
from contextlib import suppress
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import normalized_mutual_info_score

from engine import TextstrataError
from engine.export.summary import summary
from engine.project.corrections import (
    bring_back,
    group,
    merge,
    move,
    move_under,
    rename,
    set_aside,
    split,
)
from tests.handmade import fixed, topic_project, topic_result
from tests.support import TOPICS


@pytest.fixture
def result():
    return topic_result()


def topics_in(name):
    words = name.lower().replace(",", "").split()
    return {topic for topic, own in TOPICS.items() if set(words) & set(own.split())}


def test_a_split_undoes_a_wrong_merge_and_the_names_follow(result):
    merged = fixed(result, merge, 0, [2])
    assert merged.clustering.in_use == [0, 1]
    reference = normalized_mutual_info_score(result.corpus.labels, merged.labels)
    assert merged.scores.nmi == pytest.approx(reference)
    assert reference < 0.9
    assert summary(merged)["edited"]
    assert summary(merged)["k"] == 2

    again = fixed(merged, split, 0, 2)
    assert again.scores.nmi == pytest.approx(1)
    assert (again.labels[result.labels == 1] == 1).all()
    for c in again.clustering.in_use:
        assert topics_in(again.names[c]) == {again.corpus.labels[again.clustering.members(c)[0]]}


def test_a_given_name_outlasts_other_corrections_and_shows_on_the_found_clusters(result):
    named = fixed(result, rename, 2, "  Football \n news ")
    assert not named.is_edited
    assert named.clustering.author(2) == "person"
    assert named.unedited.names == (*result.names[:2], "Football news")
    merged = fixed(fixed(named, move, result.clustering.members(1)[:3], 2), merge, 0, [2])
    assert (merged.names[0], merged.clustering.author(0)) == ("Football news", "person")
    assert merged.unedited.names == named.unedited.names
    assert (merged.unedited.labels == result.labels).all()


def test_copies_of_a_text_move_together(result):
    moved = fixed(result, move, np.array([0]), "Odd ones")
    assert moved.clustering.members(3).tolist() == [0, 60, 61]
    assert moved.names[3] == "Odd ones"
    assert (moved.confidence[[0, 60, 61]] == 1).all()


def test_documents_come_back_to_where_they_were_last(result):
    merged = fixed(result, merge, 0, [2])
    back = fixed(fixed(merged, set_aside, np.arange(30)), bring_back)
    assert (back.labels == merged.labels).all()
    assert np.allclose(back.confidence, merged.confidence)


def test_membership_counts_documents_that_are_not_set_aside(result):
    aside = fixed(result, set_aside, np.arange(5, 10))
    assert (aside.membership().toarray() == (aside.labels[:, None] == np.arange(3))).all()


def test_what_cannot_be_done_is_refused(result):
    lonely = fixed(result, move, np.array([0]), "Alone")
    for message, attempt in {
        "blank": lambda: rename(result, 0, " "),
        "Another cluster": lambda: rename(result, 0, result.names[1]),
        "no cluster": lambda: rename(result, 0, "Set aside"),
        "No other": lambda: merge(result, 0, [0]),
        "1 text in it": lambda: split(lonely, 3, 2),
        "every document": lambda: set_aside(result, np.arange(62)),
        "No document": lambda: move(result, np.arange(0), 1),
    }.items():
        with pytest.raises(TextstrataError, match=message):
            attempt()


@given(st.lists(st.tuples(st.integers(0, 4), st.integers(0, 61), st.integers(0, 61)), max_size=5))
def test_undo_and_redo_retrace_any_corrections(steps):
    states = [topic_project()]
    for kind, a, b in steps:
        some, used = np.arange(min(a, b), max(a, b) + 1), states[-1].result().clustering.in_use
        one, other = used[a % len(used)], used[b % len(used)]
        correction = [
            (rename, one, f"Name {len(states)}"),
            (merge, one, [other]),
            (move, some, other),
            (set_aside, some),
            (split, one, 2),
        ][kind]
        try:
            states.append(fixed(states[-1], *correction))
        except TextstrataError:
            continue
        after = states[-1].result()
        names = [after.names[c] for c in after.clustering.in_use]
        assert len(set(names)) == len(names)
        assert after.clustering.sizes.sum() + after.n_aside == 62
        assert len(set(after.labels[[0, 60, 61]])) == 1

    project = states[-1]
    for earlier in reversed(states[:-1]):
        project = project.undo()
        assert project.result().clustering.digest == earlier.result().clustering.digest
    for later in states[1:]:
        project = project.redo()
        assert project.result().clustering.digest == later.result().clustering.digest


def test_a_split_remembers_its_parent_and_its_parts_take_shades_of_its_colour(result):
    parted = fixed(fixed(result, rename, 1, "Space"), split, 1, 2)
    top = {branch.name: branch for branch in parted.branches}
    assert [part.cluster for part in top["Space"].children] == [1, 3]
    assert top["Space"].size == sum(part.size for part in top["Space"].children) == 20
    hues = [
        rgb_to_hls(*np.divide(list(bytes.fromhex(fill[1:])), 255))[0]
        for fill in map(parted.colour, (1, 3, 0))
    ]
    assert parted.colour(1) == result.colour(1) != parted.colour(3)
    assert abs(hues[0] - hues[1]) < 0.03 < abs(hues[0] - hues[2])


@given(st.lists(st.tuples(st.integers(0, 6), st.integers(0, 61), st.integers(0, 61)), max_size=5))
def test_the_levels_stay_nested_through_any_corrections(steps):
    result = fixed(topic_result(), group, [0, 1])
    for kind, a, b in steps:
        result = result.at_level(b % len(result.tree.levels))
        some, used = np.arange(min(a, b), max(a, b) + 1), result.clustering.in_use
        one, other = used[a % len(used)], used[b % len(used)]
        parents = result.tree.levels[max(0, result.level - 1)].in_use
        correction = [
            (merge, one, [other]),
            (move, some, other),
            (move, some, f"New {a}"),
            (set_aside, some),
            (split, one, 2),
            (group, [one, other]),
            (move_under, one, parents[a % len(parents)]),
        ][kind]
        with suppress(TextstrataError):
            result = fixed(result, *correction)
        for above, below in pairwise(level.labels for level in result.tree.levels):
            assert len(set(zip(above, below, strict=True))) == len(set(below))
            assert ((above < 0) == (below < 0)).all()
        assert sum(branch.size for branch in result.branches) + result.n_aside == 62
