from itertools import pairwise

import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score

from engine.core.arrays import ArrayLayers, unit
from engine.embedding import space
from engine.ensemble.evidence import sweep_k
from engine.ensemble.graph import join_singletons
from engine.ensemble.levels import grow_levels
from engine.ensemble.refined import firmness, with_k
from engine.ensemble.viewpoints import make_viewpoints, resample
from engine.views.unusual import find_unusual


def planted(n=640, broad=4, fine=4):
    """Broad groups of specific ones."""
    rng = np.random.default_rng(0)
    truth = rng.integers(broad * fine, size=n)
    x = 2 * rng.normal(size=(broad, 40))[truth // fine] + rng.normal(size=(broad * fine, 40))[truth]
    return (x + 0.5 * rng.normal(size=(n, 40))).astype(np.float32), truth // fine, truth


def tree_of(x, k):
    layers = ArrayLayers(x[None])
    seen = make_viewpoints(layers, space.fit_space(layers).vectors, None, 0)
    return grow_levels(seen, sweep_k(seen), with_k(seen, k)[0])


@pytest.mark.parametrize(("k", "fitted"), [(4, 640), (16, 640), (16, 400)])
def test_levels_nest_around_the_given_k_and_find_the_planted_ones(k, fitted, monkeypatch):
    monkeypatch.setattr(space, "MAX_FITTED", fitted)
    x, broad, fine = planted()
    tree = tree_of(x, k)
    levels = [level.labels for level in tree.partitions]
    assert 2 <= len(levels) <= 4
    assert len(set(levels[tree.default])) == k
    for above, below in pairwise(levels):
        assert len(set(above)) < len(set(below)) == len(set(zip(above, below, strict=True)))
    for truth in (broad, fine):
        assert max(adjusted_rand_score(truth, labels) for labels in levels) > 0.85


def test_real_clusters_are_firm_and_those_cut_from_a_shapeless_cloud_are_not():
    real = tree_of(planted(300)[0], 4)
    assert min(real.partitions[real.default].firmness.values()) >= 0.8
    cloud = tree_of(np.random.default_rng(0).normal(size=(300, 40)).astype(np.float32), 4)
    assert max(cloud.partitions[cloud.default].firmness.values()) < 0.5


def test_firmness_is_the_share_of_members_that_found_the_cluster():
    labels = np.repeat([0, 1, 2], 10)
    merged, mixed = np.minimum(labels, 1), np.arange(30) % 3
    assert firmness(labels, np.array([[2 - labels, merged, merged, mixed]])) == {
        0: 0.75,
        1: 0.25,
        2: 0.25,
    }


def test_a_row_stays_in_its_resample_when_others_leave():
    keys = np.random.default_rng(0).integers(2**32, size=1000)
    whole, part = set(resample(keys, 1)), set(resample(keys[:950], 1))
    assert len(whole) == 750
    assert len(part - whole) < 15
    assert 100 < len(whole - set(resample(keys, 2))) < 250


def test_a_small_group_and_a_lone_text_stand_out_of_large_clusters():
    rng = np.random.default_rng(1)
    small, lone = rng.normal(size=40) + 0.3 * rng.normal(size=(5, 40)), rng.normal(size=(2, 40))
    found = find_unusual(unit(np.r_[planted()[0], small, lone, lone[1:]]))
    assert np.flatnonzero(found.groups >= 0).tolist() == [640, 641, 642, 643, 644]
    assert found.loners[0] == 645
    assert 646 not in found.loners


def test_a_text_by_itself_joins_its_nearest_neighbour_that_has_company():
    near = np.array([[1, 2], [0, 2], [0, 1], [4, 0], [3, 0], [6, 0], [5, 0], [6, 0]])
    labels = join_singletons(np.array([0, 0, 0, 1, 1, 2, 3, 0]), near)
    assert labels.tolist() == [0, 0, 0, 1, 1, 0, 0, 0]
