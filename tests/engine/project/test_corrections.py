from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import normalized_mutual_info_score

from engine import TextstrataError
from engine.analysis.keywords import name_clusters
from engine.core.clustering import ASIDE, Clustering
from engine.project import corrections as fix
from engine.project.edits import with_typed_names
from tests.handmade import topic_result
from tests.support import TOPICS


@pytest.fixture
def result():
    return topic_result()


def topics_in(name):
    words = name.replace(",", "").split()
    return {topic for topic, own in TOPICS.items() if set(words) & set(own.split())}


def test_a_split_undoes_a_wrong_merge_and_the_names_follow(result):
    merged = fix.merge(result, 0, [2])
    assert merged.clustering.in_use == [0, 1]
    reference = normalized_mutual_info_score(result.corpus.labels, merged.labels)
    assert merged.scores.nmi == pytest.approx(reference) and reference < 0.9
    assert merged.summary()["edited"] and merged.summary()["k"] == 2

    again = fix.split(merged, 0, 2)
    assert again.scores.nmi == pytest.approx(1)
    assert (again.labels[result.labels == 1] == 1).all()
    for c in again.clustering.in_use:
        assert topics_in(again.names[c]) == {again.corpus.labels[again.clustering.members(c)[0]]}


def test_a_given_name_outlasts_other_corrections_and_shows_on_the_found_clusters(result):
    named = fix.rename(result, 2, "  Football \n news ")
    assert not named.is_edited
    merged = fix.merge(fix.move(named, result.clustering.members(1)[:3], 2), 0, [2])
    assert merged.names[0] == "Football news"
    shown = with_typed_names(result.found, merged.edits)
    assert shown.names == (*result.names[:2], "Football news")
    assert (shown.labels == result.labels).all()


def test_copies_of_a_text_move_together(result):
    moved = fix.move(result, np.array([0]), "Odd ones")
    assert moved.clustering.members(3).tolist() == [0, 60, 61]
    assert moved.names[3] == "Odd ones" and (moved.confidence[[0, 60, 61]] == 1).all()


def test_rows_set_aside_stay_in_the_export_through_another_run(result):
    food = result.clustering.members(0)
    aside = fix.set_aside(fix.rename(result, 2, "Sport"), food)
    assert aside.scores.nmi == pytest.approx(1)
    corpus, left_out = fix.without_aside(aside)
    labels = np.array([int(topic == "space") for topic in corpus.labels])  # numbered afresh
    found = Clustering(labels, np.ones(len(labels)), name_clusters(corpus.texts, labels))
    run = result.ensemble[0], replace(result.ensemble[1], clustering=found)
    rerun = fix.leaving_out(
        replace(result, corpus=corpus, clustering=found, ensemble=run), left_out
    )
    assert fix.inherit_names(rerun, aside).names == ("Sport", found.names[1])
    assert rerun.warnings == ()
    assert fix.with_rows(corpus, left_out).texts == result.corpus.texts
    for frame in (aside.to_frame(), rerun.to_frame()):
        marked = frame[frame.cluster == ASIDE]
        assert len(frame) == 62 and marked.index.tolist() == food.tolist()
        assert set(marked.cluster_name) == {"Set aside"} and marked.confidence.isna().all()


def test_what_cannot_be_done_is_refused(result):
    lonely = fix.move(result, np.array([0]), "Alone")
    for message, attempt in {
        "blank": lambda: fix.rename(result, 0, " "),
        "Another cluster": lambda: fix.rename(result, 0, result.names[1]),
        "no cluster": lambda: fix.rename(result, 0, "Set aside"),
        "No other": lambda: fix.merge(result, 0, [0]),
        "1 text in it": lambda: fix.split(lonely, 3, 2),
        "every document": lambda: fix.set_aside(result, np.arange(62)),
        "No document": lambda: fix.move(result, np.arange(0), 1),
    }.items():
        with pytest.raises(TextstrataError, match=message):
            attempt()


@given(st.lists(st.tuples(st.integers(0, 4), st.integers(0, 61), st.integers(0, 61)), max_size=5))
def test_undo_retraces_any_corrections(steps):
    states = [topic_result()]
    for kind, a, b in steps:
        now, some = states[-1], np.arange(min(a, b), max(a, b) + 1)
        used = now.clustering.in_use
        one, other = used[a % len(used)], used[b % len(used)]
        change, *arguments = [
            (fix.rename, one, f"Name {len(states)}"),
            (fix.merge, one, [other]),
            (fix.move, some, other),
            (fix.set_aside, some),
            (fix.split, one, 2),
        ][kind]
        try:
            states.append(after := change(now, *arguments))
        except TextstrataError:
            continue
        names = [after.names[c] for c in after.clustering.in_use]
        assert len(set(names)) == len(names)
        assert after.clustering.sizes.sum() + after.n_aside == 62
        assert len(set(after.labels[[0, 60, 61]])) == 1
    undone = states.pop()
    for earlier in reversed(states):
        undone = fix.undo(undone)
        assert undone.clustering.digest == earlier.clustering.digest
