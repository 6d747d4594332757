"""PCA and truncated SVD from scikit-learn, for matrices of any shape and rank."""

from typing import Any

import numpy as np

from .arrays import Floats


def principal_axes(x: Floats, dimensions: int) -> Floats:
    """Return the directions of most variance, as columns: from one up to the rank."""
    from sklearn.decomposition import PCA

    if (x == x[0]).all():
        return np.eye(x.shape[1], 1, dtype=np.float32)
    solver = "covariance_eigh" if len(x) >= x.shape[1] else "full"
    pca = PCA(min(dimensions, *x.shape), svd_solver=solver).fit(x)
    variances = pca.explained_variance_
    return pca.components_[variances >= variances[0] * 1e-6].T.astype(np.float32)


def truncated_svd(x: Any, rank: int, rounds: int = 7, spare: int = 10) -> tuple[Floats, ...]:
    """Return U, S and Vᵀ of a dense or sparse matrix, uncentred, up to a rank."""
    from sklearn.utils.extmath import randomized_svd

    return randomized_svd(
        x, min(rank, *x.shape), n_iter=rounds, n_oversamples=spare, random_state=0
    )
