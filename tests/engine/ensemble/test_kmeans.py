import numpy as np
import pytest
from sklearn.cluster import KMeans

from engine.ensemble import kmeans as module
from engine.ensemble.kmeans import kmeans


def inertia(x, labels, centres):
    return ((x - centres[labels]) ** 2).sum(dtype=float)


@pytest.mark.parametrize("most_distances", [module.MAX_DISTANCES, 15_000])
@pytest.mark.parametrize("k", [1, 3, 12])
def test_it_fits_as_well_as_scikit_learn(k, most_distances, monkeypatch):
    monkeypatch.setattr(module, "MAX_DISTANCES", most_distances)
    rng = np.random.default_rng(k)
    x = 3 * rng.normal(size=(12, 8))[rng.integers(12, size=400)] + rng.normal(size=(400, 8))
    x = (x + 1000).astype(np.float32)  # as far from the origin as a raw layer can be
    labels, centres = kmeans(x, k, 0)
    assert (
        inertia(x, labels, centres) <= 1.005 * KMeans(k, n_init=10, random_state=0).fit(x).inertia_
    )
    assert np.allclose(centres, [x[labels == c].mean(axis=0) for c in range(k)], atol=1e-2)
    assert (labels == np.linalg.norm(x[:, None] - centres, axis=2).argmin(axis=1)).all()


def test_more_clusters_than_distinct_rows_part_only_what_differs():
    x = np.repeat(np.eye(3, dtype=np.float32), 4, axis=0)
    labels, centres = kmeans(x, 5, 0)
    assert len(set(labels)) == 3 and np.allclose(centres[labels], x, atol=1e-6)
