import numpy as np
import pytest
from scipy.sparse import csr_array

from engine.core.arrays import leading_svd


@pytest.mark.parametrize("form", [np.asarray, csr_array])
@pytest.mark.parametrize("shape", [(60, 40), (40, 60), (5, 30)])
def test_the_leading_svd_is_the_start_of_the_whole(shape, form):
    x = np.random.default_rng(0).normal(size=shape) * 0.8 ** np.arange(shape[1])
    (u, s, v), (whole_u, whole_s, whole_v) = leading_svd(form(x), 5), np.linalg.svd(x)
    assert np.allclose(s, whole_s[:5])
    assert np.allclose(u * s @ v, whole_u[:, :5] * whole_s[:5] @ whole_v[:5])
