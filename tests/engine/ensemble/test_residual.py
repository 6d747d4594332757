"""Verdicts, non-answers and texts with no common subject get topics of their own."""

import numpy as np
import pandas as pd
import pytest

import engine
from engine.core.arrays import unit
from engine.core.clustering import GENERAL_COMPLAINT, GENERAL_PRAISE, NO_ANSWER, OTHER
from engine.core.units import Texts
from engine.embedding import space
from engine.embedding.layers import EncoderConfig
from engine.ensemble.residual import read_wording, separate_residual, topic_names
from engine.ensemble.settings import Settings
from engine.pipeline.ensemble import find_levels
from engine.text.terms import term_counts
from tests.support import topic_rows

SUBJECTS = [text for text, _ in topic_rows(30)]
BARE = {
    GENERAL_PRAISE: ["Great, thanks", "Love it", "Not bad", "Excellent"] * 5,
    GENERAL_COMPLAINT: ["Awful", "Not good"],
    NO_ANSWER: ["n/a", "Nothing"],
}
TEXTS = [*SUBJECTS, *(text for texts in BARE.values() for text in texts)]


def table(texts):
    return pd.DataFrame({"text": texts})


def texts_by_topic(result, texts):
    topics = {}
    for text, names in zip(texts, result.themes, strict=True):
        for name in names:
            topics.setdefault(name, []).append(text)
    return topics


@pytest.mark.parametrize("k", [None, 12])
def test_they_hold_just_the_bare_answers_and_count_towards_k(tiny, k):
    topics = texts_by_topic(engine.cluster(table(TEXTS), k=k, model=tiny), TEXTS)
    assert {name: topics[name] for name in BARE} == BARE
    assert k is None or len(topics) == k


def test_a_small_k_has_room_only_for_a_kind_as_large_as_a_cluster(tiny):
    topics = texts_by_topic(engine.cluster(table(TEXTS), k=4, model=tiny), TEXTS)
    assert len(topics) == 4
    assert topics.keys() & BARE.keys() == {GENERAL_PRAISE}


def test_new_passages_reach_them_and_a_non_answer_has_no_theme(tiny):
    result = engine.themes(table(TEXTS), k=12, model=tiny)
    new = ["Brilliant!", "Very disappointing", "No comment", f"{SUBJECTS[0]}. Perfect."]
    themes = [set(names) for names in engine.assign(result, table(new)).themes]
    assert themes[:3] == [{GENERAL_PRAISE}, {GENERAL_COMPLAINT}, set()]
    assert themes[3] == {*result.themes[0], GENERAL_PRAISE}


def test_they_stay_whole_at_each_level_of_a_sampled_corpus(tiny, monkeypatch):
    monkeypatch.setattr(space, "MAX_FITTED", 80)
    levels = find_levels(Texts(TEXTS), Settings(k=14, encoder=EncoderConfig(tiny)))
    assert len(levels.partitions) > 1
    for level, names in zip(levels.partitions, levels.residual_names, strict=True):
        assert set(names) == set(range(level.k - len(names), level.k))  # they come last
        (praise,) = (c for c, name in names.items() if name == GENERAL_PRAISE)
        assert [TEXTS[i] for i in level.members(praise)] == BARE[GENERAL_PRAISE]


def test_texts_that_are_all_verdicts_still_make_k_clusters(tiny):
    texts = [f"{how} {word}" for how in ("Very", "Just", "So") for word in ("good", "nice", "bad")]
    result = engine.cluster(table(texts), k=5, model=tiny)
    assert len(texts_by_topic(result, texts)) == 5


@pytest.mark.parametrize("can_split", [False, True])
def test_a_cluster_with_no_common_subject_is_split_or_is_other(can_split):
    """Forty texts each on three subjects, and a cluster that hides five on a fourth."""
    parts = np.repeat([0, 1, 2, 3, 4], [40, 40, 40, 5, 75])
    words, rng = ["parking", "soup", "invoice", "lift"], np.random.default_rng(0)
    noise = ["".join(rng.choice(list("bcdfghk"), 8)) for _ in parts]
    texts = [f"{words[p] if p < 4 else ''} {word}" for p, word in zip(parts, noise, strict=True)]
    vectors = unit(np.eye(32)[parts] * (parts < 4)[:, None] + rng.normal(0, 0.05, (200, 32)))
    wording = read_wording(texts, term_counts(texts, frozenset()))
    cut = (lambda k: parts) if can_split else None
    labels, kinds = separate_residual(np.minimum(parts, 3), wording, vectors, cut)
    (other,) = (c for c, name in topic_names(labels, kinds).items() if name == OTHER)
    assert len(set(labels)) == 4
    assert np.array_equal(labels == other, parts >= 3 + can_split)


def test_siblings_that_share_their_subject_are_not_other():
    """Twelve clusters are all about a card, and fourteen have a word to themselves."""
    labels, rng = np.repeat(np.arange(26), 10), np.random.default_rng(0)
    words = ["card"] * 12 + [f"subject{letter}" for letter in "abcdefghijklmn"]
    texts = [f"{words[c]} {''.join(rng.choice(list('bcdfghk'), 8))}" for c in labels]
    wording = read_wording(texts, term_counts(texts, frozenset()))
    assert separate_residual(labels, wording, np.eye(26)[labels]) is None
