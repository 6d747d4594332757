"""The learner on made-up vectors, against plain references."""

import numpy as np
import pytest
from scipy.sparse import csr_array
from scipy.stats import fisher_exact
from sklearn.kernel_ridge import KernelRidge
from sklearn.metrics import f1_score

from benchmarks.synthetic_themes import make_world
from engine.attentive.seeds import Seed
from engine.coding.agreement import agreement
from engine.coding.coder import RIDGE, Ridge
from engine.coding.first_guess import adapt_prototypes, keyword_matches, make_hints, phrases_of
from engine.coding.shares import review_order
from engine.core.arrays import unit
from engine.views.cooccurrence import together


@pytest.fixture(scope="module")
def world():
    return make_world(900, themes=8)


def test_held_out_scores_are_those_of_a_model_fitted_without_the_text(world):
    examples, targets = world.features.at(np.arange(5, 45)), world.codes[5:45] - 0.2
    scores, passages = Ridge(world.featurizer, examples, targets).leave_one_out()
    kernel, (vectors, owners) = examples.kernel(examples), examples.passage_vectors()
    for i in (0, 17):
        rest = np.delete(np.arange(40), i)
        model = KernelRidge(RIDGE, kernel="precomputed").fit(kernel[rest][:, rest], targets[rest])
        weights = examples.meaning[rest].T @ model.dual_coef_
        assert np.array_equal(vectors[owners == i], world.vectors[world.documents == i + 5])
        assert np.allclose(scores[i], model.predict(kernel[[i]][:, rest]), atol=1e-4)
        own = world.featurizer.closeness(vectors[owners == i])
        assert np.allclose(passages[owners == i], own @ weights, atol=1e-3)


@pytest.mark.parametrize("way", ["random", "hardest"])
def test_the_estimate_holds_whether_or_not_the_rows_are_a_random_sample(world, way):
    n = len(world.codes)
    rows = review_order(np.arange(n))[:120]
    if way == "hardest":
        p = world.learn(rows).predict_proba(world.features, world.hints)
        rows = np.r_[rows[:40], np.argsort(-(p * (1 - p)).sum(axis=1))[:80]]
    coder, others = world.learn(np.unique(rows)), np.setdiff1d(np.arange(n), rows)
    p = coder.predict_proba(world.features, world.hints)
    said = p > coder.thresholds
    found = agreement(coder, world.features, world.hints, p, said, others, np.zeros(n, bool))
    true = f1_score(world.codes[others], said[others], average="micro")
    assert 0.5 < true < 0.97
    assert found.overall.low < true < found.overall.high < found.overall.low + 0.15


def test_a_keyword_matches_its_longer_forms_and_no_other_word():
    passages = ["We waited", "Waiting list", "a waiter", "the park", "my card", "two cars", "C++!"]
    matches = keyword_matches([["wait"], ["parking"], ["car"], ["c++"], []], passages)
    assert [np.flatnonzero(column).tolist() for column in matches.T] == [[0, 1], [], [5], [6], []]
    assert not keyword_matches([["wait"]], passages, adapt=False).any()


def test_a_name_is_read_as_words():
    names = "PayLoan", "FOOD#PRICES", "Staff > Other", "17"
    assert [phrases_of(Seed(name, ())) for name in names] == [
        ("pay loan",),
        ("food prices",),
        ("staff other",),
        (),
    ]


def test_codes_that_are_worded_alike_are_told_apart_better_once_adapted(world):
    prototypes = unit(world.prototypes + 2 * world.prototypes[0] * (np.arange(8) > 0)[:, None])
    no_keywords, is_described = np.zeros((len(world.vectors), 8), bool), np.arange(8) < 7
    adapted = adapt_prototypes(prototypes, is_described, world.vectors, no_keywords)
    before, after = (
        make_hints(vectors, no_keywords, {}, world.vectors, world.documents, 900).hits
        for vectors in (prototypes, adapted)
    )
    scores = [f1_score(world.codes, hits, average="macro") for hits in (before, after)]
    assert scores[1] > scores[0] + 0.1
    assert np.array_equal(adapted[7], prototypes[7])


def test_only_themes_that_meet_beyond_chance_go_together():
    member = np.random.default_rng(0).random((400, 4)) < 0.3
    member[:, 3] |= member[:, 1]
    names = list(map(str, range(member.shape[1])))
    assert together(csr_array(member), ["Other", *names[1:]]).partners(0) == []
    found = together(csr_array(member), names)
    both = (member[:, 1] & member[:, 3]).sum()
    assert found.pairs() == [(1, 3)]
    assert found.partners(3) == [1]
    assert found.both[1, 3] == both
    for a, b in zip(*np.triu_indices(4, 1), strict=True):
        table = np.histogram2d(member[:, a], member[:, b], bins=2)[0]
        assert found.is_beyond_chance[a, b] == (fisher_exact(table, "greater")[1] < 0.05 / 6)
