import numpy as np
import pytest
from sklearn.datasets import make_blobs
from sklearn.metrics import adjusted_rand_score
from sklearn.utils.estimator_checks import check_estimator

from engine import LayerEnsemble

X, Y = make_blobs(240, n_features=24, centers=5, cluster_std=2, random_state=0)


def test_it_passes_scikit_learns_checks():
    outcomes = check_estimator(LayerEnsemble(), on_skip=None)
    assert {"check_clustering", "check_estimators_pickle"} <= {o["check_name"] for o in outcomes}


def test_it_finds_the_groups_and_places_new_rows_in_any_order():
    fitted = LayerEnsemble().fit(X[:200])
    assert fitted.n_clusters_ == 5
    assert adjusted_rand_score(Y, np.r_[fitted.labels_, fitted.predict(X[200:])]) == 1
    order = np.random.default_rng(0).permutation(200)
    again = LayerEnsemble().fit(X[order])
    np.testing.assert_array_equal(again.labels_, fitted.labels_[order])
    np.testing.assert_array_equal(again.probabilities_, fitted.probabilities_[order])


def test_layers_come_first_and_one_of_noise_is_outvoted():
    rng = np.random.default_rng(0)
    layers = np.stack([rng.normal(size=X.shape), X + rng.normal(size=X.shape), X])
    fitted = LayerEnsemble(5).fit(layers[:, :200])
    assert adjusted_rand_score(Y, np.r_[fitted.labels_, fitted.predict(layers[:, 200:])]) > 0.97
    with pytest.raises(ValueError, match="has 1 layers"):
        fitted.predict(np.hstack(list(layers)))


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"n_clusters": 0}, "n_clusters"),
        ({"n_clusters": 11}, "too few for 11"),
        ({"k_range": (4, 3)}, "k_range"),
        ({"n_clusters": 2, "k_range": (2, 3)}, "Both"),
    ],
)
def test_settings_that_cannot_be_met_are_refused(settings, cause):
    with pytest.raises(ValueError, match=cause):
        LayerEnsemble(**settings).fit(np.r_[X[:10], X[:10]])
