"""The learner on made-up vectors, against plain references."""

import numpy as np
import pytest
from scipy.sparse import csr_array
from scipy.stats import fisher_exact
from sklearn.kernel_ridge import KernelRidge
from sklearn.metrics import f1_score

from benchmarks.synthetic_themes import make_world
from engine.coding.agreement import agreement
from engine.coding.choosing import choose_rows
from engine.coding.ridge import RIDGE, Ridge
from engine.views.cooccurrence import together


@pytest.fixture(scope="module")
def world():
    return make_world(900, themes=8)


def test_held_out_scores_are_those_of_a_model_fitted_without_the_text(world):
    examples, targets = world.features.at(np.arange(5, 45)), world.codes[5:45] - 0.2
    scores, passages = Ridge(world.featurizer, examples, targets).leaving_one_out()
    kernel, (vectors, owners) = examples.kernel(examples), examples.own_passages()
    for i in (0, 17):
        rest = np.delete(np.arange(40), i)
        model = KernelRidge(RIDGE, kernel="precomputed").fit(kernel[rest][:, rest], targets[rest])
        weights = examples.meaning[rest].T @ model.dual_coef_
        assert np.array_equal(vectors[owners == i], world.vectors[world.documents == i + 5])
        assert np.allclose(scores[i], model.predict(kernel[[i]][:, rest]), atol=1e-4)
        own = world.featurizer.closeness(vectors[owners == i])
        assert np.allclose(passages[owners == i], own @ weights, atol=1e-3)


@pytest.mark.parametrize("way", ["chosen", "hardest"])
def test_the_estimate_holds_though_the_rows_are_no_random_sample(world, way):
    n = len(world.codes)
    rows = choose_rows(world.features, np.arange(n), np.empty(0, int), 120)
    if way == "hardest":
        p = world.learn(rows).chances(world.features, world.hints)
        rows = np.r_[rows[:40], np.argsort(-(p * (1 - p)).sum(axis=1))[:80]]
    coder, others = world.learn(np.unique(rows)), np.setdiff1d(np.arange(n), rows)
    p = coder.chances(world.features, world.hints)
    said = p > coder.thresholds
    found = agreement(coder, world.features, world.hints, p, said, others, np.zeros(n, bool))
    true = f1_score(world.codes[others], said[others], average="micro")
    assert 0.5 < true < 0.97
    assert found.overall.low < true < found.overall.high < found.overall.low + 0.15


def test_a_text_is_asked_about_once_and_a_much_repeated_one_early(world):
    text_of = np.r_[np.arange(300), np.full(60, 7)]
    rows = choose_rows(world.features.at(text_of), text_of, np.array([3]), 400)
    assert sorted(rows) == [i for i in range(300) if i != 3]
    assert rows[0] == 7


def test_a_rare_theme_gets_its_turn(world):
    n, examples = len(world.codes), np.array([50] * 7 + [0])
    p = np.zeros(world.codes.shape)
    p[[500, 600], 7] = 0.3, 0.2
    rows = choose_rows(world.features, np.arange(n), np.arange(10), 16, p, examples)
    assert {500, 600} <= set(rows.tolist())


def test_only_themes_that_meet_beyond_chance_go_together():
    member = np.random.default_rng(0).random((400, 4)) < 0.3
    member[:, 3] |= member[:, 1]
    names = list(map(str, range(member.shape[1])))
    assert together(csr_array(member), ["Other", *names[1:]]).partners(0) == []
    found = together(csr_array(member), names)
    both = (member[:, 1] & member[:, 3]).sum()
    assert found.pairs() == [(1, 3)] and found.partners(3) == [1] and found.both[1, 3] == both
    for a, b in zip(*np.triu_indices(4, 1), strict=True):
        table = np.histogram2d(member[:, a], member[:, b], bins=2)[0]
        assert found.is_beyond_chance[a, b] == (fisher_exact(table, "greater")[1] < 0.05 / 6)
