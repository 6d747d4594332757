"""The default method as a scikit-learn estimator, for vectors from any source."""

from numbers import Integral
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClusterMixin
from sklearn.utils import check_random_state, check_scalar
from sklearn.utils.validation import check_is_fitted, validate_data

from .core.arrays import ArrayLayers, Floats, Ints
from .core.clustering import Partition
from .embedding.space import fit_space, transform
from .ensemble.refined import refined
from .ensemble.settings import MAX_K, MAX_SEED
from .pipeline.placing import vote

MIN_ROWS = 4  # distinct ones, for an ensemble


class LayerEnsemble(ClusterMixin, BaseEstimator):
    """Cluster vectors by their directions, with an ensemble over the layers that they came from.

    X is (n, width), or (layers, n, width). Equal rows count once, and their order changes nothing.

    Parameters
    ----------
    n_clusters : int, optional
        By default it is estimated, and is 2 or more.
    k_range : (int, int), optional
        The least and the most clusters that the estimate considers.
    random_state : int, RandomState or None

    Attributes
    ----------
    labels_ : (n,) the cluster of each row.
    probabilities_ : (n,) the confidence in it, from 0 to 1, under the name that BERTopic reads.
    n_clusters_ : int
    """

    def __init__(
        self,
        n_clusters: int | None = None,
        *,
        k_range: tuple[int, int] | None = None,
        random_state: Any = 0,
    ) -> None:
        self.n_clusters = n_clusters
        self.k_range = k_range
        self.random_state = random_state

    def fit(self, X: Any, y: Any = None) -> Self:
        """Find the clusters. `y` is ignored."""
        flat, self.n_layers_ = self._flat(X, reset=True)
        rows, inverse = np.unique(flat, axis=0, return_inverse=True)
        x = self._layers(rows)
        self._check(len(rows))
        if len(rows) < MIN_ROWS:
            labels = np.minimum(np.arange(len(rows)), (self.n_clusters or 1) - 1)
            consensus = Partition(labels, np.ones(len(rows)))
        else:
            consensus, _ = refined(x, k=self.n_clusters, k_range=self.k_range, seed=self._seed())
        self.space_ = fit_space(x)
        self.space_labels_ = consensus.labels
        self.labels_ = consensus.labels[inverse]
        self.probabilities_ = consensus.confidence[inverse]
        self.n_clusters_ = int(self.labels_.max()) + 1
        return self

    def predict(self, X: Any) -> Ints:
        """Give each row a cluster, by the vote of its nearest fitted rows."""
        check_is_fitted(self)
        flat, n_layers = self._flat(X, reset=False)
        if n_layers != self.n_layers_:
            raise ValueError(f"X has {n_layers} layers, but {self.n_layers_} were fitted.")
        placed = transform(self.space_, self._layers(flat))
        return vote(placed, self.space_.vectors, self.space_labels_).labels

    def _flat(self, X: Any, reset: bool) -> tuple[Floats, int]:
        """Put each row's layers side by side, as scikit-learn checks them, and count the layers."""
        n_layers = 1
        if len(X.shape if hasattr(X, "shape") else np.asarray(X).shape) == 3:
            n_layers, X = len(X), np.hstack(list(np.asarray(X)))
        return validate_data(self, X, reset=reset, dtype=np.float32), n_layers

    def _layers(self, flat: Floats) -> ArrayLayers:
        return ArrayLayers(flat.reshape(len(flat), self.n_layers_, -1).swapaxes(0, 1))

    def _seed(self) -> int:
        return int(check_random_state(self.random_state).randint(MAX_SEED))

    def _check(self, n_distinct: int) -> None:
        least = 1
        if self.n_clusters is not None and self.k_range is not None:
            raise ValueError("Both n_clusters and k_range were given. Give one of them.")
        if self.n_clusters is not None:
            least = check_scalar(self.n_clusters, "n_clusters", Integral, min_val=1, max_val=MAX_K)
        if self.k_range is not None:
            low, high = self.k_range
            least = check_scalar(low, "k_range[0]", Integral, min_val=2, max_val=MAX_K)
            check_scalar(high, "k_range[1]", Integral, min_val=low)
        if least > n_distinct:
            raise ValueError(
                f"X has n_samples={n_distinct} distinct rows, too few for {least} clusters."
            )
