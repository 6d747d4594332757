import community
import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import adjusted_rand_score

from engine.core.arrays import ArrayLayers
from engine.core.metrics import nmi
from engine.core.units import Texts
from engine.corpus.load import load
from engine.embedding.layers import EncoderConfig
from engine.ensemble import louvain, paper
from engine.ensemble.association import CoAssociation, cohesion, null_distribution, null_mean
from engine.ensemble.members import default_dimensions, layers_and_ks, whiten
from engine.ensemble.settings import Settings
from engine.pipeline.ensemble import run_ensemble
from tests.support import topic_rows


def noisy_partitions(n, k, b, noise, seed):
    rng = np.random.default_rng(seed)
    truth = rng.integers(k, size=n)
    return np.where(rng.random((b, n)) < noise, rng.integers(k, size=(b, n)), truth), truth


def communities(partitions, tau, seed):
    return louvain.louvain(CoAssociation(partitions).thresholded(tau), seed)


def full_h(partitions):
    return sum(np.equal.outer(labels, labels).astype(int) for labels in partitions)


@pytest.mark.parametrize("shape", [(50, 8), (8, 50)])
def test_whitening_gives_the_left_singular_vectors_of_the_uncentred_matrix(shape):
    x = np.random.default_rng(0).normal(3, 1, shape).astype(np.float32)
    u = np.linalg.svd(x, full_matrices=False)[0]
    np.testing.assert_allclose(np.abs(whiten(x, 5)), np.abs(u[:, :5]), atol=1e-4)
    assert whiten(x, 100).shape[1] == 8


def test_dimensions_shrink_with_the_corpus():
    assert [default_dimensions(n, 5) for n in (60, 2000, 12000)] == [10, 40, 100]


@given(st.integers(2, 9), st.integers(0, 20), st.integers(1, 24), st.integers(0, 99))
def test_a_range_uses_every_k_and_every_layer_evenly(low, width, b, seed):
    layers, ks = zip(*layers_and_ks(low, low + width, b, seed), strict=True)
    assert set(layers) == set(range(1, b + 1))
    assert set(ks) == set(range(low, low + width + 1))
    assert np.ptp(np.unique(ks, return_counts=True)[1]) <= 1


def test_the_null_model_matches_real_permutations():
    rng = np.random.default_rng(0)
    partitions = rng.choice(4, size=(6, 400), p=[0.6, 0.2, 0.1, 0.1])
    shuffled = np.array([full_h(rng.permuted(partitions, axis=1)) for _ in range(5)])
    assert null_mean(partitions) == pytest.approx(shuffled.mean())
    shares = np.bincount(shuffled.ravel()) / shuffled.size
    np.testing.assert_allclose(null_distribution(partitions), shares, atol=0.01)


@pytest.mark.parametrize(("seed", "small"), [(0, 0), (1, 0), (0, 200)])
@pytest.mark.parametrize(
    ("k", "b", "noise"), [(3, 6, 0.1), (5, 12, 0.5), (12, 6, 0.4), (4, 3, 0.3)]
)
def test_modularity_equals_python_louvains_on_the_full_graph(k, b, noise, seed, small, monkeypatch):
    monkeypatch.setattr(louvain, "MAX_SMALL_GRAPH", small)
    partitions, _ = noisy_partitions(150, k, b, noise, seed)
    tau, h = null_mean(partitions), full_h(partitions)
    np.fill_diagonal(h, 0)
    graph = nx.from_numpy_array(h * (h >= tau))
    runs = [community.best_partition(graph, random_state=run) for run in range(4)]
    theirs = [community.modularity(found, graph) for found in runs]  # it varies by run
    ours = community.modularity(dict(enumerate(communities(partitions, tau, seed))), graph)
    assert 0.99 * np.mean(theirs) <= ours <= 1.01 * max(theirs)


def test_signatures_past_the_limit_join_the_right_communities(monkeypatch):
    partitions, truth = noisy_partitions(600, 4, 12, 0.3, 0)
    monkeypatch.setattr(louvain, "MAX_SIGNATURES", 100)
    found = communities(partitions, null_mean(partitions), 0)
    assert adjusted_rand_score(truth, found) > 0.97


def test_confidence_is_the_mean_vote_within_the_cluster():
    partitions, truth = noisy_partitions(40, 3, 5, 0.4, 0)
    h = full_h(partitions)
    expected = [h[i, (truth == truth[i]) & (np.arange(40) != i)].mean() / 5 for i in range(40)]
    np.testing.assert_allclose(cohesion(partitions, truth), expected)


@pytest.mark.parametrize("most", [20_000, 100])
def test_algorithm_1_on_arrays_outvotes_a_layer_of_noise(most, monkeypatch):
    monkeypatch.setattr(paper, "MAX_FITTED", most)
    rng = np.random.default_rng(0)
    truth = rng.integers(3, size=300)
    x = 4 * rng.normal(size=(5, 3, 16))[:, truth] + rng.normal(size=(5, 300, 16))
    x[2] = rng.normal(size=(300, 16))
    p_star, p, tau = paper.algorithm_1(ArrayLayers(x), paper.member_specs(5, 3, 3, 3, 0))
    assert adjusted_rand_score(truth, p_star.labels) == 1
    assert adjusted_rand_score(truth, p[2].labels) < 0.1
    assert tau == pytest.approx(5 / 3, abs=0.1)


def test_a_new_tau_clusters_no_layer_again(tiny, monkeypatch):
    texts, encoder = Texts(text for text, _ in topic_rows()), EncoderConfig(tiny)
    first = run_ensemble(texts, Settings("paper", 3, encoder=encoder))
    monkeypatch.setattr(paper, "kmeans", lambda *_: pytest.fail("it clustered"))
    second = run_ensemble(texts, Settings("paper", 3, tau=2.5, encoder=encoder))
    assert second.tau == 2.5
    assert np.array_equal(first.partitions, second.partitions)


def test_the_real_model_finds_the_topics_of_the_news_sample():
    news = load("sample_data/news.csv")
    assert nmi(news.labels, run_ensemble(news.texts, Settings("paper", 6)).partition.labels) > 0.4
