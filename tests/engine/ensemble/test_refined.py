import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import adjusted_rand_score

from engine import cluster, load
from engine.core.arrays import unit
from engine.core.progress import silent
from engine.core.texts import Texts
from engine.embedding import space
from engine.embedding.layers import EncoderConfig
from engine.ensemble.consensus import Evidence
from engine.ensemble.neighbours import links, modularity, nearest_rows
from engine.ensemble.partitioning import cut_tree, grow_tree
from tests.support import TOPICS, topic_rows

TEXTS, CLASSES = zip(*topic_rows(40), strict=True)


@given(st.integers(2, 30), st.integers(1, 30), st.integers(0, 9))
def test_a_cut_has_exactly_k_clusters_even_among_equal_points(n, k, seed):
    x = unit(np.random.default_rng(seed).integers(1, 3, (n, 2)).astype(np.float32))
    k = min(k, n)
    assert set(cut_tree(x, grow_tree(x, seed), k)) == set(range(k))


def test_neighbours_and_modularity_equal_the_libraries():
    import networkx as nx
    from sklearn.neighbors import NearestNeighbors

    x = unit(np.random.default_rng(0).normal(size=(1200, 5)).astype(np.float32))
    found = nearest_rows(x)
    expected = NearestNeighbors(n_neighbors=15).fit(x).kneighbors()[1]
    assert (np.sort(found) == np.sort(expected)).mean() > 0.999
    labels, a = x.argmax(axis=1), links(found, 1200)
    groups = [np.flatnonzero(labels == c) for c in range(5)]
    theirs = nx.community.modularity(nx.from_scipy_sparse_array(a + a.T), groups)
    assert modularity(found, labels) == pytest.approx(theirs)


@pytest.mark.parametrize("k", [1, 2, 7, 120])
def test_k_is_met_and_equal_texts_go_together(tiny, k):
    result = cluster([*TEXTS, *TEXTS[:30]], k=k, model=tiny)
    assert set(result.labels) == set(range(k))
    assert (result.labels[:30] == result.labels[120:]).all()
    assert ((result.confidence >= 0) & (result.confidence <= 1)).all()


def test_three_plain_topics_are_not_cut_further(tiny):
    assert len(cluster([text for text, _ in topic_rows(20)], model=tiny).names) == 3


def test_k_is_found_and_a_range_is_kept_to(tiny):
    result = cluster(TEXTS, model=tiny)
    assert adjusted_rand_score(CLASSES, result.labels) == 1 and not result.warnings
    assert 5 <= len(cluster(TEXTS, k_range=(5, 8), model=tiny).names) <= 8


def test_a_text_between_two_topics_is_the_least_sure(tiny):
    result = cluster([*TEXTS, "bread soup onion rocket moon comet"], k=3, model=tiny)
    assert result.confidence.argmin() == len(TEXTS)


def test_a_sample_is_extended_to_the_rest(tiny, monkeypatch):
    monkeypatch.setattr(space, "MAX_FITTED", 60)
    result = cluster([*TEXTS, *TEXTS], k=3, model=tiny)
    assert adjusted_rand_score(CLASSES * 2, result.labels) == 1
    assert "fitted on 60" in result.warnings[0]


def test_a_text_is_placed_where_it_was_fitted_whatever_its_company(tiny):
    fitted = space.document_space(Texts(TEXTS), EncoderConfig(tiny))
    placed = space.place(fitted, Texts([TEXTS[7], "???", TEXTS[3]]), EncoderConfig(tiny), silent)
    np.testing.assert_allclose(placed[[0, 2]], fitted.vectors[[7, 3]], atol=1e-4)


def test_words_drawn_at_random_are_called_shapeless(tiny):
    words, rng = " ".join(TOPICS.values()).split(), np.random.default_rng(0)
    noise = [" ".join(rng.choice(words, 40)) for _ in range(200)]
    estimated, forced = cluster(noise, model=tiny), cluster(noise, k=4, model=tiny)
    assert (len(estimated.names), len(forced.names)) == (1, 4)
    assert all("no clear groups" in result.warnings[0] for result in (estimated, forced))


def test_other_values_of_k_lie_on_both_sides_and_apart():
    evidence = Evidence((2, 3, 5, 6, 7, 12, 14), (0.1, 0.4, 0.8, 0.9, 0.8, 0.5, 0.6))
    assert (evidence.best, evidence.alternatives()) == (6, [2, 3, 14])


def test_the_real_model_finds_the_news_topics_unaided():
    result = cluster(load("sample_data/news.csv"))
    assert 4 <= len(result.names) <= 9 and result.scores.nmi > 0.6
