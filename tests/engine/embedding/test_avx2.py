import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.embedding import machine
from engine.embedding.int8 import avx2

pytestmark = pytest.mark.skipif("avx2" not in machine.instructions(), reason="needs AVX2")


def product(x, weight):
    return avx2.Dense(weight.astype(np.float32), np.zeros(len(weight)))(x)


@given(st.integers(0, 11), st.integers(1, 5), st.integers(1, 3), st.integers(-6, 6))
def test_it_is_the_float_product_but_for_rounding(rows, spans, tiles, power):
    rng = np.random.default_rng([rows, spans, tiles])
    x = rng.normal(size=(rows, 64 * spans)) * 10.0**power
    weight = rng.normal(size=(64 * tiles, 64 * spans)).astype(np.float32)
    bias = rng.normal(size=64 * tiles) * 10.0**power
    expected = x @ weight.T + bias
    error = np.linalg.norm(avx2.Dense(weight, bias)(x) - expected, axis=1)
    assert (error < 0.03 * np.linalg.norm(expected, axis=1)).all()


@pytest.mark.parametrize("filled", [1, 2, 3, 4, 7, 32, 64, 128])
def test_no_sum_overflows_when_inputs_and_weights_line_up(filled):
    rng = np.random.default_rng(filled)
    signs = np.vstack([np.ones(128), -np.ones(128), rng.choice([-1, 1], size=(62, 128))])
    weight = signs * (np.arange(128) < filled)
    for x in (weight, -weight, signs):
        np.testing.assert_allclose(product(x, weight), x @ weight.T, atol=0.04 * filled)


@pytest.mark.parametrize(("shape", "biases"), [((64, 96), 64), ((24, 64), 24), ((64, 64), 16)])
def test_weights_that_the_loops_would_overrun_are_refused(shape, biases):
    with pytest.raises(ValueError, match="whole tiles"):
        avx2.Dense(np.ones(shape, np.float32), np.zeros(biases))


def test_a_row_is_the_same_beside_any_other():
    rng = np.random.default_rng(0)
    x, weight = rng.normal(size=(9, 128)), rng.normal(size=(64, 128))
    x[1], x[2], x[3, 5] = 0, np.nan, 1e6
    together = product(x, weight)
    assert not together[1].any()
    for row in (0, 3, 8):
        np.testing.assert_array_equal(together[row], product(x[row], weight))
