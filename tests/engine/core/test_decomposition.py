import numpy as np
import pytest
from scipy.sparse import csr_array

from engine.core.decomposition import principal_axes, truncated_svd


@pytest.mark.parametrize("form", [np.asarray, csr_array])
@pytest.mark.parametrize("shape", [(60, 40), (40, 60), (5, 30)])
def test_the_truncated_svd_is_the_start_of_the_whole(shape, form):
    x = np.random.default_rng(0).normal(size=shape) * 0.8 ** np.arange(shape[1])
    (u, s, v), (whole_u, whole_s, whole_v) = truncated_svd(form(x), 5), np.linalg.svd(x)
    assert np.allclose(s, whole_s[:5])
    assert np.allclose(u * s @ v, whole_u[:, :5] * whole_s[:5] @ whole_v[:5])


@pytest.mark.parametrize("shape", [(60, 8), (6, 40)])
def test_principal_axes_are_the_eigenvectors_of_the_covariance(shape):
    x = np.random.default_rng(0).normal(5, 1, shape) * 0.8 ** np.arange(shape[1])
    expected = np.linalg.eigh(np.cov(x.T))[1][:, ::-1][:, :4]
    np.testing.assert_allclose(np.abs(principal_axes(x, 4).T @ expected), np.eye(4), atol=1e-5)


@pytest.mark.parametrize(("rows", "axes"), [([0], 1), ([0, 0, 0], 1), ([0, 1, 2, 2], 2)])
def test_there_is_an_axis_for_each_direction_that_varies_and_at_least_one(rows, axes):
    assert principal_axes(np.eye(5)[rows], 4).shape == (5, axes)
