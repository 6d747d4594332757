import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import adjusted_rand_score

from engine.core.arrays import ArrayLayers, unit
from engine.core.metrics import nmi
from engine.core.units import Texts
from engine.corpus.load import load
from engine.embedding import space
from engine.embedding.layers import EncoderConfig, embed
from engine.ensemble.consensus import Evidence
from engine.ensemble.evidence import Sweep
from engine.ensemble.graph import links, modularity, neighbour_graph
from engine.ensemble.kmeans import cut_tree, ward_tree
from engine.ensemble.refined import consensus_across, refined
from engine.ensemble.settings import Settings
from engine.pipeline import refined as pipeline
from engine.pipeline.ensemble import known_evidence, run_ensemble
from engine.pipeline.placing import document_space, place
from engine.pipeline.refined import text_keys
from tests.support import TOPICS, topic_rows

TEXTS, CLASSES = zip(*topic_rows(40), strict=True)


@pytest.fixture
def run(tiny):
    def run(texts, **settings):
        return run_ensemble(Texts(texts), Settings(encoder=EncoderConfig(tiny), **settings))

    return run


@given(st.integers(2, 30), st.integers(1, 30), st.integers(0, 9))
def test_a_cut_has_exactly_k_clusters_even_among_equal_points(n, k, seed):
    x = unit(np.random.default_rng(seed).integers(1, 3, (n, 2)).astype(np.float32))
    k = min(k, n)
    assert set(cut_tree(x, ward_tree(x, seed), k)) == set(range(k))


def test_neighbours_and_modularity_equal_the_libraries():
    import networkx as nx
    from sklearn.neighbors import NearestNeighbors

    x = unit(np.random.default_rng(0).normal(size=(1200, 5)).astype(np.float32))
    found = neighbour_graph(x)
    expected = NearestNeighbors(n_neighbors=15).fit(x).kneighbors()[1]
    assert (np.sort(found) == np.sort(expected)).mean() > 0.999
    labels, a = x.argmax(axis=1), links(found, 1200)
    groups = [np.flatnonzero(labels == c) for c in range(5)]
    theirs = nx.community.modularity(nx.from_scipy_sparse_array(a + a.T), groups)
    assert modularity(found, labels) == pytest.approx(theirs)


