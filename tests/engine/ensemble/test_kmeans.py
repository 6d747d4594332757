import numpy as np
import pytest
from scipy.sparse import csr_array
from sklearn.cluster import KMeans

from engine.ensemble.kmeans import kmeans, kmeans_from

REPEATED = np.repeat(np.eye(3, dtype=np.float32), 4, axis=0)


def test_starts_taken_singly_end_where_ten_at_once_do():
    x = np.random.default_rng(0).normal(size=(400, 8))
    expected = KMeans(12, n_init=10, random_state=5).fit(x)
    assert np.array_equal(kmeans(x, 12, 5).labels_, expected.labels_)


def test_more_clusters_than_distinct_rows_part_only_what_differs():
    fit = kmeans(REPEATED, 5, 0)
    assert len(set(fit.labels_)) == 3
    assert np.allclose(fit.cluster_centers_[fit.labels_], REPEATED, atol=1e-6)


@pytest.mark.parametrize("form", [np.asarray, csr_array])
def test_from_given_centres_no_cluster_stays_empty(form):
    labels, _ = kmeans_from(form(REPEATED), np.zeros((5, 3), dtype=np.float32))
    assert set(labels) == set(range(5))