def test_no_row_is_its_own_neighbour_even_among_equal_rows():
    found = neighbour_graph(np.repeat(np.eye(2, dtype=np.float32), 20, axis=0))
    assert (found != np.arange(40)[:, None]).all()
    assert (found // 20 == np.arange(40)[:, None] // 20).all()


@pytest.mark.parametrize("layers", [1, 3])
def test_the_recipe_needs_only_arrays(layers):
    rng = np.random.default_rng(0)
    truth = rng.integers(4, size=200)
    x = 3 * rng.normal(size=(layers, 4, 20))[:, truth] + rng.normal(size=(layers, 200, 20))
    assert adjusted_rand_score(truth, refined(ArrayLayers(x))[0].labels) == 1


@pytest.mark.parametrize("k", [None, 7])
def test_the_cached_stages_end_where_the_recipe_does(run, tiny, k):
    texts, encoder = Texts(sorted(TEXTS)), EncoderConfig(tiny)
    lexicon = document_space(texts, encoder).lexicon
    words = lexicon.vectors(lexicon.count(texts))
    expected, _ = refined(embed(texts, encoder), words, k, seed=2, keys=text_keys(texts))
    found = run(texts, k=k, seed=2).partition
    assert np.array_equal(found.labels, expected.labels)
    np.testing.assert_allclose(found.confidence, expected.confidence, atol=1e-4)


def test_a_new_k_prepares_nothing_again(run, monkeypatch):
    run(TEXTS, k=3)
    for stage in ("make_viewpoints", "compare_with_null"):
        monkeypatch.setattr(pipeline, stage, lambda *_: pytest.fail("it was computed again"))
    assert run(TEXTS, k=5).partition.k == 5


@pytest.mark.parametrize("k", [1, 2, 7, 120])
def test_k_is_met_and_equal_texts_go_together(run, k):
    found = run([*TEXTS, *TEXTS[:30]], k=k).partition
    assert set(found.labels) == set(range(k))
    assert (found.labels[:30] == found.labels[120:]).all()
    assert ((found.confidence >= 0) & (found.confidence <= 1)).all()


@pytest.mark.parametrize("texts", [["a"], ["a", "a"], ["a", "b"], ["!", "?", "."], ["A b", "a b"]])
def test_a_handful_of_texts_is_one_cluster_with_a_warning_unless_k_is_given(run, texts):
    found, most = run(texts), len(set(texts))
    assert found.partition.k == 1
    assert [n.severity for n in found.notices] == ["warning"]
    assert run(texts, k=most).partition.k == most


def test_three_plain_topics_are_not_cut_further(run):
    assert run([text for text, _ in topic_rows(20)]).partition.k == 3


def test_k_is_found_and_a_range_is_kept_to(run):
    found = run(TEXTS)
    assert adjusted_rand_score(CLASSES, found.partition.labels) == 1
    assert not found.notices
    assert 5 <= run(TEXTS, k_range=(5, 8)).partition.k <= 8


def test_the_evidence_is_known_only_once_weighed(run, tiny):
    given_k = Settings(k=5, encoder=EncoderConfig(tiny))
    assert known_evidence(Texts(TEXTS), given_k) is None
    assert run(TEXTS).evidence == known_evidence(Texts(TEXTS), given_k)


def test_dimensions_change_nothing_and_the_user_is_told(run):
    plain, found = run(TEXTS, k=3), run(TEXTS, k=3, dimensions=5)
    assert np.array_equal(plain.partition.labels, found.partition.labels)
    assert ["no effect" in notice.message for notice in found.notices] == [True]


def test_a_text_between_two_topics_is_the_least_sure(run):
    found = run([*TEXTS, "bread soup onion rocket moon comet"], k=3).partition
    assert found.confidence.argmin() == len(TEXTS)


def test_a_sample_is_extended_to_the_rest(run, monkeypatch):
    monkeypatch.setattr(space, "MAX_FITTED", 60)
    found = run([*TEXTS, *TEXTS], k=3)
    assert adjusted_rand_score(CLASSES * 2, found.partition.labels) == 1
    assert "fitted on 60" in found.notices[0].message
    assert found.notices[0].severity == "note"


def test_a_text_is_placed_where_it_was_fitted_whatever_its_company(tiny):
    fitted = document_space(Texts(TEXTS), EncoderConfig(tiny))
    placed = place(fitted, Texts([TEXTS[7], "???", TEXTS[3]]), EncoderConfig(tiny))
    np.testing.assert_allclose(placed[[0, 2]], fitted.vectors[[7, 3]], atol=1e-4)


def test_words_drawn_at_random_are_called_shapeless(run):
    words, rng = " ".join(TOPICS.values()).split(), np.random.default_rng(0)
    noise = [" ".join(rng.choice(words, 40)) for _ in range(200)]
    estimated, forced = run(noise), run(noise, k=4)
    assert (estimated.partition.k, forced.partition.k) == (1, 4)
    for notice in (estimated.notices[0], forced.notices[0]):
        assert "no clear groups" in notice.message
        assert notice.severity == "warning"


def test_other_values_of_k_lie_on_both_sides_and_apart():
    evidence = Evidence((2, 3, 5, 6, 7, 12, 14), (0.1, 0.4, 0.8, 0.9, 0.8, 0.5, 0.6))
    assert (evidence.best, evidence.alternatives()) == (6, [2, 3, 14])


def test_the_real_model_finds_the_news_topics_unaided():
    news = load("sample_data/news.csv")
    found = run_ensemble(news.texts, Settings()).partition
    assert 4 <= found.k <= 9
    assert nmi(news.labels, found.labels) > 0.6


@pytest.mark.parametrize(("agreement", "k"), [(0.9, 3), (0.5, 2)])
def test_groups_that_are_nearly_half_together_join_where_members_agree_little(agreement, k):
    apart, joined = np.repeat([0, 1, 2], 20), np.repeat([0, 0, 1], 20)
    partitions = np.array([[apart] * 6 + [joined] * 4])
    sweep = Sweep(np.array([3]), partitions, np.array([agreement]), np.array([0.2]))
    assert len(set(consensus_across(sweep))) == k
